import * as v from "valibot";
import { providerShape } from "../../base/lang/provider_shape.ts";
import { fields } from "../../base/lang/shape.ts";
import { filledText } from "../../base/lang/value_shapes.ts";
import { type AssertionKind, defineKind, reaches } from "../kind.ts";
import { similarities } from "../similarity.ts";
import { codeOf } from "./code.ts";

const criteria = () => import("../judging/criteria.ts");
const retrieval = () => import("../judging/retrieval.ts");

const share = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const texts = v.union([filledText, v.pipe(v.array(filledText), v.nonEmpty())]);
const messages = v.array(v.strictObject({ role: filledText, content: v.string() }, "role content"));
const customGrader = v.strictObject({ type: v.literal("custom"), model: filledText });
const provider = v.optional(v.lazy((given) => v.is(customGrader, given) ? customGrader : providerShape));
const rubric_prompt = v.optional(v.union([filledText, messages]));

/** What every type that asks the judge has in common. */
const JUDGED = { judged: true, scored: true, grader_calls: () => 1 } as const;

export const llmRubric: AssertionKind = defineKind({
  ...JUDGED,
  fields: { value: v.optional(filledText), threshold: v.optional(v.number()), provider, rubric_prompt },
  problem: ({ value, rubric_prompt }) => !value && !rubric_prompt && 'give the rubric as "value"',
  compile: async (spec) => (await criteria()).rubricChecker(spec),
});

export const closedQa: AssertionKind = defineKind({
  ...JUDGED,
  fields: { value: filledText, provider, rubric_prompt },
  compile: async (spec) => (await criteria()).closedQaChecker(spec),
});

const relationScores = fields({
  subset: v.optional(share, 1),
  superset: v.optional(share, 1),
  agree: v.optional(share, 1),
  disagree: v.optional(share, 0),
  differ_but_factual: v.optional(share, 1),
});

export const factuality: AssertionKind = defineKind({
  ...JUDGED,
  fields: { value: filledText, factuality: v.optional(relationScores, {}), provider, rubric_prompt },
  compile: async (spec) => (await criteria()).factualityChecker(spec),
});

export const gEval: AssertionKind = defineKind({
  ...JUDGED,
  fields: { value: texts, threshold: v.optional(share, 0.7), provider },
  grader_calls: ({ value }) => [value].flat().length,
  compile: async (spec) => (await criteria()).gEvalChecker(spec),
});

const RETRIEVAL = { threshold: v.optional(share, 0.5), provider, context_transform: v.optional(filledText) };

/** A script counts by its text. */
function withScript(spec: { context_transform?: string }, dir: string): object {
  return { ...spec, context_transform: spec.context_transform && codeOf(spec.context_transform, dir) };
}

function needsContext({ context_transform }: { context_transform?: string }): string[] {
  return context_transform === undefined ? ["context"] : [];
}

export const contextFaithfulness: AssertionKind = defineKind({
  ...JUDGED,
  fields: RETRIEVAL,
  content: withScript,
  needs_variables: needsContext,
  compile: async (spec, dir) => (await retrieval()).faithfulnessChecker(spec, dir),
});

export const contextRecall: AssertionKind = defineKind({
  ...JUDGED,
  fields: { value: filledText, ...RETRIEVAL },
  content: withScript,
  compile: async (spec, dir) => (await retrieval()).recallChecker(spec, dir),
});

export const contextRelevance: AssertionKind = defineKind({
  ...JUDGED,
  fields: RETRIEVAL,
  content: withScript,
  needs_variables: needsContext,
  compile: async (spec, dir) => (await retrieval()).contextRelevanceChecker(spec, dir),
});

export const answerRelevance: AssertionKind = defineKind({
  ...JUDGED,
  fields: { threshold: v.optional(share, 0.5), provider, embedding_provider: provider },
  grader_calls: ({ embedding_provider }) => embedding_provider ? 2 : 1,
  compile: async (spec) => (await retrieval()).answerRelevanceChecker(spec),
});

/** What promptfoo embeds with, where its config names nothing. */
export const DEFAULT_EMBEDDING_MODEL = "text-embedding-3-large";

export const similar: AssertionKind = defineKind({
  fields: {
    value: texts,
    threshold: v.optional(v.number(), 0.75),
    provider,
  },
  problem: ({ provider }) =>
    !provider && `name the model that embeds, like "provider: { type: openai, model: ${DEFAULT_EMBEDDING_MODEL} }"`,
  scored: true,
  grader_calls: () => 1,
  compile: ({ value, threshold, provider }) => async ({ output }, context) => {
    if (!output.trim()) return { passed: false, score: 0, message: "the output is empty" };
    const score = Math.max(...await similarities(output, [value].flat(), context, provider!));
    return { passed: reaches(score, threshold), score, message: `the similarity is ${score.toFixed(3)}` };
  },
});
