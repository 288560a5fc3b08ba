import * as v from "valibot";
import { fields } from "../base/lang/shape.ts";

/** What `each` can walk, and the name that it binds. `groups` is the summary and then the slices. */
export const BINDINGS = {
  cases: "case",
  slices: "slice",
  groups: "group",
  tools: "tool",
  calls: "call",
  arguments: "argument",
  samples: "sample",
  drifts: "drift",
  violations: "violation",
  removed_targets: "target",
} as const;

/** The lists that are made from traces. Without a trace they are empty, as if no tool had been called. */
export const TRACE_LISTS: Set<string> = new Set(["tools", "calls", "arguments", "drifts", "violations"]);

export type Collection = keyof typeof BINDINGS;

const described = <S extends v.GenericSchema>(shape: S, text: string) => v.pipe(shape, v.description(text));
const optional = <S extends v.GenericSchema>(shape: S, text: string) => v.optional(described(shape, text));

export const filled = v.pipe(v.string(), v.trim(), v.nonEmpty());

/** YAML reads `require: true` and `allow: 2` as other things than text. */
const expression = v.pipe(v.union([v.string(), v.boolean(), v.number()]), v.transform(String));

const name = v.pipe(
  v.string(),
  v.check((key) => /^[a-z_]\w*$/i.test(key), 'a name may hold only letters, digits and "_"\nwrite it like max_cost'),
);

/** Case ids are often numbers. */
export const subject = v.pipe(v.union([v.string(), v.pipe(v.number(), v.integer())]), v.transform(String));

/** The spellings of a day that start with its year, and so cannot be misread. */
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?:T00:00:00(?:\.0+)?Z)?$/;

function isoDay(written: string | number): string {
  const parts = String(written).match(YEAR_FIRST)?.slice(1).filter(Boolean);
  return parts?.map((part) => part.padStart(2, "0")).join("-") ?? String(written);
}

export const day = v.pipe(
  v.union([v.string(), v.number()]),
  v.transform(isoDay),
  v.check(
    (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text),
    "the date is not a day of the calendar written as YYYY-MM-DD\nwrite it like 2027-03-01",
  ),
);

const rule = fields({
  id: described(filled, "Names the rule. With the id of an inherited rule, the fields given here change that rule."),
  description: optional(v.string(), "Why the rule exists."),
  level: optional(v.picklist(["block", "inconclusive", "warn", "off"]), "What a finding does. The default is block."),
  each: optional(v.picklist(Object.keys(BINDINGS) as Collection[]), "Judges each item, bound to the singular name."),
  when: optional(expression, "CEL. Selects what the rule applies to."),
  require: optional(expression, "CEL. Must be true, or there is a finding."),
  only: optional(v.picklist(["new", "increase"]), "Keeps only the findings that are worse than the baseline's."),
  allow: optional(expression, "CEL. How many unwaived findings are tolerated. The default is 0."),
  message: optional(v.string(), "The text of a finding. ${...} holds CEL."),
});

const exception = fields({
  rule: described(filled, "The id of the rule to waive."),
  subject: optional(subject, "A case id, slice id, tool name or CASE_ID/TOOL. * matches any text."),
  target: optional(subject, "The label of the one target that it holds for. The default is every target."),
  reason: described(filled, "Why this is acceptable."),
  expires: optional(day, "The last UTC day on which it holds, as YYYY-MM-DD."),
});

/** A key with nothing after it, as when its items are commented out, is empty. */
const section = <S extends v.GenericSchema>(shape: S, text: string) => v.nullish(described(shape, text));

export const policyShape = fields({
  version: optional(v.literal(1), "The version of the policy format."),
  description: optional(v.string(), "What the policy is for."),
  extends: optional(v.union([v.array(filled), filled]), "Packs and policy files. The default is [builtin:default]."),
  params: section(v.record(name, v.unknown()), "Values that rules read as params.NAME, and --param sets."),
  variables: section(v.record(name, expression), "Named CEL, read as variables.NAME. Each sees the earlier ones."),
  rules: section(v.array(rule), "What a change must satisfy."),
  exceptions: section(v.array(exception), "Findings that are waived."),
});

export type PolicySpec = v.InferOutput<typeof policyShape>;
export type RuleSpec = v.InferOutput<typeof rule>;
