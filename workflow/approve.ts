import { messageOf, Refusal } from "../base/errors.ts";
import { exists, isFile } from "../base/files.ts";
import type { Run } from "../base/run.ts";
import { count } from "../base/text.ts";
import { type Approval, type Promotion, requireWholeRun } from "../store/baselines.ts";
import { exportRun } from "../store/export_run.ts";
import { linesOf } from "../store/lines.ts";
import { type StoredRun, totalsOf } from "../store/run_lines.ts";
import type { Store } from "../store/store.ts";
import { redactKey } from "./redact_key.ts";

/** Promotes a run, and records a pass for the registry version that it ran. `advice` is for the approver. */
export async function promoteRun(
  store: Store,
  ref: string,
  approval: Approval & { registry?: string },
): Promise<{ promotion: Promotion; advice: string[] }> {
  const run = store.resolve(ref);
  const promotion = await store.promote(run, approval);
  const advice = adviceOn(run);
  if (run.header.target.registry) {
    const { recordVerdict } = await import("./record_verdict.ts");
    await recordVerdict(run.header, "pass", approval.registry).catch((error) =>
      advice.push(`No pass was recorded in the prompt registry. ${messageOf(error)}. Name its folder with --registry.`)
    );
  }
  return { promotion, advice };
}

/** Writes a run to a file: a baseline to commit, or a shard to merge elsewhere. */
export async function exportToFile(store: Store, ref: string, path: string, redact: boolean = false): Promise<Run> {
  const stored = store.resolve(ref);
  // A shard travels with its errors, which the merged run then shows.
  if (!stored.header.shard || !stored.finished) requireWholeRun(stored, "Cannot export");
  if (exists(path) && !holdsRun(path)) {
    throw new Refusal(`Cannot export to "${path}": something other than a run is there`, "name a new file");
  }
  let run: Run = stored;
  if (redact && !stored.header.redacted) {
    const { redactRun } = await import("../change/redaction.ts");
    run = await redactRun(stored, redactKey());
  }
  exportRun(run, path);
  return run;
}

/** Also one that is damaged or has merge conflicts, since exporting again is how that is mended. */
function holdsRun(path: string): boolean {
  if (!isFile(path)) return false;
  const [first, second] = linesOf(path);
  return first === undefined || [first, second].some((line) => line?.text.startsWith('{"format":'));
}

function adviceOn({ header, outcomes }: StoredRun): string[] {
  const { passed, failed } = totalsOf(outcomes);
  return [
    failed > 0 && `${failed} of ${count(passed + failed, "sample")} failed. A baseline protects only what it passes.`,
    header.provenance.dirty &&
    "The run was made with uncommitted changes, so its commit does not tell the whole story.",
    Boolean(header.confirm) && header.repeats < 5 &&
    "A stored baseline cannot be sampled again when a failure is confirmed: record it with --repeat 5.",
  ].filter((line) => typeof line === "string");
}
