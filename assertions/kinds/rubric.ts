import * as v from "valibot";
import { providerShape } from "../../base/provider_shape.ts";
import { type Kind, kind, text } from "../kind.ts";

const messages = v.array(v.strictObject({ role: text, content: v.string() }, "role content"));

export const llmRubric: Kind = kind({
  fields: {
    value: v.optional(text),
    threshold: v.optional(v.number()),
    provider: v.optional(providerShape),
    rubric_prompt: v.optional(v.union([text, messages])),
  },
  problem: ({ value, rubric_prompt }) => !value && !rubric_prompt && 'give the rubric as "value"',
  grader_calls: 1,
  compile: async (spec) => (await import("../rubric_judge.ts")).rubricJudge(spec),
});
