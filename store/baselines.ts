import { join } from "node:path";
import { exists, readText } from "../base/host/files.ts";
import { withLock } from "../base/host/locks.ts";
import { displayPath } from "../base/host/paths.ts";
import { copyAtomic, writeAtomic } from "../base/host/write_files.ts";
import { InputError, Refusal } from "../base/model/errors.ts";
import { tryJson } from "../base/model/json.ts";
import { nearest } from "../base/model/nearest.ts";
import { count } from "../base/model/text.ts";
import { checkFormat, FORMAT } from "./format.ts";
import { readRun } from "./read_run.ts";
import { type StoredRun, totalsOfRun } from "./run_lines.ts";

/** The baseline that is meant when none is named. */
export const DEFAULT_BASELINE = "production";

/** One approval. The last one of a name is that baseline. */
export interface Promotion extends Approval {
  /** The id of the run. */
  run_id: string;
  /** The run that was this baseline before. */
  previous_run_id?: string;
  /** The suite's project. */
  project: string;
  /** The label of the run's target. */
  target: string;
  /** The git commit that was checked out. */
  commit?: string;
  /** An ISO 8601 time. */
  promoted_at: string;
  /** The seal that the snapshot must still have. */
  seal: string;
}

/** Who approves a run as which baseline, and why. */
export interface Approval {
  /** The baseline's name, like `production`. */
  baseline: string;
  /** Who approves it. */
  actor?: string;
  /** Why, for the history. */
  reason?: string;
}

/** Every promotion in the store at `dir`, oldest first. */
export function readHistory(dir: string): Promotion[] {
  const path = join(dir, "history.jsonl");
  if (!exists(path)) return [];
  return readText(path, "history").split("\n").filter((line) => line.trim()).map((line) => {
    const stored = tryJson(line);
    checkFormat(stored, path, "history");
    const { format: _, ...promotion } = stored as unknown as Promotion & { format: number };
    return promotion;
  });
}

export function readBaseline(dir: string, name: string, target?: string): { run: StoredRun; promotion: Promotion } {
  const history = readHistory(dir);
  const promotion = history.findLast((one) => one.baseline === name && one.target === (target ?? one.target));
  if (!promotion) {
    const close = nearest(name, history.map(({ baseline }) => baseline));
    throw new InputError({
      message: `Cannot find baseline "${name}": nothing was promoted to it in ${displayPath(dir)}`,
      help: close ? `did you mean "${close}"?` : `approve one with "driftgate run" and "driftgate promote latest ` +
        `--baseline ${name}", or check with --baseline-target TARGET, --against GIT_REF or --baseline FILE`,
    });
  }
  const run = readRun(snapshotPath(dir, promotion));
  if (run.seal !== promotion.seal) {
    throw new InputError({
      file: displayPath(run.path),
      message: `Cannot use baseline "${name}": its snapshot was changed, and fails its integrity check`,
      help: "promote a run again",
    });
  }
  return { run, promotion };
}

/** Refuses a run that cannot stand for a target's whole behaviour. `action` starts the message. */
export function requireWholeRun(run: StoredRun, action: string): void {
  const { header, finished } = run;
  const refuse = (reason: string, help: string): never => {
    throw new Refusal(`${action} run ${header.id}: ${reason}`, help);
  };
  const { errors } = totalsOfRun(run);
  if (!finished) refuse("it is unfinished", 'finish it with "driftgate run --resume"');
  if (errors > 0) refuse(`it has ${count(errors, "errored sample")}`, 'retry them with "driftgate run --resume"');
  if (header.shard) refuse("it is one shard", 'join the shards with "driftgate merge"');
  if (header.filter) refuse(`it is filtered by ${header.filter.join(", ")}`, "run the whole suite");
}

export async function promote(dir: string, run: StoredRun, { baseline, actor, reason }: Approval): Promise<Promotion> {
  if (!/^\w[\w.-]{0,99}$/.test(baseline) || /\.jsonl?$/.test(baseline)) {
    throw new InputError({
      message: `Cannot promote to "${baseline}": that is not a baseline's name`,
      help: 'use letters, digits, ".", "_" and "-"; "driftgate export" writes a baseline to a file',
    });
  }
  requireWholeRun(run, "Cannot promote");
  const { id, project, target, provenance } = run.header;
  return await withLock(join(dir, "history.lock"), () => {
    const history = readHistory(dir);
    const promotion: Promotion = {
      baseline,
      run_id: id,
      previous_run_id: history.findLast((earlier) => earlier.baseline === baseline)?.run_id,
      project,
      target: target.label,
      commit: provenance.commit,
      promoted_at: new Date().toISOString(),
      actor,
      reason,
      seal: run.seal!,
    };
    // The snapshot comes first and the history is replaced whole, so a kill at any point leaves the two in agreement.
    copyAtomic(run.path, snapshotPath(dir, promotion));
    const lines = [...history, promotion].map((event) => `${JSON.stringify({ format: FORMAT, ...event })}\n`);
    writeAtomic(join(dir, "history.jsonl"), lines.join(""));
    return promotion;
  });
}

function snapshotPath(dir: string, { baseline, seal }: Promotion): string {
  return join(dir, "baselines", `${baseline}-${seal}.jsonl`);
}
