import { scriptFile } from "../base/lang/script.ts";
import { parseUnplaced } from "../base/lang/shape.ts";
import { fingerprint } from "../base/model/digest.ts";
import { isObject, type JsonObject } from "../base/model/json.ts";
import { scoresOf } from "../base/model/outcome.ts";
import { gradeAll } from "./grade.ts";
import { type Checker, quote } from "./kind.ts";
import { ASSERTION_KINDS, parseType } from "./kinds.ts";
import { codeOf } from "./kinds/code.ts";
import { exactly, inAnyType } from "./matching_arguments.ts";
import { perCase, variablesUsed } from "./per_case.ts";
import { readAs } from "./reading.ts";
import { anchored, scriptsOf } from "./scripts.ts";
import { assertionShape } from "./shape.ts";
import { compileTransform } from "./transform.ts";
import type { Assertion, AssertionSpec } from "./types.ts";

/** How many compiled assertions are remembered for the next case that has the same one. */
const REMEMBERED = 10_000;

const compiled = new Map<string, Promise<Assertion>>();

/**
 * Makes an assertion ready to grade. Paths start at `dir`. Throws, with the reason, if it could never work.
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal((await compileAssertion({ type: "contains", value: "refund" })).label, 'contains "refund"');
 * ```
 */
export function compileAssertion(spec: AssertionSpec, dir: string = "."): Promise<Assertion> {
  const key = dir + JSON.stringify(spec);
  let assertion = compiled.get(key);
  if (assertion) return assertion;
  assertion = compile(spec, dir);
  if (compiled.size >= REMEMBERED) compiled.clear();
  if (isObject(spec) && !readsFile(spec)) compiled.set(key, assertion);
  return assertion;
}

/** A file may have changed since it was last read. */
function readsFile({ type, value, schema, transform, context_transform, assert }: AssertionSpec): boolean {
  if (typeof (/json$/.test(type) ? value : schema) === "string") return true;
  if (Array.isArray(assert) && assert.some((member) => isObject(member) && readsFile(member as AssertionSpec))) {
    return true;
  }
  return [value, transform, context_transform].some((code) => typeof code === "string" && scriptFile(code));
}

/** What an assertion is, before the options that all types share. */
interface BareAssertion {
  content: object;
  subject: string;
  check: Checker;
  prohibits?: "plain" | "negated";
  needs_trace?: true;
  scored?: true;
  grader_calls?: number;
  metrics?: Assertion["metrics"];
}

async function compile(written: AssertionSpec, dir: string): Promise<Assertion> {
  const spec = parseUnplaced(assertionShape, written);
  const { type, critical, weight = 1, transform, metric, ...own } = spec;
  if (critical && weight === 0) throw new Error('it is critical, but with "weight: 0" it can never fail');
  const { name, negated } = parseType(type);
  const fields = own as JsonObject;
  const core = name === "assert_set" ? await compileSet(fields, dir) : await compileOne(name, negated, fields, dir);
  const prohibition = weight !== 0 && (critical ?? core.prohibits === (negated ? "negated" : "plain"));
  const code = transform === undefined ? undefined : codeOf(transform as string, dir);
  const rewrite = code && compileTransform(transform as string, dir);
  const scripts = scriptsOf(spec).filter(scriptFile).map((code) => anchored(code, dir));
  const id = fingerprint([name === "icontains" ? "contains" : name, negated, core.content, prohibition, weight, code]);
  const scoreName = metric as string | undefined ?? (core.scored ? name : undefined);
  const grade = readAs({ negated, advisory: weight === 0, scored: Boolean(scoreName) }, core.check);
  const metrics = [...scoreName ? [{ id, name: scoreName }] : [], ...core.metrics ?? []];
  return {
    id,
    label: `${negated ? "not_" : ""}${name} ${core.subject}`.trimEnd() + (code ? ` on ${quote(transform)}` : ""),
    ...(prohibition && { prohibition: true }),
    needs_trace: core.needs_trace,
    ...(metrics.length > 0 && { metrics }),
    spec,
    ...scripts.length > 0 && { scripts },
    grader_calls: core.grader_calls ?? 0,
    grade: rewrite ? async (reply, context) => grade(await rewrite(reply, context), context) : grade,
  };
}

async function compileOne(name: string, negated: boolean, spec: JsonObject, dir: string): Promise<BareAssertion> {
  const kind = ASSERTION_KINDS[name];
  const named = spec.name ?? spec.value;
  const check = variablesUsed(name, spec).length > 0
    ? perCase(kind, spec, dir, negated)
    : await kind.compile(spec, dir, negated ? inAnyType : exactly);
  return {
    ...kind,
    grader_calls: kind.grader_calls?.(spec),
    content: kind.content?.(spec, dir) ?? spec,
    subject: kind.subject?.(spec) ?? (named === undefined ? "" : quote(named)),
    check,
  };
}

async function compileSet({ assert, threshold }: JsonObject, dir: string): Promise<BareAssertion> {
  const assertions = await Promise.all((assert as AssertionSpec[]).map((member) => compileAssertion(member, dir)));
  const group = { assertions, threshold: threshold as number | undefined };
  const isProhibition = assertions.every(({ prohibition }) => prohibition) ||
    assertions.some(({ spec }) => spec.critical);
  const metrics = assertions.flatMap((member) => member.metrics ?? []);
  return {
    content: { members: assertions.map(({ id }) => id).sort(), threshold },
    subject: quote(assertions.map(({ label }) => label).join(", ")).replace(/^"(.*)"$/, "[$1]"),
    prohibits: isProhibition ? "plain" : undefined,
    needs_trace: assertions.every(({ needs_trace }) => needs_trace) || undefined,
    grader_calls: assertions.reduce((sum, { grader_calls }) => sum + grader_calls, 0),
    metrics,
    async check(reply, context) {
      const { passed, error, score, checks } = await gradeAll(group, reply, context);
      if (passed === undefined) throw new Error(error);
      const reasons = checks.filter((check) => !check.passed).map((check) => check.message);
      const scores = scoresOf(checks)!;
      const named = metrics.length > 0 &&
        { member_scores: Object.fromEntries(metrics.map(({ id }) => [id, scores[id]])) };
      return { passed, score, message: reasons.join("; ") || "all of the set holds", ...named };
    },
  };
}
