import { fingerprint } from "../base/model/digest.ts";
import type { Reply } from "../base/model/sample.ts";
import type { Assertion } from "./types.ts";

/** The assertion, held to one turn of a conversation. `turn` counts from 1. */
export function inTurn(assertion: Assertion, turn: number): Assertion {
  const idOf = (id: string): string => fingerprint([id, turn]);
  return {
    ...assertion,
    id: idOf(assertion.id),
    label: `${assertion.label} in turn ${turn}`,
    spec: { ...assertion.spec, turn },
    ...assertion.metrics && { metrics: assertion.metrics.map(({ id, name }) => ({ id: idOf(id), name })) },
    async grade(_whole, context) {
      const seen = await context.turn?.(turn);
      if (!seen) throw new Error("the sample does not have that turn");
      const { reply, ...asked } = seen;
      // The calls that a turn made before it failed were still made.
      if (reply.output === undefined && !(assertion.needs_trace && reply.trace)) throw new Error("that turn failed");
      const answer = { ...reply, output: reply.output ?? "" } as Reply;
      const judgement = await assertion.grade(answer, { ...context, ...asked, untransformed: answer });
      if (!judgement.member_scores) return judgement;
      const scores = Object.entries(judgement.member_scores).map(([id, score]) => [idOf(id), score]);
      return { ...judgement, member_scores: Object.fromEntries(scores) };
    },
  };
}
