import leven from "leven";
import * as v from "valibot";
import { anyJson, filledText } from "../../base/lang/value_shapes.ts";
import { canonicalJson, nestsTooDeep, tryJson } from "../../base/model/json.ts";
import { count } from "../../base/model/text.ts";
import { amount, type AssertionKind, defineKind, outputChecker, quote, whole } from "../kind.ts";
import { compilePattern } from "../pattern.ts";
import type { Judgement } from "../types.ts";

/** Text that was pasted from a page has these, and they look like any other space. */
const FIXED_SPACES = /[\u00a0\u202f]/g;

const lower = (text: string): string => text.toLowerCase().replace(FIXED_SPACES, " ");
const lowerAndComposed = (text: string): string => lower(text).normalize();

/** How texts are made comparable. Accents can be composed in two ways, which matters only if a wanted text has one. */
function folding(caseSensitive: boolean, wanted: string[]): (text: string) => string {
  if (caseSensitive) return String;
  return /\P{ASCII}/u.test(wanted.join()) ? lowerAndComposed : lower;
}

export const contains: AssertionKind = defineKind({
  fields: { value: filledText, case_sensitive: v.optional(v.boolean(), false) },
  prohibits: "negated",
  compile({ value, case_sensitive }) {
    const fold = folding(case_sensitive, [value]);
    const wanted = fold(value);
    const holds = (output: string) => fold(output).includes(wanted);
    return outputChecker(holds, "contains", "does not contain", quote(value));
  },
});

/** `contains_any`, `contains_all` and their `i` forms. */
export function containsList(need: "any" | "all", caseSensitive: boolean): AssertionKind {
  return defineKind({
    fields: {
      value: v.pipe(v.array(filledText), v.nonEmpty()),
      case_sensitive: v.optional(v.boolean(), caseSensitive),
    },
    content: (spec) => ({ ...spec, value: spec.value.toSorted() }),
    prohibits: need === "any" ? "negated" : undefined,
    compile({ value, case_sensitive }) {
      const fold = folding(case_sensitive, value);
      const wanted = value.map(fold);
      const verdict = (passed: boolean, how: string): Judgement => ({ passed, message: `the output ${how}` });
      const none = verdict(false, `contains none of ${quote(value)}`);
      const all = verdict(true, `contains all of ${quote(value)}`);
      return (reply) => {
        const output = fold(reply.output);
        if (need === "any") {
          const found = wanted.findIndex((item) => output.includes(item));
          return found < 0 ? none : verdict(true, `contains ${quote(value[found])}`);
        }
        const missing = wanted.findIndex((item) => !output.includes(item));
        return missing < 0 ? all : verdict(false, `does not contain ${quote(value[missing])}`);
      };
    },
  });
}

export const equals: AssertionKind = defineKind({
  fields: { value: anyJson },
  compile({ value }) {
    const isStructure = typeof value === "object";
    const wanted = isStructure ? canonicalJson(value) : String(value);
    const normalized = (output: string) => {
      const parsed = isStructure ? tryJson(output) : undefined;
      return parsed === undefined || nestsTooDeep(parsed) ? output : canonicalJson(parsed);
    };
    return outputChecker((output) => normalized(output) === wanted, "is", "is not", quote(value));
  },
});

export const startsWith: AssertionKind = defineKind({
  fields: { value: filledText },
  compile: ({ value }) =>
    outputChecker(
      (output) => output.startsWith(value),
      "starts with",
      "does not start with",
      quote(value),
    ),
});

export const regex: AssertionKind = defineKind({
  fields: { value: v.optional(filledText), pattern: v.optional(filledText), flags: v.optional(v.string(), "") },
  problem: ({ value, pattern }) => (value === undefined) === (pattern === undefined) && 'give "value" or "pattern"',
  content: ({ value, pattern, flags }) => ({ value: value ?? pattern, flags: [...flags].sort().join("") }),
  subject: ({ value, pattern, flags }) => `/${quote(value ?? pattern).slice(1, -1)}/${flags}`,
  compile({ value, pattern, flags }) {
    const compiled = compilePattern((value ?? pattern)!, flags);
    return outputChecker(compiled.test, "matches", "does not match", String(compiled));
  },
});

export const maxLength: AssertionKind = defineKind({
  fields: { value: whole },
  compile: ({ value }) => ({ output }) => {
    const length = output.length - (output.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
    return { passed: length <= value, message: `the output has ${length} characters` };
  },
});

export const wordCount: AssertionKind = defineKind({
  fields: { value: v.union([whole, v.strictObject({ min: v.optional(whole), max: v.optional(whole) }, "min max")]) },
  problem: ({ value }) => typeof value === "object" && (value.min ?? value.max) === undefined && 'give "min" or "max"',
  compile({ value }) {
    const { min = 0, max = Infinity } = typeof value === "number" ? { min: value, max: value } : value;
    return ({ output }) => {
      const words = output.match(/\S+/g)?.length ?? 0;
      return { passed: words >= min && words <= max, message: `the output has ${count(words, "word")}` };
    };
  },
});

export const levenshtein: AssertionKind = defineKind({
  fields: { value: v.string(), threshold: v.optional(amount, 5) },
  compile: ({ value, threshold }) => ({ output }) => {
    const passed = leven(output, value, { maxDistance: Math.floor(threshold) + 1 }) <= threshold;
    return { passed, message: `the output is ${passed ? "within" : "over"} ${threshold} edits from ${quote(value)}` };
  },
});
