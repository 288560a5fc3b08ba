import { examOf } from "../suite/exam/exam.ts";
import type { Suite, Target } from "../suite/types.ts";
import { OpenSubject } from "./open_subject.ts";
import type { PreparedTarget, PrepareOptions } from "./types.ts";

/**
 * Gets a target ready to be sampled. A missing key or variable is an `InputError` here, before anything is paid for.
 * Close the result when the run is over.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate";
 * const suite = await defineSuite({ targets: { candidate: () => "Hello" }, cases: [{ input: "Hi" }] });
 * const target = await prepareTarget(suite, suite.targets[0]);
 * const sample = await target.sample({ case: target.cases[0], repeat: 0 }, AbortSignal.timeout(60_000));
 * await target.close();
 * assert.equal(sample.output, "Hello");
 * ```
 */
export async function prepareTarget(
  suite: Suite,
  target: Target,
  options: PrepareOptions = {},
): Promise<PreparedTarget> {
  const subject = await OpenSubject.open({ suite, target, exams: { today: examOf(suite, target) } }, options);
  const sittings = new Map(subject.sittings.map((sitting) => [sitting.id, sitting]));
  return {
    target,
    info: subject.info,
    live: subject.live,
    cases: subject.sittings.map((sitting) => sitting.case),
    samplesOf: ({ id }, repeats) => subject.samplesOf(sittings.get(id)!, repeats),
    sample: (job, signal) => subject.sample(sittings.get(job.case.id)!, job, signal),
    close: () => subject.close(),
  };
}
