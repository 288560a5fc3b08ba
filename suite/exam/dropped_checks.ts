import { lowersThreshold, notKept } from "../../assertions/loosening.ts";
import { withVariables } from "../../assertions/per_case.ts";
import type { Assertion, AssertionSpec } from "../../assertions/types.ts";
import { mostTurns } from "../../base/model/conversation.ts";
import { canonicalJson } from "../../base/model/json.ts";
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
  const lost = notKept(old, after.conversation ? withOldTurns(current, before, after) : current);
  // What must never happen in a conversation has fewer chances to in a shorter one.
  const isShorter = mostTurns(after.conversation) < mostTurns(before.conversation);
  const isEased = ({ prohibition, spec }: Assertion): boolean => isShorter && !!prohibition && spec.turn === undefined;
  return ids.filter((_, index) => lost.includes(old[index]) || isEased(before.assertions[index]));
}

/**
 * Today's assertions, each with the number that its turn had before. A turn is known by what it says, so that a new one
 * may go before it, or else by its place. A case that asked one question has become the turn that asks it.
 */
function withOldTurns(specs: AssertionSpec[], before: Case, after: Case): AssertionSpec[] {
  const [old, current] = [before, after].map((testCase) =>
    (testCase.conversation?.turns ?? [testCase]).map(({ input, own }) => canonicalJson(input ?? own?.variables))
  );
  const free = new Set(old.keys());
  const take = (index: number | undefined) => index !== undefined && free.delete(index) ? index : undefined;
  const byWords = current.map((words) => take([...free].find((index) => old[index] === words)));
  const oldIndexes = byWords.map((found, index) => found ?? take(index));
  return specs.map((spec) => {
    if (spec.turn === undefined) return spec;
    const index = oldIndexes[spec.turn as number - 1];
    if (index === undefined) return { ...spec, turn: "new" };
    return { ...spec, turn: before.conversation ? index + 1 : undefined };
  });
}
