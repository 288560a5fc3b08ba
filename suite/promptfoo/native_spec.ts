import { ASSERTION_KINDS, isJudged, parseType } from "../../assertions/kinds.ts";
import type { AssertionSpec } from "../../assertions/types.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { asText, type Json } from "../../base/model/json.ts";
import { isFileReference } from "./config_node.ts";
import { type PromptfooAssertion, REFUSED_TYPES, splitList } from "./csv_cells.ts";

/** Fields that promptfoo accepts on every type, and reads on few. */
const OPTIONAL = ["value", "threshold", "config", "provider", "rubric_prompt", "context_transform"];

/** The native assertion that means what promptfoo means by this one. */
export function nativeSpec(assertion: PromptfooAssertion): AssertionSpec {
  const { type } = assertion;
  if (REFUSED_TYPES.has(type.replace(/^not-/, "")) || type.includes("promptfoo:")) {
    throw new Error(`the assertion type "${type}" is not supported`);
  }
  const { name } = parseType(type);
  if (!Object.hasOwn(ASSERTION_KINDS, name)) return { type };
  const isRead = (field: string): boolean =>
    !OPTIONAL.includes(field) ||
    (field in ASSERTION_KINDS[name].fields && !(field === "value" && /^(cost|latency)$/.test(name)));
  const spec = Object.fromEntries(
    Object.entries(assertion).filter(([field, value]) => value !== undefined && isRead(field)),
  );
  if (/_json$/.test(name) && !spec.value) delete spec.value;
  if (spec.value !== undefined) spec.value = nativeValue(name, spec.value);
  if (/^(not-)?contains$/.test(type)) spec.case_sensitive ??= true;
  return spec as AssertionSpec;
}

function nativeValue(name: string, value: Json): Json {
  if (/^i?contains_a/.test(name)) return Array.isArray(value) ? value.map(asText) : itemsIn(asText(value));
  if (/_json$/.test(name) && typeof value === "string" && !isFileReference(value)) {
    return parseYaml(value, "the JSON Schema").value as Json;
  }
  if (name === "word_count" && typeof value === "string") return Number(value);
  if (isJudged(name)) return name === "g_eval" && Array.isArray(value) ? value : asText(value).trim();
  return typeof value === "object" || /^(word_count|max_)/.test(name) ? value : String(value);
}

/** Items are parted by commas, as in promptfoo, and by line ends, as in a file of banned words. */
function itemsIn(text: string): string[] {
  return text.split("\n").flatMap(splitList);
}
