import { type Regrading, regradings } from "../change/regraded.ts";
import { selectTarget } from "../engine/select.ts";
import { type SamplingOptions, Session } from "../engine/session.ts";
import type { Policy } from "../policy/types.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { examOf } from "../suite/exam/exam.ts";
import { refuseMisspeltTools } from "../suite/misspelt_tools.ts";
import type { Suite } from "../suite/types.ts";

/** What to run. */
export interface RunOptions extends SamplingOptions {
  /** Labels, or `"all"`. The default is `candidate`, `agent`, `baseline` or the only target. */
  targets?: string[] | "all";
}

/** A stored run. After a replay, it has the checks that came out differently on an unchanged output. */
export interface FinishedRun extends StoredRun {
  /** The checks that came out differently in a replay. */
  changed_minds?: Regrading[];
}

/**
 * Runs targets on the suite's cases, storing each sample as it finishes. It does not judge.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate";
 * const suite = await defineSuite({ targets: { candidate: () => "Hello" }, cases: [{ input: "Hi" }] });
 * const [run] = await runSuite(suite, { store: Deno.makeTempDirSync() });
 * assert.equal(run.evidence(suite.cases[0].id).samples[0].output, "Hello");
 * ```
 */
export async function runSuite(suite: Suite, options: RunOptions = {}): Promise<FinishedRun[]> {
  const labels = options.targets === "all" ? suite.targets.map(({ label }) => label) : options.targets ?? [undefined];
  refuseMisspeltTools(suite);
  await using session = new Session(suite, options, () => policyOf(suite));
  const specs = [];
  for (const label of new Set(labels)) {
    const target = selectTarget(suite, label);
    specs.push(await session.prepare({ suite, target, exams: { today: examOf(suite, target) } }, options));
  }
  const batch = specs.length > 2 ? crypto.randomUUID() : undefined;
  for (const spec of specs) spec.header.batch = batch;
  const { replayed } = session;
  const runs = (await session.record(specs)).map((recording) => {
    const run = recording.finish();
    return replayed ? { ...run, changed_minds: regradings(replayed, run) } : run;
  });
  refuseMisspeltTools(suite, runs);
  return runs;
}

/** A run judges nothing, so a broken policy is left for a check to report. */
async function policyOf(suite: Suite): Promise<Policy | undefined> {
  const { openGate } = await import("../gate/open_gate.ts");
  return await openGate({ suite }).then(({ policy }) => policy, () => undefined);
}
