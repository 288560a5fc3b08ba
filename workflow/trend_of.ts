import { InputError } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import { TargetHistory } from "../change/trend/target_history.ts";
import type { Trend, TrendRun } from "../change/trend/types.ts";
import type { RunListing, Store } from "../store/store.ts";
import { listRuns } from "./list_runs.ts";

/** Which runs to follow. */
export interface TrendOptions {
  /** Only this target. */
  target?: string;
  /** Only this case. */
  case?: string;
  /** Only each target's newest runs. Without it, as many are read as can be read quickly. */
  last?: number;
}

/** Without `last`, older runs are read until there are this many, and this many bytes. One case is quicker to read. */
const ENOUGH = { runs: 20, bytes: 100e6, bytesForOneCase: 1e9 };

/** Follows each target through its stored runs. One run is in memory at a time, beside each target's last. */
export function trendOf(store: Store, { target, case: caseId, last }: TrendOptions = {}): Trend {
  const stored = listRuns(store, target);
  const byTarget = Map.groupBy(stored, targetKey);
  const chosen = new Set(
    last
      ? byTarget.values().flatMap((runs) => runs.slice(0, last))
      : quickToRead(store, stored, caseId === undefined ? ENOUGH.bytes : ENOUGH.bytesForOneCase),
  );
  const promotions = Map.groupBy(store.history(), ({ run_id }) => run_id);

  const histories = new Map<string, TargetHistory>();
  const runs: TrendRun[] = [];
  for (const listing of stored.filter((run) => chosen.has(run)).reverse()) {
    const history = histories.getOrInsertComputed(targetKey(listing), () => new TargetHistory(caseId));
    const promoted = new Set(promotions.get(listing.id)?.map(({ baseline }) => baseline));
    const run = history.add(store.read(listing.id, caseId), [...promoted]);
    if (run) runs.push(run);
  }
  if (caseId !== undefined && runs.length === 0) throw noSuchCase(caseId, store, [...chosen]);

  const targets = Array.from(Map.groupBy(runs.toReversed(), targetKey), ([key, [{ project, target }]]) => {
    const own = byTarget.get(key)!;
    const read_runs = own.filter((run) => chosen.has(run)).length;
    return { project, target, stored_runs: own.length, read_runs, ...histories.get(key)!.findings() };
  });
  return { runs, targets, case_id: caseId };
}

function targetKey({ project, target }: { project: string; target: string }): string {
  return JSON.stringify([project, target]);
}

function* quickToRead(store: Store, newestFirst: RunListing[], enough: number): Generator<RunListing> {
  let bytes = 0;
  for (const [index, run] of newestFirst.entries()) {
    if (index >= ENOUGH.runs && bytes >= enough) return;
    bytes += store.sizeOf(run.id);
    yield run;
  }
}

function noSuchCase(caseId: string, store: Store, [newest]: RunListing[]): InputError {
  return new InputError({
    message: `Cannot follow case "${caseId}": no run that was read has a sample of it`,
    help: newest ? suggest(caseId, store.read(newest.id).cases.map(({ id }) => id)) : 'start with "driftgate run"',
  });
}
