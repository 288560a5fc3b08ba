import * as v from "valibot";
import { providerShape } from "../../base/lang/provider_shape.ts";
import { filledText } from "../../base/lang/value_shapes.ts";
import { tryJson } from "../../base/model/json.ts";
import { type AssertionKind, defineKind } from "../kind.ts";

const messages = v.array(v.strictObject({ role: filledText, content: v.string() }, "role content"));

export const llmRubric: AssertionKind = defineKind({
  fields: {
    value: v.optional(filledText),
    threshold: v.optional(v.number()),
    provider: v.optional(providerShape),
    rubric_prompt: v.optional(v.union([filledText, messages])),
  },
  problem: ({ value, rubric_prompt }) => !value && !rubric_prompt && 'give the rubric as "value"',
  grader_calls: 1,
  compile: async (spec) => (await import("../rubric_checker.ts")).rubricChecker(spec),
});

/** What promptfoo embeds with, where its config names nothing. */
export const DEFAULT_EMBEDDING_MODEL = "text-embedding-3-large";

export const similar: AssertionKind = defineKind({
  fields: {
    value: v.union([filledText, v.pipe(v.array(filledText), v.nonEmpty())]),
    threshold: v.optional(v.number(), 0.75),
    provider: v.optional(providerShape),
  },
  problem: ({ provider }) =>
    !provider && `name the model that embeds, like "provider: { type: openai, model: ${DEFAULT_EMBEDDING_MODEL} }"`,
  grader_calls: 1,
  compile: ({ value, threshold, provider }) => async ({ output }, context) => {
    if (!output.trim()) return { passed: false, score: 0, message: "the output is empty" };
    const texts = [output, value].flat().map((content) => ({ role: "user", content }));
    const answer = await context.ask(texts, { ...provider!, api: "embeddings" });
    const [own, ...others] = v.parse(v.array(v.array(v.number())), tryJson(answer.output), { message: NO_VECTORS });
    const score = Math.max(...others.map((other) => dot(own, other) / Math.sqrt(dot(own, own) * dot(other, other))));
    if (others.length !== texts.length - 1 || !Number.isFinite(score)) throw new Error(NO_VECTORS);
    return { passed: score >= threshold - Number.EPSILON, score, message: `the similarity is ${score.toFixed(3)}` };
  },
});

const NO_VECTORS = "the provider did not give one embedding for each text";

function dot(a: number[], b: number[]): number {
  return a.length === b.length ? a.reduce((sum, x, i) => sum + x * b[i], 0) : NaN;
}
