// How often the default gate blocks a noisy suite, by seeded simulation: deno run -A bench/calibration.ts [TRIALS]
import type { Outcome } from "../base/model/outcome.ts";
import type { Run, RunCase } from "../base/model/run.ts";
import { table } from "../base/model/text.ts";
import { compareRuns } from "../change/compare_runs.ts";
import { wantedSamples } from "../change/wanted_samples.ts";
import { openGate } from "../gate/open_gate.ts";

const CASES = 200;
const FLAKY = 40;
const SLICES = 5;
const CONFIRM = 10;

/** What the candidate does to each case's chance of passing. Cases from `FLAKY` on are steady. */
export interface Scenario {
  name: string;
  harm(chance: number, index: number): number;
  goal(result: Calibration): boolean;
}

export interface Calibration {
  /** The share of trials that the gate blocked. */
  blocked: number;
  /** The share in which some case always passed in the baseline and failed in the candidate. */
  flipped: number;
  /** Calls made, as a multiple of those that the check makes without confirming. */
  calls: number;
}

export const SCENARIOS: Scenario[] = [
  { name: "Nothing changed", harm: (chance) => chance, goal: ({ blocked, calls }) => blocked <= 0.015 && calls <= 1.2 },
  {
    name: "One steady case breaks",
    harm: (chance, i) => i === FLAKY ? 0 : chance,
    goal: ({ blocked }) => blocked >= 0.99,
  },
  {
    name: "One steady case falls to 20%",
    harm: (chance, i) => i === FLAKY ? 0.2 : chance,
    goal: ({ blocked }) => blocked >= 0.7,
  },
  {
    name: "A slice of 40 falls to 60%",
    harm: (chance, i) => i % SLICES === 0 ? 0.6 : chance,
    goal: ({ blocked }) => blocked >= 0.95,
  },
];

/** With `storedRepeats`, the baseline was recorded with that many repeats and cannot be sampled again. */
export async function calibrate(scenario: Scenario, trials: number, storedRepeats?: number): Promise<Calibration> {
  const gate = await openGate({ policy: "builtin:default" });
  const random = seeded(1);
  const sums = { blocked: 0, flipped: 0, calls: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const chances = Array.from({ length: CASES }, (_, i) => i < FLAKY ? 0.3 + 0.6 * random() : 1);
    const baseline = simulate(chances, storedRepeats ?? 1, random);
    const candidate = simulate(chances.map(scenario.harm), 1, random);
    const limits = { perCase: CONFIRM, liveBaseline: !storedRepeats };
    for (let round; (round = wantedSamples(baseline.run, candidate.run, limits)).length > 0;) {
      for (const { side, case_id, repeat } of round) ({ baseline, candidate })[side].sample(case_id, repeat);
    }
    const change = compareRuns(baseline.run, candidate.run);
    if (gate.judgeSaved(change).decision.verdict === "block") sums.blocked++;
    if (change.cases.some((one) => one.baseline!.pass_rate === 1 && one.candidate!.pass_rate! < 1)) sums.flipped++;
    const live = storedRepeats ? [candidate] : [baseline, candidate];
    for (const { run } of live) sums.calls += run.outcomes.length / (CASES * live.length);
  }
  return { blocked: sums.blocked / trials, flipped: sums.flipped / trials, calls: sums.calls / trials };
}

function simulate(
  chances: number[],
  repeats: number,
  random: () => number,
): { run: Run; sample(id: string, repeat: number): Outcome } {
  const cases = chances.map((_, i): RunCase => ({
    id: String(i),
    digest: String(i),
    metadata: { locale: i % SLICES },
    assertions: [{ id: "correct", label: "correct" }],
    samples: repeats,
  }));
  const outcomes: Outcome[] = [];
  const sample = (case_id: string, repeat: number): Outcome => {
    const passed = random() < chances[Number(case_id)];
    const confirming = repeat >= repeats || undefined;
    outcomes.push({
      case_id,
      repeat,
      confirming,
      passed,
      failed: passed ? [] : ["correct"],
      models: [],
      providers: [],
    });
    return outcomes.at(-1)!;
  };
  for (const { id } of cases) for (let repeat = 0; repeat < repeats; repeat++) sample(id, repeat);
  const header = {
    id: "simulated",
    project: "calibration",
    created_at: new Date(0).toISOString(),
    target: { label: "agent", kind: "agent", settings: {} },
    repeats,
    dataset_digest: "simulated",
    ignore_args: [],
    provenance: { driftgate: "simulated" },
  };
  return {
    run: { header, cases, outcomes, finished: true },
    sample,
  };
}

/** A 64-bit linear congruential generator with Knuth's constants, of which only the high bits are used. */
function seeded(seed: number): () => number {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
}

if (import.meta.main) {
  const trials = Number(Deno.args[0] ?? 5000);
  const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
  const rows = [["baseline", "scenario", "blocked", "calls", "any flip", "goal"]];
  for (const storedRepeats of [undefined, 5, 1]) {
    for (const scenario of SCENARIOS) {
      const result = await calibrate(scenario, trials, storedRepeats);
      const goal = storedRepeats ? "" : scenario.goal(result) ? "met" : "MISSED";
      if (goal === "MISSED") Deno.exitCode = 1;
      const baseline = storedRepeats ? `stored ×${storedRepeats}` : "live";
      rows.push([
        baseline,
        scenario.name,
        percent(result.blocked),
        `${result.calls.toFixed(2)}×`,
        percent(result.flipped),
        goal,
      ]);
    }
  }
  console.log(table(rows));
}
