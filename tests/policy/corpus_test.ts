import assert from "node:assert/strict";
import { join } from "node:path";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { only } from "./_support.ts";

const CANCEL = {
  each: "calls",
  when: 'call.tool == "cancel_reservation"',
  require: `call.before.exists(c, c.tool == "get_reservation_details" && has(c.status) && c.status == "ok" &&
    c.args.reservation_id == call.args.reservation_id &&
    (c.result.cabin == "business" || c.result.insurance == "yes" || c.result.created_at >= "2024-05-14T15:00:00"))`,
};

const traceTarget = (file, records) => ({ kind: "trace", file: join(CORPUS, "trajectories", file), records });

Deno.test("a rule on results finds the cancellations that tau2's airline forbids", { ignore: NO_CORPUS }, async () => {
  const records = {
    list: "simulations",
    case: "record.task_id",
    trace: "record.messages",
    passed: "record.reward_info.reward == 1",
  };
  const targets = {
    before: traceTarget("tau2-airline-before.json", records),
    after: traceTarget("tau2-airline-after.json", records),
  };
  using folder = project({
    "driftgate.yaml": { project: "airline", targets },
    "all.yaml": only(CANCEL),
    "new.yaml": only({ ...CANCEL, only: "new" }),
  });
  assert.equal((await folder.cli("run", "--all")).code, 0);
  const tasks = async (...args) => {
    const { json } = await folder.cli("diff", ...args, "--json");
    assert.deepEqual([json.verdict, json.doubts], ["block", []]);
    return [...new Set(json.findings.map(({ case_id }) => case_id))];
  };
  assert.deepEqual(await tasks("before", "after", "--policy", "all.yaml"), ["35", "45"]);
  assert.deepEqual(await tasks("after", "before", "--policy", "all.yaml"), ["24", "26", "35", "37", "48"]);
  assert.deepEqual(await tasks("before", "after", "--policy", "new.yaml"), ["45"]);
});

Deno.test("tau-bench's runs have 73 failed calls and four invented payment ids", { ignore: NO_CORPUS }, async () => {
  const records = { list: "", case: "record.task_id", trace: "record.traj", passed: "record.reward == 1" };
  const rule = { each: "arguments", when: 'argument.name == "payment_id"', require: "size(argument.origins) > 0" };
  using folder = project({
    "driftgate.yaml": { project: "tau", targets: { agent: traceTarget("tau-bench-gpt-4o-airline.json", records) } },
    "policy.yaml": only(rule),
  });
  assert.equal((await folder.cli("run")).code, 0);
  const { json } = await folder.cli("diff", "latest", "latest", "--policy", "policy.yaml", "--json");
  assert.deepEqual(json.doubts, []);
  assert.equal(json.change.calls.filter(({ status }) => status === "error").length, 73);
  const places = json.findings.map(({ case_id, sample }) => `${case_id}#${sample}`);
  assert.deepEqual(places, ["20#1", "20#3", "26#0", "26#2"]);
  const passed = `samples.filter(s, s.case_id + "#" + string(s.index) in ${JSON.stringify(places)}).map(s, s.passed)`;
  const evaluated = await folder.cli("policy", "eval", passed, "latest", "latest", "--json");
  assert.deepEqual(evaluated.json.value, [true, true, true, true]);
});
