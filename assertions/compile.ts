import { scriptFile } from "../base/lang/script.ts";
import { parseUnplaced } from "../base/lang/shape.ts";
import { fingerprint } from "../base/model/digest.ts";
import { isObject, type JsonObject } from "../base/model/json.ts";
import { judgeAll } from "./grade.ts";
import { type Judge, quote, Unmet } from "./kind.ts";
import { KINDS, parseType } from "./kinds.ts";
import { codeOf } from "./kinds/code.ts";
import { perCase, usesVariables } from "./per_case.ts";
import { assertionShape } from "./shape.ts";
import { compileTransform, whenReady } from "./transform.ts";
import type { Assertion, AssertionSpec, Judgement } from "./types.ts";

/** How many compiled assertions are remembered for the next case that has the same one. */
const REMEMBERED = 10_000;

const compiled = new Map<string, Promise<Assertion>>();

/** Makes an assertion ready to grade. Paths start at `dir`. Throws, with the reason, if it could never work. */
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
function readsFile({ type, value, schema, transform, assert }: AssertionSpec): boolean {
  if (typeof (/json$/.test(type) ? value : schema) === "string") return true;
  if (Array.isArray(assert) && assert.some((member) => isObject(member) && readsFile(member as AssertionSpec))) {
    return true;
  }
  return [value, transform].some((code) => typeof code === "string" && scriptFile(code));
}

/** What an assertion is, before the options that all types share. */
interface Core {
  content: object;
  subject: string;
  judge: Judge;
  prohibits?: "plain" | "negated";
  needs_trace?: true;
  grader_calls?: number;
}

async function compile(written: AssertionSpec, dir: string): Promise<Assertion> {
  const spec = parseUnplaced(assertionShape, written);
  const { type, critical, weight = 1, transform, metric: _, ...own } = spec;
  if (critical && weight === 0) throw new Error('it is critical, but with "weight: 0" it can never fail');
  const { name, negated } = parseType(type);
  const core = name === "assert_set" ? await setOf(own as JsonObject, dir) : await single(name, own as JsonObject, dir);
  const prohibition = weight !== 0 && (critical ?? core.prohibits === (negated ? "negated" : "plain"));
  const code = transform === undefined ? undefined : codeOf(transform as string, dir);
  const rewrite = code && compileTransform(transform as string, dir);
  const judge = settled(core.judge, negated, weight === 0);
  return {
    id: fingerprint([name === "icontains" ? "contains" : name, negated, core.content, prohibition, weight, code]),
    label: `${negated ? "not_" : ""}${name} ${core.subject}`.trimEnd() + (code ? ` on ${quote(transform)}` : ""),
    ...(prohibition && { prohibition: true }),
    needs_trace: core.needs_trace,
    spec,
    grader_calls: core.grader_calls ?? 0,
    grade: rewrite ? (reply, context) => whenReady(rewrite(reply, context), (seen) => judge(seen, context)) : judge,
  };
}

async function single(name: string, spec: JsonObject, dir: string): Promise<Core> {
  const kind = KINDS[name];
  const named = spec.name ?? spec.value;
  return {
    ...kind,
    content: kind.content?.(spec, dir) ?? spec,
    subject: kind.subject?.(spec) ?? (named === undefined ? "" : quote(named)),
    judge: await (usesVariables(name, spec) ? perCase(kind, spec, dir) : kind.compile(spec, dir)),
  };
}

async function setOf({ assert, threshold }: JsonObject, dir: string): Promise<Core> {
  const assertions = await Promise.all((assert as AssertionSpec[]).map((member) => compileAssertion(member, dir)));
  const group = { assertions, threshold: threshold as number | undefined };
  return {
    content: { members: assertions.map(({ id }) => id).sort(), threshold },
    subject: quote(assertions.map(({ label }) => label).join(", ")).replace(/^"(.*)"$/, "[$1]"),
    prohibits: assertions.every(({ prohibition }) => prohibition) || assertions.some(({ spec }) => spec.critical)
      ? "plain"
      : undefined,
    needs_trace: assertions.every(({ needs_trace }) => needs_trace) || undefined,
    grader_calls: assertions.reduce((sum, { grader_calls }) => sum + grader_calls, 0),
    judge: (reply, context) =>
      whenReady(judgeAll(group, reply, context), ({ passed, error, score, checks }) => {
        if (passed === undefined) throw new Error(error);
        const reasons = checks.flatMap((check) => check.passed ? [] : check.message);
        return { passed, score, message: reasons.join("; ") || "all of the set holds" };
      }),
  };
}

const PASSED: Judgement = { passed: true };

/** Applies negation, which turns only real verdicts, and keeps a message only where it tells something. */
function settled(judge: Judge, negated: boolean, advisory: boolean): Judge {
  const verdict = ({ passed, score, message }: Judgement): Judgement => {
    if (score !== undefined) {
      return { passed: advisory || passed !== negated, score: negated ? Math.max(0, 1 - score) : score, message };
    }
    return passed !== negated ? PASSED : { passed: advisory, message };
  };
  const failure = (error: unknown): Judgement => {
    if (error instanceof Unmet) return { passed: advisory, message: error.message };
    throw error;
  };
  return (reply, context) => {
    try {
      const found = judge(reply, context);
      return found instanceof Promise ? found.then(verdict, failure) : verdict(found);
    } catch (error) {
      return failure(error);
    }
  };
}
