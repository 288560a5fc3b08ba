import type { Cause } from "../change/call_differences.ts";
import { publicPaths } from "../change/public_change.ts";
import { explainRegressions, groupByCause } from "./causes.ts";
import type { Review } from "./types.ts";

/** Regressed cases whose calls changed in the same way, by their public names. */
export interface SharedCause {
  cause: Cause;
  names: string[];
}

/** What others may read of why cases regressed. `shown` is the public copy of `whole`. Another answer tells them nothing. */
export function sharedCauses(whole: Review, shown: Review): SharedCause[] {
  const explanations = explainRegressions(whole).filter(({ cause }) => cause.kind !== "answer");
  const groups = groupByCause(explanations.map((one) => ({ ...one, cause: publicCopy(one.cause) })));
  if (groups.length === 0) return [];
  const names = new Map(whole.decision.change.cases.map(({ id }, i) => [id, shown.decision.change.cases[i].id]));
  return groups.map(({ cause, cases }) => ({ cause, names: cases.map(({ case_id }) => names.get(case_id)!) }));
}

function publicCopy(cause: Cause): Cause {
  return "paths" in cause ? { ...cause, paths: publicPaths(cause.paths) } : cause;
}
