import { command } from "../base/cli/command.ts";
import { inCi } from "../base/host/environment.ts";
import { publicName } from "../base/model/public_name.ts";
import { count, table } from "../base/model/text.ts";
import { openSuite } from "../workflow/open_suite.ts";
import { type Plan, planSuite } from "../workflow/plan_suite.ts";
import { SUITE_FLAGS } from "./_flags.ts";
import { CONFIRM_FLAG, RUN_FLAGS } from "./_run_flags.ts";

const SHOWN_EXPANSIONS = 10;

export default command({
  details: "Also finds variables that a prompt uses and a case lacks. It needs no key.",
  flags: {
    ...SUITE_FLAGS,
    target: { type: "list", short: "t", value: "TARGET", help: "Only this target (default: all)" },
    repeat: RUN_FLAGS.repeat,
    confirm: CONFIRM_FLAG,
    filter: RUN_FLAGS.filter,
    shard: RUN_FLAGS.shard,
  },
  async run({ flags, warn }) {
    const suite = await openSuite({ ...flags, dry: true });
    const plan = await planSuite(suite, { ...flags, targets: flags.target });
    plan.warnings.forEach(warn);
    const nameOf = (id: string) => inCi() ? publicName(suite.cases.find((one) => one.id === id)!) : id;
    return { json: plan, text: () => describe(plan, nameOf) };
  },
});

function describe(
  plan: Plan,
  nameOf: (id: string) => string,
): string {
  const { cases, targets, repeats, calls, grader_calls, simulator_calls, most, by_target, expansions, slice_hints } =
    plan;
  const product = [count(targets, "target"), count(cases, "case"), count(repeats, "repeat")].join(" × ");
  const isFull = calls === targets * cases * repeats;
  const rows = by_target.map((row) => [row.label, row.kind, row.model ?? "-", row.cases, row.calls, row.grader_calls]);
  const lists = expansions.slice(0, SHOWN_EXPANSIONS).map(({ case_id, variables }) =>
    `  ${nameOf(case_id)}: ${Object.entries(variables).map(([name, size]) => `${size} ${name}`).join(" × ")}`
  );
  if (expansions.length > SHOWN_EXPANSIONS) lists.push(`  and ${expansions.length - SHOWN_EXPANSIONS} more`);
  return [
    `${product}${isFull ? " = " : ", with the cases, samples, turns and steps that each target has: "}${
      count(calls, "call")
    }, ` +
    `and ${count(grader_calls, "grader call")}`,
    table([["TARGET", "KIND", "MODEL", "CASES", "CALLS", "GRADER CALLS"], ...rows]),
    ...simulator_calls > 0
      ? [
        `Simulated users take ${count(simulator_calls, "simulator call")} on top. ` +
        "Each conversation is counted up to its max_turns, and may end sooner.",
      ]
      : [],
    ...most.calls > calls
      ? [
        "A check takes no more than that where its two sides agree. Where they do not, it samples further, up to " +
        `${count(most.calls, "call")}${
          simulator_calls > 0 ? `, ${count(most.simulator_calls, "simulator call")}` : ""
        } ` +
        `and ${count(most.grader_calls, "grader call")} in all. ` +
        "Cap that with --max-calls, or turn it off with --confirm 0.",
      ]
      : [],
    ...lists.length > 0 ? [`List variables multiply these cases:\n${lists.join("\n")}`] : [],
    ...slice_hints.length > 0
      ? [`To see results for each group of cases, add "slices: [${slice_hints.join(", ")}]".`]
      : [],
  ].join("\n\n");
}
