import { Refusal } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { RunHeader } from "../base/model/run.ts";
import { firstDifference } from "../base/model/run_identity.ts";
import { type StoredRun, totalsOf } from "../store/run_lines.ts";
import type { Store } from "../store/store.ts";
import type { RunSpec } from "./run_spec.ts";

type Header = RunSpec["header"];

/**
 * For each spec, the newest run of its target and shard. Refuses one if anything has changed that would make its samples
 * and new ones a mixture. With `fresh`, gives none when all are whole.
 */
export function runsToResume(store: Store, specs: RunSpec[], fresh: boolean): (StoredRun | undefined)[] {
  const runs = specs.map(({ header }) => {
    const found = store.headers().find((stored) => identityOf(stored) === identityOf(header));
    return found && store.read(found.id);
  });
  if (fresh && runs.every((run) => !run || (run.finished && totalsOf(run.outcomes).errors === 0))) return [];
  runs.forEach((run, i) => run && requireUnchanged(run.header, specs[i].header));
  return runs;
}

function identityOf({ project, target, shard, provenance }: Header): string {
  return canonicalJson([project, target.label, shard, provenance.against]);
}

function requireUnchanged(stored: RunHeader, wanted: Header): void {
  const difference = firstDifference(stored, wanted);
  if (!difference) return;
  throw new Refusal(
    `Cannot resume run ${stored.id}: its ${difference} changed since it started`,
    "undo the change, or start a new run without --resume",
  );
}
