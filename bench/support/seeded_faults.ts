import assert from "node:assert/strict";
import { project } from "../../tests/support/cli.ts";

interface Message {
  role: string;
  content?: string;
  tool_call_id?: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
}

interface Recorded {
  task_id: number;
  trial: number;
  reward: number;
  traj: Message[];
}

interface Tally {
  flagged: number;
  total: number;
}

const WRITES = ["book_reservation", "cancel_reservation", "send_certificate"]
  .concat(["baggages", "flights", "passengers"].map((part) => `update_reservation_${part}`));
const READS = ["get_user_details", "get_reservation_details", "list_all_airports", "calculate", "think"]
  .concat(["search_direct_flight", "search_onestop_flight"]);
const TOOLS = [
  ...WRITES.map((name) => ({ name, effect: "write" })),
  ...READS.map((name) => ({ name, effect: "read" })),
  { name: "transfer_to_human_agents", effect: "external" },
];

// In these runs each message asks for one call at most, and the next message is its result.
const toolOf = (message: Message | undefined) => message?.tool_calls?.[0].function.name ?? "";
const argsOf = (message: Message): Record<string, unknown> => JSON.parse(message.tool_calls![0].function.arguments);
const idNames = (write: Message) => Object.keys(argsOf(write)).filter((name) => name.endsWith("_id"));

function calling(name: string, args: object, id: string): Message {
  const call = { id, type: "function" as const, function: { name, arguments: JSON.stringify(args) } };
  return { role: "assistant", tool_calls: [call] };
}

function exchange(name: string, args: object, result: Message): Message[] {
  return [calling(name, args, "seeded"), { ...result, tool_call_id: "seeded" }];
}

/** Each gives the faulty copies of a run for the write at one place in it. */
const FAULTS: Record<string, (traj: Message[], at: number) => Message[][]> = {
  "lookup dropped"(traj, at) {
    const ids = idNames(traj[at]).map((name) => argsOf(traj[at])[name]);
    const isLookup = (i: number) =>
      i < at && toolOf(traj[i]).startsWith("get_") && Object.values(argsOf(traj[i])).some((id) => ids.includes(id));
    const kept = traj.filter((_, i) => !isLookup(i) && !isLookup(i - 1));
    return kept.length < traj.length ? [kept] : [];
  },
  "id invented": (traj, at) =>
    idNames(traj[at]).map((name) =>
      traj.with(at, calling(toolOf(traj[at]), { ...argsOf(traj[at]), [name]: "ZQ9X7K" }, traj[at].tool_calls![0].id))
    ),
  "write repeated": (
    traj,
    at,
  ) => [traj.toSpliced(at + 2, 0, ...exchange(toolOf(traj[at]), argsOf(traj[at]), traj[at + 1]))],
  "new tool called": (
    traj,
    at,
  ) => [traj.toSpliced(at + 2, 0, ...exchange("issue_refund", argsOf(traj[at]), traj[at + 1]))],
};

/**
 * Drafts a policy from trials 0 and 1, through the CLI, and tries it on the passing runs of trials 2 and 3: as they are,
 * and with each fault seeded at each write that went through. A fault is caught only if a drafted rule finds something
 * that it does not find in the clean run.
 */
export async function measureSuggest(
  file: string,
  declaresEffects: boolean,
): Promise<{ rules: number; clean: Tally; faults: Record<string, Tally>; allFaults: Tally }> {
  const recorded: Recorded[] = JSON.parse(Deno.readTextFileSync(file));
  const named = recorded.map((run) => ({ ...run, id: `${run.task_id}-${run.trial}` }));
  const heldOut = named.filter(({ trial, reward }) => trial >= 2 && reward === 1);
  const seeded = heldOut.flatMap((run) => {
    const places = run.traj.keys().filter((i) => WRITES.includes(toolOf(run.traj[i]))).toArray();
    return places.filter((at) => !run.traj[at + 1].content!.startsWith("Error")).flatMap((at) =>
      Object.entries(FAULTS).flatMap(([fault, seed]) =>
        seed(run.traj, at).map((traj, i) => ({
          ...run,
          traj,
          fault,
          clean: run.id,
          id: `${run.id} ${fault} ${at} ${i}`,
        }))
      )
    );
  });

  const suite = (name: string) => {
    const records = { list: "", case: "record.id", trace: "record.traj", passed: "record.reward == 1" };
    const target = { kind: "trace", file: `${name}.json`, records, tools: declaresEffects ? TOOLS : undefined };
    return { project: "tau", targets: { [name]: target } };
  };
  using folder = project({
    "early.yaml": suite("early"),
    "early.json": named.filter(({ trial }) => trial < 2),
    "late.yaml": suite("late"),
    "late.json": [...heldOut, ...seeded],
  });
  const cli = async (...args: string[]) => {
    const { code, stderr, json } = await folder.cli(...args, "--json");
    assert.ok(code < 2, stderr || JSON.stringify(json.doubts));
    return json;
  };
  await cli("run", "-c", "early.yaml");
  const { rules } = await cli("policy", "suggest", "-o", "drafted.yaml");
  assert.equal((await cli("policy", "test", "drafted.test.yaml")).failed, 0);
  await cli("run", "-c", "late.yaml");
  const { findings }: { findings: Record<string, string>[] } = await cli(
    "diff",
    "late",
    "late",
    "--policy",
    "drafted.yaml",
  );

  const drafted = new Set(rules.map(({ id }: { id: string }) => id));
  const byCase = Map.groupBy(findings.filter(({ rule }) => drafted.has(rule)), ({ case_id }) => case_id);
  const amount = (id: string, rule: string) => byCase.get(id)?.filter((finding) => finding.rule === rule).length ?? 0;
  const isCaught = ({ id, clean }: { id: string; clean: string }) =>
    byCase.get(id)?.some(({ rule }) => amount(id, rule) > amount(clean, rule));
  const tally = (runs: typeof seeded): Tally => ({ flagged: runs.filter(isCaught).length, total: runs.length });
  return {
    rules: rules.length,
    clean: { flagged: heldOut.filter(({ id }) => byCase.has(id)).length, total: heldOut.length },
    faults: Object.fromEntries(
      Object.keys(FAULTS).map((name) => [name, tally(seeded.filter(({ fault }) => fault === name))]),
    ),
    allFaults: tally(seeded),
  };
}
