import { codeOf } from "../assertions/kinds/code.ts";
import { askedIn } from "../base/model/conversation.ts";
import { fingerprint } from "../base/model/digest.ts";
import type { AssertionInfo, CaseText, RunCase } from "../base/model/run.ts";
import type { Scrubber } from "../base/secrets/scrubber.ts";
import type { Sitting } from "../runners/sittings.ts";
import type { Case } from "../suite/types.ts";

/** Gives a form of a case as a run remembers it. Its metadata takes in the variables that are sliced by. */
export function caseDescriber(
  scrubber: Scrubber,
  slices: string[] = [],
): (sitting: Sitting, samples: number) => RunCase {
  const transforms = new Map<string, string>();
  const cleaned = new Map<AssertionInfo, AssertionInfo>();
  // A leak test names the very secret that it forbids, and its label may cut that short.
  const withoutSecrets = (assertion: AssertionInfo): AssertionInfo =>
    cleaned.getOrInsertComputed(assertion, ({ label, spec }) => (
      { ...assertion, label: scrubber.message(label), spec: scrubber.value(spec) }
    ));

  return ({ id, case: testCase, given, exam: { suite: { dir } }, facts }, samples) => {
    const { derived_id, public_name, threshold, transform, output, assertions, stubs } = testCase;
    const code = transform && transforms.getOrInsertComputed(dir + transform, () => codeOf(transform, dir));
    const metrics = assertions.flatMap((assertion) => assertion.metrics ?? []);
    const canned = output !== undefined;
    const asked = [given.input, given.variables, given.prefix, given.suffix, output];
    return {
      id,
      derived_id,
      public_name: public_name && scrubber.message(public_name),
      digest: fingerprint([...asked, ...turnsOf(given), ...stubs ? [{ stubs }] : []]),
      grading_digest: threshold === undefined && !code ? undefined : fingerprint([threshold, code]),
      rewrite_digest: code || canned ? fingerprint([code, canned]) : undefined,
      form: facts,
      metadata: scrubber.value(withSlicedVariables(testCase, slices)),
      assertions: scrubber.isEmpty ? assertions : assertions.map(withoutSecrets),
      ...metrics.length > 0 && { metrics: scrubber.value(metrics) },
      samples,
    };
  };
}

/** What the target was given, and the rest of what a later candidate needs to sit the same form. */
export function caseTextOf({ case: testCase, given: { input, variables } }: Sitting, described: RunCase): CaseText {
  const { own, prefix, suffix, threshold, output, conversation, stubs } = testCase;
  const metadata = described.metadata === testCase.metadata ? undefined : testCase.metadata;
  const written = { own, prefix, suffix, threshold, output, metadata, conversation, stubs };
  return { input, variables, written: Object.values(written).some((part) => part !== undefined) ? written : undefined };
}

function turnsOf({ conversation }: Case): unknown[] {
  return conversation ? [askedIn(conversation), conversation.turns] : [];
}

function withSlicedVariables({ metadata, variables }: Case, slices: string[]): Case["metadata"] {
  for (const key of slices.filter((key) => Object.hasOwn(variables, key))) {
    const value = variables[key];
    metadata = { [key]: typeof value === "string" ? value.trim() : value, ...metadata };
  }
  return metadata;
}
