// Measures `policy suggest` on tau-bench's 200 recorded airline runs. docs/policy-cookbook.md has the last results.
//
//   deno run -A bench/suggest.ts tau-bench-gpt-4o-airline.json
import { table } from "../base/model/text.ts";
import { measureSuggest } from "./support/seeded_faults.ts";

if (Deno.args.length !== 1) throw new Error("Name tau-bench's file of recorded airline runs");
const share = ({ flagged, total }: { flagged: number; total: number }) =>
  `${flagged} of ${total} (${(100 * flagged / total).toFixed(1)}%)`;

for (const declaresEffects of [true, false]) {
  const { rules, clean, faults, allFaults } = await measureSuggest(Deno.args[0], declaresEffects);
  console.log(`\nThe suite declares ${declaresEffects ? "each tool's effect" : "no tools"}: ${rules} rules`);
  console.log(table([
    ["  Passing runs flagged", share(clean), "goal: at most 10%"],
    ...Object.entries(faults).map(([name, tally]) => [`    ${name}`, share(tally), ""]),
    ["  Seeded faults caught", share(allFaults), "goal: at least 80%"],
  ]));
}
