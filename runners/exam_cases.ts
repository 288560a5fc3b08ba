import type { Assertion } from "../assertions/types.ts";
import { fingerprint } from "../base/model/digest.ts";
import type { RawReply } from "../base/model/sample.ts";
import type { Exam } from "../suite/exam/exam.ts";
import { ownInputOf } from "../suite/exam/form_digest.ts";
import type { Case } from "../suite/types.ts";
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

/** The cases that an exam gives its target, with those that the target's records bring. */
export function casesOf(exam: Exam, { recorded }: Runner): Case[] {
  const cases = recorded && exam.default_assertions ? withRecordedCases(exam, recorded) : exam.cases;
  return cases.filter((testCase) => testCase.targets?.includes(exam.target.label) ?? true);
}

/** The cases that a file holds, joined with the suite's of the same id, and then the suite's that it lacks. */
function withRecordedCases(exam: Exam, recorded: NonNullable<Runner["recorded"]>): Case[] {
  const outcome = recorded.has_outcome ? [RECORDED_OUTCOME] : [];
  const defaults = exam.target.kind === "trace" ? exam.target.defaults : undefined;
  const usual = { variables: {}, metadata: {}, ...defaults, assertions: [...outcome, ...exam.default_assertions!] };
  const written = new Map(exam.cases.map((one) => [one.id, { ...one, assertions: [...outcome, ...one.assertions] }]));
  const joined = Array.from(recorded.cases.values(), ({ id, input, metadata }): Case => {
    const inSuite = written.get(id);
    written.delete(id);
    const base = inSuite ?? { id, ...usual, own: { variables: {} } };
    return {
      ...base,
      input: inSuite?.input ?? input,
      metadata: inSuite ? { ...metadata, ...base.metadata } : { ...base.metadata, ...metadata },
      // What a record says of a case is no part of the exam.
      own: { ...ownInputOf(base), metadata: base.metadata },
    };
  });
  return [...joined, ...written.values()];
}
