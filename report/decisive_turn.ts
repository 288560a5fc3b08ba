import type { AssertionInfo } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";

/**
 * The turn of two live conversations whose replies are worth comparing, from 0: the first on which an assertion fared
 * differently, else the last with different replies. Absent where the final answers are the ones to compare.
 */
export function decisiveTurn(before: Sample, after: Sample, assertions: AssertionInfo[]): number | undefined {
  const passes = ({ checks }: Sample, id: string) => checks?.find((check) => check.id === id)?.passed ?? true;
  const judged = assertions.filter(({ id }) => passes(before, id) !== passes(after, id))
    .flatMap(({ spec }) => typeof spec?.turn === "number" ? spec.turn - 1 : []);
  if (judged.length > 0) return Math.min(...judged);
  if (before.output !== after.output) return undefined;
  const last = after.turns?.findLastIndex(({ output }, turn) => output !== answerIn(before, turn)) ?? -1;
  return last < 0 ? undefined : last;
}

/** The reply in a turn, or else the sample's answer. */
export function answerIn({ turns, output }: Sample, turn: number | undefined): string | undefined {
  return turn === undefined || !turns ? output : turns[turn]?.output;
}
