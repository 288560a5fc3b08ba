import type { Assertion } from "../assertions/types.ts";
import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import type { RawReply } from "../base/model/sample.ts";
import { count } from "../base/model/text.ts";
import type { Case, Suite, Target } from "../suite/types.ts";
import type { Runner } from "./types.ts";

export const RECORDED_OUTCOME: Assertion = {
  id: fingerprint({ type: "recorded_outcome" }),
  label: "recorded outcome",
  spec: { type: "recorded_outcome" },
  grader_calls: 0,
  grade({ passed }: RawReply) {
    if (passed === undefined) throw new Error("the record has no outcome");
    return passed ? { passed } : { passed, message: "it was recorded as failed" };
  },
};

/** The suite's cases that the target runs. */
export function casesFor(suite: Suite, target: Target): Case[] {
  return suite.cases.filter((testCase) => testCase.targets?.includes(target.label) ?? true);
}

/** The cases that a file holds, joined with the suite's of the same id, and then the suite's that it lacks. */
export function recordedCases(suite: Suite, target: Target, recorded: NonNullable<Runner["recorded"]>): Case[] {
  const outcome = recorded.has_outcome ? [RECORDED_OUTCOME] : [];
  const defaults = target.kind === "trace" ? target.defaults : undefined;
  const usual = [...outcome, ...suite.default_assertions];
  const written = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const cases = recorded.cases.map(({ id, input, metadata = {} }): Case => {
    const own = written.get(id);
    written.delete(id);
    if (!own) {
      return {
        id,
        input,
        variables: {},
        ...defaults,
        metadata: { ...defaults?.metadata, ...metadata },
        assertions: usual,
      };
    }
    const assertions = [...outcome, ...own.assertions];
    return { ...own, input: own.input ?? input, metadata: { ...metadata, ...own.metadata }, assertions };
  });
  for (const own of written.values()) cases.push({ ...own, assertions: [...outcome, ...own.assertions] });
  return casesFor({ ...suite, cases }, target);
}

/** Refuses, before any call, a suite in which a case lacks a variable that the target's templates use. */
export function requireVariables(cases: Case[], target: Target, missing: (testCase: Case) => string[]): void {
  const lacking = new Map<string, string[]>();
  for (const testCase of cases) {
    if (testCase.output !== undefined) continue;
    for (const name of new Set(missing(testCase))) lacking.getOrInsert(name, []).push(testCase.id);
  }
  if (lacking.size === 0) return;
  throw new InputError(Array.from(lacking, ([name, [first, ...others]]) => ({
    message: `Cannot render target "${target.label}": variable "${name}" is missing from case "${first}"` +
      (others.length > 0 ? ` and ${count(others.length, "other")}` : ""),
    help: "give each case that variable, or correct its name in the template",
  })));
}
