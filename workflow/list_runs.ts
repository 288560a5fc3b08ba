import { InputError } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import type { RunListing, Store } from "../store/store.ts";

/** The stored runs, the one stored last first. With `target`, only that target's, which must have some. */
export function listRuns(store: Store, target?: string): RunListing[] {
  const all = store.runs();
  if (target === undefined) return all;
  const runs = all.filter((run) => run.target === target);
  if (runs.length > 0) return runs;
  throw new InputError({
    message: `Cannot find target "${target}": no stored run has that label`,
    help: suggest(target, new Set(all.map((run) => run.target))) ?? 'start with "driftgate run"',
  });
}
