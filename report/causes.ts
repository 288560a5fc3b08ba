import { messagesIn } from "../base/model/calls.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { Cause } from "../change/call_differences.ts";
import { type FirstDifference, firstDifference } from "../change/first_difference.ts";
import { toolFacts } from "../change/tool_facts.ts";
import { decisiveTurn } from "./decisive_turn.ts";
import { confirmedFirst } from "./ranking.ts";
import { representativeSamples } from "./representative_samples.ts";
import { sidesReader } from "./sides.ts";
import type { Review } from "./types.ts";

/** Why one case regressed. It holds private text. */
export interface Explanation extends FirstDifference {
  case_id: string;
  /** The repeats that were compared, from 0. */
  baseline_sample: number;
  candidate_sample: number;
}

/** Cases that regressed in the same way. */
export interface CauseGroup {
  cause: Cause;
  cases: Explanation[];
}

/** Several reports are made from one decision, and each would read every regressed case again. */
const explained = new WeakMap<Review["decision"], Explanation[]>();

/** The first difference of each regressed case that has one, the confirmed first. It needs the runs' evidence. */
export function explainRegressions({ decision, runs }: Review): Explanation[] {
  const regressed = confirmedFirst(decision.change.cases.filter(({ status }) => status === "regressed"));
  // The records of a population answer different questions, so two of them explain nothing.
  if (!runs || regressed.length === 0 || decision.change.candidate.population) return [];
  return explained.getOrInsertComputed(decision, () => {
    const sidesOf = sidesReader(runs);
    const factsOf = toolFacts(runs.baseline.header, runs.candidate.header);
    return regressed.flatMap((one) => {
      const { baseline, candidate } = sidesOf(one);
      const [before, after] = representativeSamples(one, baseline.samples, candidate.samples);
      const difference = before && after && firstDifference(before, after, factsOf, candidate.input);
      if (!difference) return [];
      if (difference.cause.kind === "answer" && after.turns) {
        const turn = after.turns.at(decisiveTurn(before, after, candidate.assertions) ?? -1);
        difference.user_said = messagesIn(turn?.input, "user").at(-1);
      }
      return { ...difference, case_id: one.id, baseline_sample: before.repeat, candidate_sample: after.repeat };
    });
  });
}

/** The commonest cause first, but another answer alone, which says the least, last. */
export function groupByCause(explanations: Explanation[]): CauseGroup[] {
  const saysLittle = ({ cause }: CauseGroup) => Number(cause.kind === "answer");
  return Array.from(Map.groupBy(explanations, ({ cause }) => canonicalJson(cause)).values())
    .map((cases) => ({ cause: cases[0].cause, cases }))
    .sort((a, b) => saysLittle(a) - saysLittle(b) || b.cases.length - a.cases.length);
}

const SHOWN_PATHS = 3;

/**
 * A cause in words that follow "1 case" or "12 cases", like "now call A where they called B". `code` marks up the name
 * of a tool or an argument, so join the pieces or put them in a page.
 */
export function describeCause<T>(cause: Cause, cases: number, code: (name: string) => T): (string | T)[] {
  const [s, they] = cases === 1 ? ["s", "it"] : ["", "they"];
  if (cause.kind === "answer") return [`now give${s} another answer`];
  const tool = code(cause.tool);
  switch (cause.kind) {
    case "added":
      return [`now call${s} `, tool];
    case "more":
      return [`now call${s} `, tool, " more often"];
    case "removed":
      return [`no longer call${s} `, tool];
    case "fewer":
      return [`now leave${s} out a call of `, tool];
    case "replaced":
      return [`now call${s} `, tool, ` where ${they} called `, code(cause.instead_of)];
    case "arguments":
      return [`now call${s} `, tool, " with another ", ...listed(cause.paths, code)];
    case "reworded":
      return [`now call${s} `, tool, " with other words in ", ...listed(cause.paths, code)];
    case "status":
      return [
        `now get${s} ${{ ok: "a result", error: "an error", rejected: "a rejection" }[cause.status]} from `,
        tool,
      ];
    case "order":
      return [`now call${s} `, tool, " before a call of ", code(cause.ahead_of), " that used to come first"];
    case "early":
      return [`now call${s} `, tool, " in an earlier turn"];
    case "late":
      return [`now call${s} `, tool, " in a later turn"];
  }
}

function listed<T>(paths: string[], code: (name: string) => T): (string | T)[] {
  const shown = paths.slice(0, SHOWN_PATHS).flatMap((path) => [", ", code(path)]).slice(1);
  return paths.length > SHOWN_PATHS ? [...shown, ` and ${paths.length - SHOWN_PATHS} more`] : shown;
}
