import * as v from "valibot";
import { fields, parseShape } from "../base/lang/shape.ts";
import type { Path, Source } from "../base/lang/yaml.ts";
import { type Diagnostic, InputError } from "../base/model/errors.ts";
import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import { blocks } from "./findings.ts";
import { day, filled, subject } from "./shape.ts";
import type { Decision, Finding, Policy } from "./types.ts";

export const TEST_ACTION = "Cannot load policy test";

const expectedFindings = v.optional(v.array(v.union([
  v.pipe(filled, v.transform((rule) => ({ rule }))),
  fields({ rule: filled, subject: v.optional(subject), message: v.optional(v.string()) }),
])));

const expectShape = v.pipe(
  fields({
    verdict: v.optional(v.picklist(["pass", "block", "inconclusive"])),
    findings: expectedFindings,
    waived: expectedFindings,
    rules: v.optional(v.record(v.string(), v.picklist(["passed", "failed", "waived", "skipped", "error"]))),
  }),
  v.check(
    ({ verdict, findings, waived, rules = {} }) => Boolean(verdict ?? findings ?? waived ?? Object.keys(rules).length),
    'the test expects nothing\ngive "verdict", "findings", "waived" or "rules"',
  ),
);

const fileShape = fields({
  policy: filled,
  now: v.optional(day),
  tests: v.pipe(
    v.array(fields({
      name: filled,
      now: v.optional(day),
      params: v.optional(v.record(v.string(), v.custom<Json>(() => true))),
      change: v.optional(
        v.pipe(
          v.custom<string | JsonObject>(() => true),
          v.check((it) => typeof it === "string" || isObject(it), '"change" must be a mapping or the path of a file'),
        ),
      ),
      expect: expectShape,
    })),
    v.check((tests) => tests.length > 0, "the file has no tests, so nothing would be checked\nadd a test"),
  ),
});

type Expectation = v.InferOutput<typeof expectShape>;
type ExpectedFinding = { rule: string; subject?: string; message?: string };

export function parseTestFile(source: Source): v.InferOutput<typeof fileShape> {
  return parseShape(fileShape, source, TEST_ACTION);
}

/** A test of a rule that does not exist would pass or fail for no reason. */
export function refuseUnknownRules(source: Source, expectations: Expectation[], policy: Policy): void {
  const ids = policy.rules.map(({ id }) => id);
  const problems = expectations.flatMap((expect, test) => {
    const named: [string, Path, "key"?][] = Object.keys(expect.rules ?? {}).map((id) => [id, ["rules", id], "key"]);
    for (const list of ["findings", "waived"] as const) {
      expect[list]?.forEach(({ rule }, i) => named.push([rule, [list, i]]));
    }
    return named.filter(([id]) => !ids.includes(id)).map(([id, path, part]): Diagnostic => ({
      ...source.locate(["tests", test, "expect", ...path], part),
      message: `${TEST_ACTION}: the policy has no rule "${id}"`,
      help: suggest(id, ids),
    }));
  });
  if (problems.length > 0) throw new InputError(problems);
}

/** Each way in which a decision is not what a test expects. */
export function mismatches(expect: Expectation, decision: Decision): string[] {
  const { verdict, findings, rules, doubts } = decision;
  const found: string[] = [];
  if (expect.verdict && expect.verdict !== verdict) {
    const causes = verdict === "block" ? findings.filter(blocks).map(describe) : doubts;
    found.push([`expected the verdict ${expect.verdict}, got ${verdict}`, ...causes.slice(0, 5)].join("\n  "));
  }
  if (expect.findings) found.push(...compare("finding", expect.findings, findings.filter((it) => !it.waived)));
  if (expect.waived) found.push(...compare("waived finding", expect.waived, findings.filter((it) => it.waived)));
  for (const [id, wanted] of Object.entries(expect.rules ?? {})) {
    const { status = "off", error } = rules.find((rule) => rule.id === id) ?? {};
    if (status !== wanted) {
      found.push(`expected ${id} to be ${wanted}, got ${status}${error ? `: ${error.message}` : ""}`);
    }
  }
  return found;
}

/** The list is complete for each rule that it names. An empty one speaks for every rule. */
function compare(noun: string, expected: ExpectedFinding[], actual: Finding[]): string[] {
  const fits = ({ rule, subject, message = "" }: ExpectedFinding, finding: Finding): boolean =>
    rule === finding.rule && (subject ?? finding.subject) === finding.subject && finding.message.includes(message);
  const isNamed = ({ rule }: Finding): boolean => expected.length === 0 || expected.some((it) => it.rule === rule);
  const missing = expected.filter((it) => !actual.some((finding) => fits(it, finding)));
  const extra = actual.filter((finding) => isNamed(finding) && !expected.some((it) => fits(it, finding)));
  return [
    ...missing.map((it) => `missing ${noun} ${describe(it)}`),
    ...extra.map((it) => `unexpected ${noun} ${describe(it)}`),
  ];
}

function describe({ rule, subject, message }: ExpectedFinding): string {
  return `${rule}${subject === undefined ? "" : ` on ${subject}`}${message ? `: ${message}` : ""}`;
}
