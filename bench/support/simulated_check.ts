// A check of simulated agents. The gate and the sampling loop are the real ones, and only the answers are made up.
import type { Outcome } from "../../base/model/outcome.ts";
import type { RunHeader } from "../../base/model/run.ts";
import { sampleFurther } from "../../engine/further_sampling.ts";
import type { RunJob } from "../../engine/run_spec.ts";
import type { Gate } from "../../gate/gate.ts";
import type { Decision } from "../../policy/types.ts";

import type { StoredRun } from "../../store/run_lines.ts";

/** How an agent behaves on one case. */
export interface Behaviour {
  /** The chance that a sample passes. */
  passes: number;
  /** The chance that it calls a write tool. */
  writes?: number;
  /** Draws its score for the metric `quality`. */
  quality?(): number;
}

export interface Trial {
  baseline: Behaviour[];
  candidate: Behaviour[];
  /** The baseline was stored with so many repeats, and cannot be sampled again. */
  stored?: number;
  /** Both sides take so many samples a case, and no further ones. */
  fixedRepeats?: number;
}

const SLICES = 5;

export async function simulateCheck(
  gate: Gate,
  { baseline, candidate, stored, fixedRepeats }: Trial,
  random: () => number,
): Promise<{ decision: Decision; calls: number }> {
  const resampled = fixedRepeats ? undefined : stored ? "candidate" : "both";
  const before = simulateRun(baseline, stored ?? fixedRepeats ?? 1, random);
  const after = simulateRun(candidate, fixedRepeats ?? 1, random, resampled);
  // A job is taken as it is made, so the session has nothing left to do.
  const session = { takeFurther: () => Promise.resolve() };
  await sampleFurther(session, { baseline: before, candidate: after }, gate.wantedSamples(before.run, after.run));
  const { decision } = await gate.judgeRuns(before, after.run);
  const live = stored ? [after] : [before, after];
  const samples = live.reduce((sum, { run }) => sum + run.outcomes.length, 0);
  return { decision, calls: samples / (live.length * candidate.length) };
}

function simulateRun(
  behaviours: Behaviour[],
  repeats: number,
  random: () => number,
  resampled?: RunHeader["resampled"],
): { run: StoredRun; furtherJob(caseId: string, repeat: number): RunJob } {
  const cases = behaviours.map(({ quality }, i) => ({
    id: String(i).padStart(4, "0"),
    digest: "simulated",
    metadata: { locale: i % SLICES },
    assertions: [{ id: "correct", label: "correct" }],
    metrics: quality && [{ id: "correct", name: "quality" }],
    samples: repeats,
  }));
  const outcomes: Outcome[] = [];
  function sample(case_id: string, repeat: number): void {
    const { passes, writes, quality } = behaviours[Number(case_id)];
    const passed = random() < passes;
    outcomes.push({
      case_id,
      repeat,
      confirming: repeat >= repeats || undefined,
      passed,
      failed: passed ? [] : ["correct"],
      scores: quality && { correct: quality() },
      calls: writes && random() < writes ? [{ tool: "refund" }] : [],
      models: [],
      providers: [],
    });
  }
  for (const { id } of cases) for (let repeat = 0; repeat < repeats; repeat++) sample(id, repeat);
  const header: RunHeader = {
    id: resampled ?? "simulated",
    project: "calibration",
    created_at: new Date(0).toISOString(),
    target: { label: "agent", kind: "agent", settings: {}, tools: [{ name: "refund", effect: "write" }] },
    repeats,
    resampled,
    dataset_digest: "simulated",
    ignore_args: [],
    provenance: { driftgate: "simulated" },
  };
  return {
    run: { path: "", header, cases, outcomes, finished: true, evidence: () => ({ samples: [] }) },
    furtherJob(caseId, repeat): RunJob {
      sample(caseId, repeat);
      return { repeat } as RunJob;
    },
  };
}
