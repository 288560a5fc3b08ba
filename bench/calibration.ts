// How often the default gate blocks a noisy suite, and at what cost: deno run -A bench/calibration.ts [TRIALS] [PATTERN]
// With PATTERN, only the scenarios whose name matches it are measured.
import { calibrate, meetsGoal, SCENARIOS } from "./support/scenarios.ts";

const trials = Number(Deno.args[0] ?? 5000);
const pattern = new RegExp(Deno.args[1] ?? "");

/** Fixed repeats are there only to compare with, so they get fewer trials. */
const FIXED_TRIALS = Math.ceil(trials / 5);

const HEAD = ["blocked", "calls", "goal", "fixes", "covered", "1 repeat", "4 repeats"];

function print(name: string, cells: string[]): void {
  console.log(name.padEnd(50) + cells.map((cell) => cell.padStart(10)).join(""));
}

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

print("scenario", HEAD);
for (const scenario of SCENARIOS.filter(({ name }) => pattern.test(name))) {
  const result = await calibrate(scenario, trials);
  const isMet = meetsGoal(scenario, result);
  if (!isMet) Deno.exitCode = 1;
  const { blocked, calls, fixes, covered } = result;
  const cells = [percent(blocked), `${calls.toFixed(2)}×`, isMet ? "met" : "MISSED", percent(fixes), percent(covered)];
  for (const repeats of scenario.stored ? [] : [1, 4]) {
    cells.push(percent((await calibrate(scenario, FIXED_TRIALS, repeats)).blocked));
  }
  print(scenario.name, cells);
}
