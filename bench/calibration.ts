// How often the default gate blocks a noisy suite, and at what cost: deno run -A bench/calibration.ts [TRIALS] [WORD]
// With WORD, only the scenarios whose name holds it are measured.
import { table } from "../base/model/text.ts";
import { calibrate, type Calibration, meetsGoal, type Scenario, SCENARIOS } from "./support/scenarios.ts";

const [trials = "5000", word = ""] = Deno.args;

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
const describe = ({ blocked, calls }: Calibration) => [percent(blocked), `${calls.toFixed(2)}×`];

async function rowOf(scenario: Scenario): Promise<string[]> {
  const result = await calibrate(scenario, Number(trials));
  const met = meetsGoal(scenario, result);
  if (!met) Deno.exitCode = 1;
  const fixedRepeats: string[] = [];
  for (const repeats of scenario.stored ? [] : [1, 4]) {
    fixedRepeats.push(percent((await calibrate(scenario, Number(trials), repeats)).blocked));
  }
  const { fixes, covered } = result;
  return [
    scenario.name,
    ...describe(result),
    met ? "met" : "MISSED",
    percent(fixes),
    percent(covered),
    ...fixedRepeats,
  ];
}

const rows = [["scenario", "blocked", "calls", "goal", "a fix announced", "interval holds", "1 repeat", "4 repeats"]];
for (const scenario of SCENARIOS.filter(({ name }) => name.includes(word))) rows.push(await rowOf(scenario));
console.log(table(rows));
