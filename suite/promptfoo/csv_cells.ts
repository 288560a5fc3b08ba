import { ASSERTION_KINDS, parseType } from "../../assertions/kinds.ts";
import type { Json } from "../../base/model/json.ts";

/** An assertion as promptfoo writes it. */
export interface PromptfooAssertion {
  type: string;
  [field: string]: Json | undefined;
}

/** promptfoo's types that do not run here. A cell that names one is refused, not taken for an expected text. */
export const REFUSED_TYPES = new Set(
  `agent-rubric bleu classifier contains-html contains-sql contains-xml conversation-relevance gleu guardrails
  human is-html is-sql is-valid-function-call is-valid-openai-function-call is-xml max-score meteor moderation
  perplexity perplexity-score pi rouge-l rouge-n rouge-s ruby search-rubric select-best similar:cosine similar:dot
  similar:euclidean skill-used tool-call-f1 trace-error-spans trace-span-count trace-span-duration
  trajectory:goal-success trajectory:step-count trajectory:tool-args-match trajectory:tool-sequence
  trajectory:tool-used webhook`.split(/\s+/),
);

/** The columns that hold assertions. */
export const EXPECTED = /^__expected[\w ]*$/i;

export const SHORT_TYPES = new Map([["fn", "javascript"], ["eval", "javascript"], ["grade", "llm-rubric"]]);
const CELL =
  /^((?:not-)?(?:similar:(?:cosine|dot|euclidean)|trajectory:[a-z-]+)|[a-z][a-z1_-]*)(?:\((\d+(?:\.\d+)?)\))?(?::([^]*))?$/;

/** Reads `[not-]type[(threshold)][:value]`. Any other text is the expected output. */
export function parseCell(cell: string): PromptfooAssertion {
  if (/^file:\/\/.*\.([cm]?[jt]s|py)(:\w+)?$/.test(cell)) {
    return { type: /\.py(:|$)/.test(cell) ? "python" : "javascript", value: cell };
  }
  const [, word = "", threshold, rest] = CELL.exec(cell) ?? [];
  const type = (rest !== undefined && SHORT_TYPES.get(word)) || word.replace("model-graded-factuality", "factuality");
  const { name } = parseType(type);
  // "human" and "cel" are no types in promptfoo's cells, and may well be an expected answer.
  const isType = Object.hasOwn(ASSERTION_KINDS, name) || REFUSED_TYPES.has(type.replace(/^not-/, ""));
  if (!isType || cell === "human" || cell === "cel") return { type: "equals", value: cell };
  const value = rest?.trim() || (name === "equals" && rest !== undefined ? "" : undefined);
  const limit = threshold === undefined ? DEFAULT_THRESHOLDS.get(name) : Number(threshold);
  const field = VALUE_FIELDS.get(name) ?? (name.startsWith("tool_") ? "name" : "value");
  const isNumber = /^(max_|word_count|cost|latency)/.test(name) && value !== undefined &&
    Number.isFinite(Number(value));
  if (isNumber && DEFAULT_THRESHOLDS.has(name)) return { type, threshold: Number(threshold ?? value) };
  return {
    type,
    ...(value !== undefined && { [field]: isNumber ? Number(value) : field === "names" ? splitList(value) : value }),
    ...(limit !== undefined && { threshold: limit }),
  };
}

const VALUE_FIELDS = new Map([["tool_order", "names"], ["json_schema", "schema"]]);
const DEFAULT_THRESHOLDS = new Map([
  ["similar", 0.8],
  ["cost", 0.75],
  ["latency", 0.75],
  ["levenshtein", 0.75],
  ["answer_relevance", 0.75],
  ["context_faithfulness", 0.75],
  ["context_recall", 0.75],
  ["context_relevance", 0.75],
]);

/** Splits `"2,500",paid` at the commas outside quotes. */
export function splitList(text: string): string[] {
  const item = /[\s,]*(?:"((?:[^"\\]|""|\\[^])*)"\s*(?:,|$)|([^\s,"][^,]*)|$)/y;
  const items: string[] = [];
  while (item.lastIndex < text.length) {
    const found = item.exec(text);
    if (!found) throw new Error("a quoted item of the list is not closed just before a comma");
    const value = found[1]?.replace(/"(")|\\(["\\])/g, "$1$2") ?? found[2]?.trim();
    if (value !== undefined) items.push(value);
  }
  return items;
}
