import { dirname, join } from "node:path";
import { exists, namesIn, readText } from "../base/host/files.ts";
import { withLock } from "../base/host/locks.ts";
import { OpenFile } from "../base/host/open_file.ts";
import { displayPath } from "../base/host/paths.ts";
import { makeFolder, remove, rename } from "../base/host/write_files.ts";
import { InputError } from "../base/model/errors.ts";
import { evalFile, moveLine, parseEval, parseMove, parseVersion, versionFile } from "./file_format.ts";
import { checkAlias, checkName, isName } from "./names.ts";
import type { AliasMove, AliasStore, PromptStore, Registry } from "./types.ts";

export const DEFAULT_REGISTRY = "prompt-registry";

/**
 * The stores in a folder that is meant for git. Opening touches nothing, and reading needs only read permission.
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(await openRegistry(Deno.makeTempDirSync()).prompts.names(), []);
 * ```
 */
export function openRegistry(dir: string = DEFAULT_REGISTRY): Registry {
  return { prompts: filePromptStore(dir), aliases: fileAliasStore(dir) };
}

function filePromptStore(dir: string): PromptStore {
  const folder = (name: string, part: "versions" | "evals"): string => join(dir, checkName(name), part);
  const fileOf = (name: string, version: number): string => join(folder(name, "versions"), `${Number(version)}.txt`);
  const versions = (name: string): number[] => namesMatching(folder(name, "versions"), /^([1-9]\d*)\.txt$/).map(Number);
  return {
    names: () => namesIn(dir).filter((name) => isName(name) && versions(name).length > 0),
    versions,
    locate: (name, version) => displayPath(fileOf(name, version)),
    get(name, version) {
      const file = fileOf(name, version);
      return exists(file) ? parseVersion(readText(file, "prompt version"), file, name, version) : undefined;
    },
    add(version) {
      const file = fileOf(version.name, version.version);
      return writeFile(dir, file, () => exists(file) ? undefined : versionFile(version));
    },
    evals(name, version) {
      const evals = folder(name, "evals");
      return namesMatching(evals, new RegExp(`^(${version ?? "\\d+"}-.+\\.json)$`))
        .map((file) => join(evals, file))
        .map((file) => parseEval(readText(file, "eval result"), file));
    },
    async addEval(result) {
      // A file each, so that two branches that check the same version never conflict.
      const stem = [Number(result.version), result.at.replace(/\W/g, ""), crypto.randomUUID().slice(0, 8)].join("-");
      await writeFile(dir, join(folder(result.name, "evals"), `${stem}.json`), () => evalFile(result));
    },
  };
}

/** An alias is its log of moves, so the two cannot disagree. */
function fileAliasStore(dir: string): AliasStore {
  const folder = (name: string): string => join(dir, checkName(name), "aliases");
  const fileOf = (name: string, alias: string): string => join(folder(name), `${checkAlias(alias)}.jsonl`);
  /** With `first` at -1, only the last move: serving a prompt stays quick however long the log grows. */
  const read = (name: string, alias: string, first = 0): AliasMove[] => {
    const file = fileOf(name, alias);
    const lines = exists(file) ? readText(file, "alias").trimEnd().split("\n") : [];
    return lines.slice(first).flatMap((content, i, taken) =>
      content.trim() ? parseMove(content, { file, line: lines.length - taken.length + i + 1 }, name, alias) : []
    );
  };
  return {
    get: (name, alias) => read(name, alias, -1).at(0),
    history: (name) =>
      namesMatching(folder(name), /^(.+)\.jsonl$/).filter(isName).sort().flatMap((alias) => read(name, alias)),
    move: (move, expected) =>
      writeFile(dir, fileOf(move.name, move.alias), () => {
        const moves = read(move.name, move.alias);
        return (moves.at(-1)?.to ?? null) === expected ? [...moves, move].map(moveLine).join("") : undefined;
      }),
  };
}

function namesMatching(folder: string, pattern: RegExp): string[] {
  return namesIn(folder).flatMap((file) => pattern.exec(file)?.[1] ?? []);
}

/**
 * Under the registry's lock, replaces `file` with what `decide` returns, if anything. The lock and the draft live in a
 * folder that ignores itself, so even a killed writer leaves nothing for git to pick up.
 */
async function writeFile(dir: string, file: string, decide: () => string | undefined): Promise<boolean> {
  const scratch = join(dir, ".scratch");
  makeFolder(scratch);
  // Never truncated, so it is never empty once it has been written.
  using ignore = new OpenFile(join(scratch, ".gitignore"), "update");
  ignore.write("*\n");
  return await withLock(join(scratch, "lock"), () => {
    const content = decide();
    if (content === undefined) return false;
    const draft = join(scratch, "draft");
    writeDraft(draft, content, file);
    makeFolder(dirname(file));
    rename(draft, file);
    return true;
  });
}

/** Puts the content on the disk. A failure names `file`, which is what the user knows. */
function writeDraft(draft: string, content: string, file: string): void {
  try {
    remove(draft);
    using written = new OpenFile(draft, "new");
    written.write(content);
    written.sync();
  } catch (error) {
    throw error instanceof InputError ? new InputError({ ...error.diagnostics[0], file: displayPath(file) }) : error;
  }
}
