import type { AssertionKind } from "./kind.ts";
import { cel, script } from "./kinds/code.ts";
import {
  answerRelevance,
  closedQa,
  contextFaithfulness,
  contextRecall,
  contextRelevance,
  factuality,
  gEval,
  llmRubric,
  similar,
} from "./kinds/graded.ts";
import { containsJson, isJson, isValidToolsCall, jsonSchema } from "./kinds/json.ts";
import { cost, finishReason, latency } from "./kinds/measures.ts";
import { isRefusal } from "./kinds/refusal.ts";
import { contains, containsList, equals, levenshtein, maxLength, regex, startsWith, wordCount } from "./kinds/text.ts";
import { maxSteps, noUndeclaredTools, toolArgsMatch, toolCalled, toolNotCalled, toolOrder } from "./kinds/trace.ts";

/** Every type of assertion but `assert_set`, which groups them. */
export const ASSERTION_KINDS: Record<string, AssertionKind> = {
  contains,
  icontains: contains,
  regex,
  json_schema: jsonSchema,
  max_length: maxLength,
  tool_called: toolCalled,
  tool_not_called: toolNotCalled,
  tool_args_match: toolArgsMatch,
  no_undeclared_tools: noUndeclaredTools,
  max_steps: maxSteps,
  tool_order: toolOrder,
  cel,
  llm_rubric: llmRubric,
  model_graded_closedqa: closedQa,
  factuality,
  g_eval: gEval,
  context_faithfulness: contextFaithfulness,
  context_recall: contextRecall,
  context_relevance: contextRelevance,
  answer_relevance: answerRelevance,
  is_refusal: isRefusal,
  similar,
  latency,
  cost,
  equals,
  starts_with: startsWith,
  contains_any: containsList("any", true),
  contains_all: containsList("all", true),
  icontains_any: containsList("any", false),
  icontains_all: containsList("all", false),
  levenshtein,
  word_count: wordCount,
  is_json: isJson,
  contains_json: containsJson,
  is_valid_openai_tools_call: isValidToolsCall,
  finish_reason: finishReason,
  javascript: script("javascript"),
  python: script("python"),
};

/** The name in the table that a written type stands for: `not-is-json` is `is_json`, negated. */
export function parseType(type: string): { name: string; negated: boolean } {
  const snakeCase = type.replaceAll("-", "_");
  const negated = snakeCase.startsWith("not_");
  return { name: negated ? snakeCase.slice(4) : snakeCase, negated };
}

/** Whether a written type asks the judge. */
export function isJudged(type: string): boolean {
  return ASSERTION_KINDS[parseType(type).name]?.judged === true;
}
