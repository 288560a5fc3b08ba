import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { RunWithEvidence } from "../base/model/run.ts";
import { hasExpired } from "../policy/exceptions.ts";
import type { Exception, Policy } from "../policy/types.ts";
import { publicCause } from "../report/public_cause.ts";
import { openEnvironment } from "../runners/environment.ts";
import { ENV_REFERENCE } from "../runners/suite_secrets.ts";
import { realServerOf } from "../suite/stubs/stubs.ts";
import type { HttpTarget, Suite, Target } from "../suite/types.ts";
import type { Checkout } from "./checkout.ts";
import { requireTwoRecordings } from "./two_recordings.ts";

/** A target, and the suite that it runs from. */
export interface Side<T extends Target = Target> {
  suite: Suite;
  target: T;
}

/** Refuses a check whose two sides would run, or read, the same thing. `checkout` is where the baseline comes from. */
export async function requireTwoSubjects(baseline: Side, candidate: Side, checkout?: Checkout): Promise<void> {
  if (checkout?.problems.length) throw new InputError(checkout.problems);
  const [before, after] = [baseline.target, candidate.target];
  if (("command" in before || "code" in before) && checkout) {
    const { refuseEscapes } = await import("./checkout/escapes.ts");
    await refuseEscapes(before, checkout);
    // What the base commit's own server says of its tools decides which calls are let through.
    const command = realServerOf(before)?.command;
    if (command) await refuseEscapes({ ...before, kind: "agent", command }, checkout);
  }
  if (before.kind === "prompt") requireHeardPrompt(fingerprint(before.prompt.text), candidate);
  if (before.kind === "trace" && after.kind === "trace") {
    await requireTwoRecordings({ ...baseline, target: before }, { ...candidate, target: after }, checkout);
  }
  if (before.kind !== "http" || after.kind !== "http") return;
  if (requestOf(baseline.suite, before) !== requestOf(candidate.suite, after)) return;
  // One service may answer with two versions at once, and two targets each read their own.
  if (!checkout && canonicalJson(readingOf(before)) !== canonicalJson(readingOf(after))) return;
  throw new InputError({
    message: `Cannot compare target "${after.label}" with itself: both sides send the same request to the same URL`,
    help: "give each version a target with its own URL and use --baseline-target, or use --baseline FILE",
  });
}

/** Refuses to judge an edited prompt on a mock that only echoes the input, which a promptdiff config gets unasked. */
export function requireHeardPrompt(baselineDigest: string | undefined, { suite, target }: Side): void {
  if (!suite.promptdiff || target.kind !== "prompt" || fingerprint(target.prompt.text) === baselineDigest) return;
  const { type, model, responses } = target.provider;
  if (type !== "mock" || model === "echo" || responses || suite.cases.some(({ input }) => input === undefined)) return;
  throw new InputError({
    message: `Cannot check the prompt of "${target.label}": the mock echoes each input, whatever the prompt says`,
    help: 'give the provider "responses", or name a model, like "provider: { type: openai, model: MODEL }"',
  });
}

/**
 * Refuses a check in which the commit's agent gave no answer at all, since everything would look new beside it. A change
 * that mends such an agent waives `exam-applies`.
 */
export function requireBaselineRan(
  { header, outcomes, evidence }: RunWithEvidence,
  { ref, setup }: Checkout,
  { exceptions }: Policy,
): void {
  if (exceptions.some(waivesWholeExam)) return;
  const startsCode = header.target.kind === "agent" || header.target.kind === "function";
  if (!startsCode || outcomes.length === 0 || outcomes.some(({ passed }) => passed !== undefined)) return;
  const [{ error, output }] = evidence(outcomes[0].case_id).samples;
  // It answered, and the grading failed.
  if (output !== undefined) return;
  const advice = setup === undefined
    ? 'install or build what it needs with --setup, like --setup "npm ci" or --setup "pip install -e ."'
    : "make --setup install or build all that it needs";
  const failure = `Cannot run the baseline: at ${ref}, every sample of "${header.target.label}" failed`;
  throw new InputError({
    message: `${failure}\n${error}`,
    public_message: `${failure}\n${publicCause(error!)}`,
    help: `a checkout has no ignored files, such as installed packages: ${advice}. ` +
      'If that commit cannot run anywhere, give the policy an exception to "exam-applies" with no subject',
  });
}

/** A waiver for one case, as `accept` writes them, says nothing of the others. */
function waivesWholeExam(exception: Exception): boolean {
  const { rule, subject = "*" } = exception;
  return rule === "exam-applies" && subject === "*" && !hasExpired(exception, new Date());
}

function requestOf(suite: Suite, { url, method, headers, body, prompt }: HttpTarget): string {
  const { variables } = openEnvironment(suite);
  const request = canonicalJson([url, method, headers, body, prompt?.text]);
  return request.replace(ENV_REFERENCE, (reference, name) => variables[name] ?? reference);
}

function readingOf({ response, transform }: HttpTarget): unknown {
  return [response, transform];
}
