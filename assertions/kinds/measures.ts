import * as v from "valibot";
import { filledText } from "../../base/lang/value_shapes.ts";
import type { Reply } from "../../base/model/sample.ts";
import { amount, type AssertionKind, defineKind, quote } from "../kind.ts";

/** An upper limit on a figure. One that was not recorded is unknown, never zero. */
function limitOn(
  figure: (reply: Reply) => number | undefined,
  worded: (amount: number) => string,
  absent: string,
): AssertionKind {
  return defineKind({
    fields: { threshold: v.optional(amount), value: v.optional(amount) },
    problem: ({ threshold, value }) =>
      (threshold === undefined) === (value === undefined) && 'give the limit as "threshold"',
    content: ({ threshold, value }) => ({ threshold: threshold ?? value }),
    subject: ({ threshold, value }) => `≤ ${worded((threshold ?? value)!)}`,
    compile: ({ threshold, value }) => (reply) => {
      const measured = figure(reply);
      if (measured === undefined) throw new Error(absent);
      return { passed: measured <= (threshold ?? value)!, message: `it took ${worded(measured)}` };
    },
  });
}

export const latency: AssertionKind = limitOn(
  (reply) => reply.latency_ms,
  (ms) => `${ms} ms`,
  "no latency was recorded",
);

export const cost: AssertionKind = limitOn(
  (reply) => reply.usage?.cost_usd,
  (dollars) => `$${Number(dollars.toPrecision(6))}`,
  'no cost was recorded: give the provider a "price", or have the target report its usage',
);

/** Other services' words for OpenAI's finish reasons. */
const SYNONYMS = new Map([
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["completed", "stop"],
  ["max_tokens", "length"],
  ["max_output_tokens", "length"],
  ["tool_use", "tool_calls"],
  ["function_call", "tool_calls"],
  ["refusal", "content_filter"],
]);

function commonReason(reason: string): string {
  return SYNONYMS.get(reason.toLowerCase()) ?? reason.toLowerCase();
}

export const finishReason: AssertionKind = defineKind({
  fields: { value: filledText },
  compile: ({ value }) => ({ finish_reason }) => {
    if (finish_reason === undefined) throw new Error("no finish reason was recorded");
    return {
      passed: commonReason(finish_reason) === commonReason(value),
      message: `it ended with ${quote(finish_reason)}`,
    };
  },
});
