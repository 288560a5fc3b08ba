import { exists } from "../base/host/files.ts";
import { Refusal } from "../base/model/errors.ts";
import { withoutOldForms } from "../base/model/old_forms.ts";
import type { Run } from "../base/model/run.ts";
import { requiredRedactKey } from "../base/secrets/redact_key.ts";
import { requireWholeRun } from "../store/baselines.ts";
import { exportRun } from "../store/export_run.ts";
import { isRunFile } from "../store/read_run.ts";
import type { Store } from "../store/store.ts";

/** Writes a run to a file: a baseline to commit, or a shard to merge elsewhere. */
export async function exportToFile(store: Store, ref: string, path: string, redact: boolean = false): Promise<Run> {
  const stored = store.resolve(ref);
  // A shard travels with its errors, which the merged run then shows.
  if (!stored.header.shard || !stored.finished) requireWholeRun(stored, "Cannot export");
  if (exists(path) && !isRunFile(path)) {
    throw new Refusal(`Cannot export to "${path}": something other than a run is there`, "name a new file");
  }
  // The merged run is still to be judged, so a shard keeps the old forms too.
  let run: Run = stored.header.shard && !redact ? stored : withoutOldForms(stored);
  if (redact) {
    const { redactRun } = await import("../change/redact_run.ts");
    run = await redactRun(run, requiredRedactKey());
  }
  exportRun(run, path);
  return run;
}
