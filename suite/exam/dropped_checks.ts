import { lowersThreshold, notKept } from "../../assertions/loosening.ts";
import { withVariables } from "../../assertions/per_case.ts";
import type { Case } from "../types.ts";

/** The ids of the assertions of a case that today's form removes or visibly loosens. */
export function droppedChecks(before: Case, after: Case): string[] {
  const ids = before.assertions.map(({ id }) => id);
  // A canned output is graded in place of the target's answer.
  const isCanned = after.output !== undefined && before.output === undefined;
  if (isCanned || lowersThreshold(before.threshold, after.threshold)) return ids;
  const [old, current] = [before, after].map(({ assertions, variables }) =>
    assertions.map(({ spec }) => withVariables(spec, variables))
  );
  const lost = notKept(old, current);
  return ids.filter((_, index) => lost.includes(old[index]));
}
