import { join } from "node:path";
import { exists, isFile, isFolder, namesIn, readText, sizeOf } from "../base/host/files.ts";
import { absolutePath, displayPath } from "../base/host/paths.ts";
import { writeAtomic } from "../base/host/write_files.ts";
import { InputError } from "../base/model/errors.ts";
import { jsonPieces, tryExact, tryJson } from "../base/model/json.ts";
import { nearest } from "../base/model/nearest.ts";
import type { RunHeader } from "../base/model/run.ts";
import { type Approval, promote, type Promotion, readBaseline, readHistory } from "./baselines.ts";
import { checkFormat, FORMAT } from "./format.ts";
import { ignoreInGit } from "./git_ignore.ts";
import { lastLine } from "../base/host/lines.ts";
import { isRunFile, readHeader, readRun, readRunFile } from "./read_run.ts";
import type { RunLine, StoredRun, Totals } from "./run_lines.ts";
import { inStoredOrder, logStored } from "./stored_order.ts";

/** A run as `list` shows it. An unfinished one has no totals. */
export interface RunListing extends Partial<Totals> {
  /** The id of the run. */
  id: string;
  /** The suite's project. */
  project: string;
  /** The target's label. */
  target: string;
  /** The kind of target. */
  kind: string;
  /** When it was made, in ISO 8601. */
  created_at: string;
  /** The git commit that was checked out. */
  commit?: string;
  /** Every planned sample is there. */
  finished: boolean;
}

/** A past `check`, kept for `policy backtest`. `Change` is the type of the change document. */
export interface SavedCheck<Change> {
  /** Ids sort by time. */
  id: string;
  /** An ISO 8601 time. */
  checked_at: string;
  /** What the gate answered then. */
  verdict: "pass" | "block" | "inconclusive";
  /** The document that was judged. */
  change: Change;
  /** The findings that kept it from passing, for `accept`. Absent in a check of format 1. */
  blocking?: BlockingFinding[];
  /** Shared by the checks of the targets of one `check --all`. */
  batch?: string;
  /** The suite file. */
  config?: string;
  /** The policy, where it was not the suite's own. */
  policy?: string;
}

/** What a waiver needs of a finding. It has a `public_subject` where its subject is private. */
export type BlockingFinding = { rule: string; level: string; subject: string; public_subject?: string };

const EXTENSIONS = { runs: ".jsonl", checks: ".json" };
type Folder = keyof typeof EXTENSIONS;

const ID = /^\d{8}-\d{9}-\w{4}$/;

let lastIdTime = 0;

/** An id that sorts by time, also among those that one process makes in a millisecond. */
export function newId(): { id: string; created_at: string } {
  lastIdTime = Math.max(Date.now(), lastIdTime + 1);
  const created_at = new Date(lastIdTime).toISOString();
  const random = Math.floor(Math.random() * 36 ** 4).toString(36).padStart(4, "0");
  return { id: `${created_at.replace(/[-:.Z]/g, "").replace("T", "-")}-${random}`, created_at };
}

/**
 * Opens the store at `dir`. Nothing is created until something is stored.
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(openStore(Deno.makeTempDirSync()).runs(), []);
 * ```
 */
export function openStore(dir: string = ".driftgate"): Store {
  if (exists(dir) && !isFolder(dir)) {
    throw new InputError({ file: dir, message: "Cannot open the store: it is a file", help: "give --store a folder" });
  }
  return new Store(absolutePath(dir));
}

/** A folder of runs, baselines and past checks. */
export class Store {
  /** Takes an absolute path. `openStore` takes any. */
  constructor(readonly dir: string) {}

  /** A path in the store for something about to be written. The store is created first, ignored by git. */
  place(...parts: string[]): string {
    ignoreInGit(this.dir);
    return join(this.dir, ...parts);
  }

  /** The path for a run that is about to be written, or written again. That makes it `latest`. */
  placeRun(id: string): string {
    return this.#placeLast("runs", id);
  }

  /** Where the HTML review of that name goes. */
  reviewPath(name: string): string {
    return displayPath(this.place("reviews", `${name.replace(/[^\w-]/g, "_")}.html`));
  }

