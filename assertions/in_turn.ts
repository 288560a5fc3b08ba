import { fingerprint } from "../base/model/digest.ts";
import type { Reply } from "../base/model/sample.ts";
import { parseType } from "./kinds.ts";
import type { Assertion, AssertionSpec } from "./types.ts";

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

/** The assertion, held to each answer of a conversation. A recording has no turns, and so only its last answer. */
export function inEveryTurn(assertion: Assertion): Assertion {
  const id = fingerprint([assertion.id, "every"]);
  return {
    ...assertion,
    id,
    label: `${assertion.label} in every turn`,
    spec: { ...assertion.spec, every_turn: true },
    ...assertion.metrics && { metrics: assertion.metrics.map(({ name }) => ({ id, name })) },
    async grade(whole, context) {
      for (let turn = 1; await context.turn?.(turn); turn++) {
        const judgement = await inTurn(assertion, turn).grade(whole, context);
        if (!judgement.passed) return { ...judgement, message: `in turn ${turn}, ${judgement.message}` };
      }
      return await assertion.grade(whole, context);
    },
  };
}

/** Whether it forbids some text in the output. */
export function bansText({ type }: AssertionSpec): boolean {
  const { name, negated } = parseType(type);
  return negated && /^(i?contains(_any|_all)?|regex)$/.test(name);
}
