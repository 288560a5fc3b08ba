import { join } from "node:path";
import { exists, namesIn, readText } from "../base/host/files.ts";
import { appendText, writeAtomic } from "../base/host/write_files.ts";

const HEADING = "# The driftgate store: its files hold prompts, inputs and outputs.";
const ID = "????????-?????????-????";

/** They match only the names that the store gives, since the user may have a `runs` or `cache` folder too. */
const OWN_FILES = [
  `/runs/${ID}.jsonl*`,
  `/checks/${ID}.json*`,
  `/reviews/${ID}*`,
  `/reviews/*_${ID}*`,
  `/baselines/*-${"?".repeat(16)}.jsonl*`,
  `/cache/??/${"?".repeat(64)}.json*`,
  "/history.jsonl*",
  "/history.lock",
  "/runs.order",
  "/checks.order",
];

/** Keeps the store's files out of git. Where the folder has other files too, git goes on seeing those. */
export function ignoreInGit(dir: string): void {
  const path = join(dir, ".gitignore");
  if (namesIn(dir).length === 0) return writeAtomic(path, "*\n");
  if (!exists(path)) return writeAtomic(path, [HEADING, "/.gitignore", ...OWN_FILES, ""].join("\n"));
  const lines = readText(path, "the store's .gitignore").split(/\r?\n/);
  if (lines.includes("*") || lines.includes(HEADING)) return;
  appendText(path, ["", HEADING, ...OWN_FILES, ""].join("\n"));
}