  /** The run with exactly this id. With `onlyCase` it is read sooner, and may lack every other case. */
  read(id: string, onlyCase?: string): StoredRun {
    return readRun(this.#runPath(id), onlyCase);
  }

  /** The runs' headers, the one stored last first, read as they are asked for. */
  *headers(): Generator<RunHeader> {
    for (const id of this.#ids("runs")) yield readHeader(this.#runPath(id));
  }

  /** Every run, the one stored last first. */
  runs(): RunListing[] {
    return this.#ids("runs").map((id) => {
      const { project, target, created_at, provenance } = readHeader(this.#runPath(id));
      const end = (tryJson(lastLine(this.#runPath(id))) as RunLine | undefined)?.end;
      const totals = end && { passed: end.passed, failed: end.failed, errors: end.errors };
      const { label, kind } = target;
      return { id, project, target: label, kind, created_at, commit: provenance.commit, finished: !!end, ...totals };
    });
  }

  /** Finds `latest`, `previous`, `baseline:NAME`, a file, a run id, a target's newest run, or an id's unique start. */
  resolve(ref: string): StoredRun {
    if (ref.startsWith("baseline:")) return this.baseline(ref.slice("baseline:".length)).run;
    if (/\.jsonl?$/.test(ref) && exists(ref)) return readRunFile(ref);
    const ids = this.#ids("runs");
    const missing = (reason: string, help: string): InputError =>
      new InputError({ message: `Cannot find run "${ref}": ${reason}`, help });
    const age = ["latest", "previous"].indexOf(ref);
    if (age >= 0) {
      if (age < ids.length) return this.read(ids[age]);
      const held = age === 0 ? "no" : "fewer than two";
      throw missing(`${displayPath(this.dir)} has ${held} runs`, 'start with "driftgate run"');
    }
    if (ids.includes(ref)) return this.read(ref);

    const labels = new Set<string>();
    for (const { id, target } of this.headers()) {
      if (target.label === ref) return this.read(id);
      labels.add(target.label);
    }
    if (isFile(ref)) return readRunFile(ref);
    const started = ids.filter((id) => id.startsWith(ref));
    if (started.length === 1) return this.read(started[0]);
    if (started.length > 1) throw missing(`${started.length} run ids start with it`, "type more of the id");
    const isBaseline = this.history().some(({ baseline }) => baseline === ref);
    const meant = isBaseline ? `baseline:${ref}` : nearest(ref, [...labels, "latest", "previous"]);
    const help = meant ? `did you mean "${meant}"?` : '"driftgate list" shows the stored runs';
    throw missing("no run, target or file has that name", help);
  }

  /** The last snapshot approved under that name, or the last of one `target`. One that was tampered with is refused. */
  baseline(name: string, target?: string): { run: StoredRun; promotion: Promotion } {
    return readBaseline(this.dir, name, target);
  }

  /** The last promotion to each baseline. */
  baselines(): Promotion[] {
    return [...new Map(this.history().map((promotion) => [promotion.baseline, promotion])).values()];
  }

  /** Every promotion, oldest first. */
  history(): Promotion[] {
    return readHistory(this.dir);
  }

  /** Approves a run. Refuses one that is unfinished, filtered, one shard, or has errors. */
  promote(run: StoredRun, approval: Approval): Promise<Promotion> {
    return promote(this.place(), run, approval);
  }

  /** Keeps a verdict with the change that it was given for. */
  saveCheck(
    { verdict, change, blocking, batch, config, policy }: Omit<SavedCheck<unknown>, "id" | "checked_at">,
  ): void {
    const { id, created_at } = newId();
    const saved = { format: FORMAT, id, checked_at: created_at, verdict, batch, config, policy, blocking, change };
    writeAtomic(this.#placeLast("checks", id), jsonPieces(saved));
  }

  /** Whether it has the run with that id. */
  has(id: string): boolean {
    return isFile(this.#runPath(id));
  }

  /** How many bytes the run with that id takes. */
  sizeOf(id: string): number {
    return sizeOf(this.#runPath(id));
  }

  /** Past checks, newest first, read one at a time. */
  *checks<Change = unknown>(): Generator<SavedCheck<Change>> {
    for (const id of this.#ids("checks")) {
      const path = join(this.dir, "checks", `${id}.json`);
      const saved = tryExact(readText(path, "check"));
      checkFormat(saved, path, "check");
      yield saved as unknown as SavedCheck<Change>;
    }
  }

  #runPath(id: string): string {
    return join(this.dir, "runs", `${id}.jsonl`);
  }

  #placeLast(folder: Folder, id: string): string {
    logStored(this.place(`${folder}.order`), id, this.#idsInAnyOrder(folder));
    return join(this.dir, folder, id + EXTENSIONS[folder]);
  }

  #ids(folder: Folder): string[] {
    return inStoredOrder(join(this.dir, `${folder}.order`), this.#idsInAnyOrder(folder));
  }

  /** The folder may hold the user's own files too, and exports under any name. */
  #idsInAnyOrder(folder: Folder): string[] {
    const names = namesIn(join(this.dir, folder)).filter((name) => name.endsWith(EXTENSIONS[folder]));
    const stems = names.map((name) => name.slice(0, -EXTENSIONS[folder].length));
    return stems.filter((stem) => ID.test(stem) || (folder === "runs" && isRunFile(this.#runPath(stem))));
  }
}
