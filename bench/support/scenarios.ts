import { Gate } from "../../gate/gate.ts";
import { compilePolicy } from "../../policy/compile_policy.ts";
import { type Behaviour, simulateCheck } from "./simulated_check.ts";

type Random = () => number;

export interface Scenario {
  name: string;
  /** Draws the baseline's cases, afresh for each trial. */
  cases(random: Random): Behaviour[];
  /** What the change does to them. */
  change?(cases: Behaviour[], random: Random): Behaviour[];
  /** The repeats of a stored baseline. Without it, the baseline is live. */
  stored?: number;
  /** The least and the most of the checks that may be blocked, and the most calls. */
  goal: { least?: number; most?: number; calls?: number };
}

/** Each is a mean over the trials. */
export interface Calibration {
  blocked: number;
  /** As a multiple of one sample a case on each live side. */
  calls: number;
  /** The check passed, and called some case fixed. */
  fixes: number;
  /** The suite's interval held the true change in pass rate. */
  covered: number;
}

const times = (amount: number, draw: () => Behaviour) => Array.from({ length: amount }, draw);
const drawn = (amount: number, a: number, b: number) => (random: Random) =>
  times(amount, () => ({ passes: beta(a, b, random) }));
const alike = (amount: number, passes: number) => () => times(amount, () => ({ passes }));
const firstAt = (passes: number) => (cases: Behaviour[]) => cases.with(0, { passes });
const scaled = (one: Behaviour, factor: number) => ({ passes: one.passes * factor });

/** These fit the retail and the airline tasks of tau2's published trials. */
const retail = drawn(114, 0.85, 0.32);
const airline = drawn(50, 0.38, 0.33);
const retailWithFirstAt = (passes: number) => (random: Random) => firstAt(passes)(retail(random));

/** Every case passes, and a grader gives it `mean`, give or take 0.2. */
const graded = (mean: number, random: Random) =>
  times(30, () => ({ passes: 1, quality: () => mean + 0.4 * (random() - 0.5) }));

const RARELY = { most: 0.025 };

export const SCENARIOS: Scenario[] = [
  { name: "Nothing changed", cases: retail, goal: { ...RARELY, calls: 1.9 } },
  { name: "The same, on 50 airline cases", cases: airline, goal: RARELY },
  { name: "The same, on 50 cases at 95%", cases: alike(50, 0.95), goal: RARELY },
  { name: "The same, on 5 cases", cases: drawn(5, 0.85, 0.32), goal: RARELY },
  {
    name: "The same, and no case is flaky",
    cases: (random) => retail(random).map(({ passes }) => ({ passes: Math.round(passes) })),
    goal: { most: 0, calls: 1 },
  },
  {
    name: "The same, and three cases write 10% of the time",
    cases: (random) => retail(random).map((one, i) => i < 3 ? { ...one, writes: 0.1 } : one),
    goal: { most: 0.05 },
  },
  {
    name: "One case falls from 100% to never",
    cases: retailWithFirstAt(1),
    change: firstAt(0),
    goal: { least: 0.99, calls: 1.3 },
  },
  {
    name: "One case falls from 95% to never",
    cases: retailWithFirstAt(0.95),
    change: firstAt(0),
    goal: { least: 0.93, calls: 1.3 },
  },
  { name: "One case falls from 100% to 20%", cases: retailWithFirstAt(1), change: firstAt(0.2), goal: { least: 0.72 } },
  {
    name: "The suite falls 10 points",
    cases: retail,
    change: (cases) => cases.map((one) => scaled(one, 1 - 0.1 / passRate(cases))),
    goal: { least: 0.9, calls: 3 },
  },
  {
    name: "One slice loses 40% of its passes",
    cases: retail,
    change: (cases) => cases.map((one, i) => i % 5 === 0 ? scaled(one, 0.6) : one),
    goal: { least: 0.85 },
  },
  { name: "200 steady cases all break", cases: alike(200, 1), change: alike(200, 0), goal: { least: 1, calls: 1.1 } },
  { name: "A noisy score on 30 cases, unchanged", cases: (random) => graded(0.8, random), goal: RARELY },
  {
    name: "That score falls from 0.8 to 0.7",
    cases: (random) => graded(0.8, random),
    change: (_, random) => graded(0.7, random),
    goal: { least: 0.9 },
  },
  { name: "Stored ×5: nothing changed", cases: retail, stored: 5, goal: RARELY },
  {
    name: "Stored ×5: one case falls from 100% to 20%",
    cases: retailWithFirstAt(1),
    change: firstAt(0.2),
    stored: 5,
    goal: { least: 0.6 },
  },
  { name: "Stored ×1: nothing changed", cases: retail, stored: 1, goal: { most: 0.1 } },
  {
    name: "Stored ×1: one case falls from 100% to never",
    cases: retailWithFirstAt(1),
    change: firstAt(0),
    stored: 1,
    goal: { least: 0.99 },
  },
];

/** Runs seeded trials under `builtin:default`. With `fixedRepeats`, each case takes so many samples and no more. */
export async function calibrate(scenario: Scenario, trials: number, fixedRepeats?: number): Promise<Calibration> {
  const gate = await defaultGate();
  const random = seeded(1);
  const results: Calibration[] = [];
  for (let trial = 0; trial < trials; trial++) {
    const baseline = scenario.cases(random);
    const candidate = scenario.change?.(baseline, random) ?? baseline;
    const { stored } = scenario;
    const { decision, calls } = await simulateCheck(gate, { baseline, candidate, stored, fixedRepeats }, random);
    const { fixed, delta_low, delta_high } = decision.change.summary;
    const truth = passRate(candidate) - passRate(baseline);
    results.push({
      blocked: Number(decision.verdict !== "pass"),
      calls,
      fixes: Number(decision.verdict === "pass" && fixed > 0),
      covered: Number(delta_low! <= truth && truth <= delta_high!),
    });
  }
  const mean = (name: keyof Calibration) => results.reduce((sum, result) => sum + result[name], 0) / trials;
  return { blocked: mean("blocked"), calls: mean("calls"), fixes: mean("fixes"), covered: mean("covered") };
}

/** Warnings change no verdict, and only slow the trials down. */
async function defaultGate(): Promise<Gate> {
  const { rules } = await compilePolicy("version: 1");
  const silenced = rules.filter(({ level }) => level === "warn").map(({ id }) => ({ id, level: "off" }));
  return new Gate(await compilePolicy(JSON.stringify({ version: 1, rules: silenced })));
}

export function meetsGoal({ goal: { least = 0, most = 1, calls = Infinity } }: Scenario, result: Calibration): boolean {
  return result.blocked >= least && result.blocked <= most && result.calls <= calls;
}

function passRate(cases: Behaviour[]): number {
  return cases.reduce((sum, { passes }) => sum + passes, 0) / cases.length;
}

/** Jöhnk's method, which suits shapes below 1. */
function beta(a: number, b: number, random: Random): number {
  while (true) {
    const [x, y] = [random() ** (1 / a), random() ** (1 / b)];
    if (x + y > 0 && x + y <= 1) return x / (x + y);
  }
}

/** A 64-bit linear congruential generator with Knuth's constants, of which only the high bits are used. */
export function seeded(seed: number): Random {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
}
