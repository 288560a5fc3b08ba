import { canonicalJson, isObject, type Json } from "../base/model/json.ts";
import { parseType } from "./kinds.ts";
import type { AssertionSpec } from "./types.ts";

/** Whether a field's new value lets more replies pass than its old one. */
type Test = (before: Json | undefined, after: Json | undefined) => boolean;

/** An absent minimum is none, and so is an absent maximum. */
const lower: Test = (before, after) => Number(after ?? -Infinity) < Number(before ?? -Infinity);
const higher: Test = (before, after) => Number(after ?? Infinity) > Number(before ?? Infinity);
const shorter: Test = (before, after) => !isPartOf(before, after) && isPartOf(after, before);
const reversed = (test: Test): Test => (before, after) => test(after, before);
const longer = reversed(shorter);

const widerRange: Test = (before, after) => {
  const [was, is] = [before, after].map((range) => isObject(range) ? range : { min: range, max: range });
  return lower(was.min, is.min) || higher(was.max, is.max);
};

const anyHigher: Test = (before, after) =>
  isObject(before) && isObject(after) && Object.keys(before).some((key) => higher(before[key], after[key]));

/** One criterion is a list of one. */
const fewerCriteria: Test = (before, after) => {
  const [was, is] = [before, after].map((value) => [value ?? []].flat());
  return is.length < was.length || was.some((old) => !is.includes(old) && is.some((one) => shorter(old, one)));
};

/** What loosens each field of most types: it asks for less. */
const USUAL: Record<string, Test> = {
  value: shorter,
  pattern: shorter,
  names: shorter,
  args: shorter,
  schema: shorter,
  threshold: lower,
  min_times: lower,
  max_times: higher,
  case_sensitive: (before, after) => before === true && after !== true,
  rubric_prompt: (before, after) => before !== undefined && after !== undefined && shorter(before, after),
  flags: (before, after) => !String(before).includes("i") && String(after).includes("i"),
  match: (before, after) => before === "all" && after !== "all",
};

/** The fields that work the other way round, by type. */
const UNUSUAL: Record<string, Record<string, Test>> = {
  contains_any: { value: longer },
  tool_not_called: { args: longer },
  max_length: { value: higher },
  max_steps: { value: higher },
  word_count: { value: widerRange },
  levenshtein: { threshold: higher },
  cost: { threshold: higher },
  latency: { threshold: higher },
  factuality: { factuality: anyHigher },
  g_eval: { value: fewerCriteria },
};

/**
 * The assertions of `before` that `after` does not keep: each is gone, and no new one of its type takes its place
 * without being visibly looser. One new assertion stands in for one old one.
 */
export function notKept(before: AssertionSpec[], after: AssertionSpec[]): AssertionSpec[] {
  const [old, current] = [before, after].map((specs) => new Set(specs.map(canonicalJson)));
  const spare = new Set(after.filter((spec) => !old.has(canonicalJson(spec))));
  return before.filter((spec) => {
    if (current.has(canonicalJson(spec))) return false;
    const alike = [...spare].filter((other) => typeOf(other) === typeOf(spec));
    const successor = alike.find((other) => !isLooser(spec, other));
    return !successor || !spare.delete(successor);
  });
}

function isLooser(before: AssertionSpec, after: AssertionSpec): boolean {
  if (before.critical && !after.critical) return true;
  if (after.critical === false && before.critical !== false) return true;
  if (before.every_turn && !after.every_turn) return true;
  if (after.weight === 0 && before.weight !== 0) return true;
  const { name, negated } = parseType(before.type);
  if (name === "assert_set") {
    const members = notKept(before.assert as AssertionSpec[], after.assert as AssertionSpec[]);
    return members.length > 0 || lowersThreshold(before.threshold as number, after.threshold as number);
  }
  const [was, is] = [before, after].map(withLimitAsThreshold);
  const tests = { ...USUAL, ...UNUSUAL[name.replace(/^icontains/, "contains")] };
  return Object.entries(tests).some(([field, test]) => (negated ? reversed(test) : test)(was[field], is[field]));
}

/** Of a case or a set. With no threshold, every assertion must pass. */
export function lowersThreshold(before: number | undefined, after: number | undefined): boolean {
  return (after ?? 1) < (before ?? 1);
}

/** An assertion about one turn of a conversation does not stand in for one about another, or about the whole. */
function typeOf({ type, turn }: AssertionSpec): string {
  const { name, negated } = parseType(type);
  return `${negated} ${name.replace(/^icontains/, "contains")} ${turn}`;
}

/** `cost` and `latency` take their limit under either name. */
function withLimitAsThreshold(spec: AssertionSpec): AssertionSpec {
  return /(cost|latency)$/.test(spec.type) ? { type: spec.type, threshold: spec.threshold ?? spec.value } : spec;
}

/** Whether `whole` holds all that `part` does: a piece of a text, some items of a list, some members of a mapping. */
function isPartOf(part: Json | undefined, whole: Json | undefined): boolean {
  if (part === undefined) return true;
  if (typeof part === "string" && typeof whole === "string") return whole.includes(part);
  if (Array.isArray(part) && Array.isArray(whole)) {
    return part.every((item) => whole.some((other) => canonicalJson(other) === canonicalJson(item)));
  }
  if (isObject(part) && isObject(whole)) return Object.keys(part).every((key) => isPartOf(part[key], whole[key]));
  return canonicalJson(part) === canonicalJson(whole);
}
