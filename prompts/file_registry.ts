import { dirname, join } from "node:path";
import { exists, namesIn, readText, withLock, writeAll } from "../base/files.ts";
import { parseEval, parseMove, parseVersion, recordLine, versionFile } from "./file_format.ts";
import { checkAlias, checkName, isName } from "./names.ts";
import type { AliasMove, AliasStore, PromptStore, Registry } from "./types.ts";

export const DEFAULT_REGISTRY = "prompt-registry";

/** The stores in a folder that is meant for git. Opening touches nothing, and reading needs only read permission. */
export function openRegistry(dir: string = DEFAULT_REGISTRY): Registry {
  return { prompts: filePromptStore(dir), aliases: fileAliasStore(dir) };
}

function filePromptStore(dir: string): PromptStore {
  const folder = (name: string, part: "versions" | "evals"): string => join(dir, checkName(name), part);
  const fileOf = (name: string, version: number): string => join(folder(name, "versions"), `${Number(version)}.txt`);
  const versions = (name: string): number[] => stemsIn(folder(name, "versions"), /^([1-9]\d*)\.txt$/).map(Number);
  return {
    names: () => namesIn(dir).filter((name) => isName(name) && versions(name).length > 0),
    versions,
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
      return stemsIn(evals, new RegExp(`^(${version ?? "\\d+"}-.+\\.json)$`))
        .map((file) => join(evals, file))
        .map((file) => parseEval(readText(file, "eval result"), file));
    },
    async addEval(result) {
      // A file each, so that two branches that check the same version never conflict.
      const stem = [Number(result.version), result.at.replace(/\W/g, ""), crypto.randomUUID().slice(0, 8)].join("-");
      await writeFile(dir, join(folder(result.name, "evals"), `${stem}.json`), () => recordLine(result));
    },
  };
}

/** An alias is its log of moves, so the two cannot disagree. */
function fileAliasStore(dir: string): AliasStore {
  const folder = (name: string): string => join(dir, checkName(name), "aliases");
  const fileOf = (name: string, alias: string): string => join(folder(name), `${checkAlias(alias)}.jsonl`);
  const linesOf = (file: string): string[] => exists(file) ? readText(file, "alias").trimEnd().split(/\r?\n/) : [];
  const movesIn = (file: string, lines: string[]): AliasMove[] =>
    lines.flatMap((line, i) => line.trim() ? parseMove(line, { file, line: i + 1 }) : []);
  return {
    get(name, alias) {
      const file = fileOf(name, alias);
      const lines = linesOf(file);
      return lines.at(-1) ? parseMove(lines.at(-1)!, { file, line: lines.length }) : undefined;
    },
    history: (name) =>
      stemsIn(folder(name), /^(.+)\.jsonl$/).filter(isName).sort()
        .map((alias) => fileOf(name, alias))
        .flatMap((file) => movesIn(file, linesOf(file))),
    move(move, expected) {
      const file = fileOf(move.name, move.alias);
      return writeFile(dir, file, () => {
        const moves = movesIn(file, linesOf(file));
        return (moves.at(-1)?.to ?? null) === expected ? [...moves, move].map(recordLine).join("") : undefined;
      });
    },
  };
}

function stemsIn(folder: string, pattern: RegExp): string[] {
  return namesIn(folder).flatMap((file) => pattern.exec(file)?.[1] ?? []);
}

/**
 * Under the registry's lock, replaces `file` with what `decide` returns, if anything. The lock and the draft live in a
 * folder that ignores itself, so even a killed writer leaves nothing for git to pick up.
 */
async function writeFile(dir: string, file: string, decide: () => string | undefined): Promise<boolean> {
  const scratch = join(dir, ".scratch");
  Deno.mkdirSync(scratch, { recursive: true });
  // Never truncated, so it is never empty once it has been written.
  using ignore = Deno.openSync(join(scratch, ".gitignore"), { create: true, write: true });
  writeAll(ignore, new TextEncoder().encode("*\n"));
  return await withLock(join(scratch, "lock"), () => {
    const content = decide();
    if (content === undefined) return false;
    const draft = join(scratch, "draft");
    writeDurably(draft, content);
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.renameSync(draft, file);
    return true;
  });
}

function writeDurably(path: string, content: string): void {
  using file = Deno.createSync(path);
  writeAll(file, new TextEncoder().encode(content));
  file.syncDataSync();
}
