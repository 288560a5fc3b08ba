import assert from "node:assert/strict";
import { join } from "node:path";
import { compileAssertion } from "../../assertions/compile.ts";
import { openTraceTarget } from "../../runners/targets/trace.ts";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { asOtlp, chat, span, tool } from "../support/spans.ts";

const open = (dir, target) =>
  openTraceTarget({ kind: "trace", label: "t", format: "auto", response: {}, ...target }, { dir });
const answer = async (runner, id, more = {}) => await runner.answer({ id, variables: {}, assertions: [], ...more }, 0);
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const STEPS = [{ type: "tool", name: "find", input: { q: 1 } }, { type: "final", output: "Done" }];
const MESSAGES = [{ role: "assistant", tool_calls: [{ function: { name: "find", arguments: '{"q":1}' } }] }, {
  role: "assistant",
  content: "Done",
}];

Deno.test("a file for each case may be in any format", async () => {
  const files = {
    reply: { output: "Done", trace: STEPS },
    steps: lines(...STEPS),
    list: STEPS,
    messages: MESSAGES,
    mixed: { output: "Done", trace: MESSAGES },
    logged: { output: "Done", messages: MESSAGES },
    otlp: asOtlp([span("a", null, [0, 1], tool("find", { q: 1 })), span("b", null, [2, 3], chat(["Done"]))]),
  };
  using folder = project(files);
  const runner = await open(folder.dir, { file: "{{ case.id }}" });
  for (const id in files) {
    const { output, trace } = await answer(runner, id);
    const tools = trace.filter((step) => step.type === "tool");
    assert.deepEqual([output, tools], ["Done", [{ ...STEPS[0], ...tools[0].turn && { turn: 1 } }]], id);
  }
});

Deno.test("response paths find the parts of a reply", async () => {
  using folder = project({ "fr/a.json": { result: { text: 0, steps: STEPS } } });
  const response = { output_path: "result.text", trace_path: "result.steps" };
  const runner = await open(folder.dir, { file: "{{variables.locale}}/{{case.id}}.json", format: "json", response });
  const { output, trace } = await answer(runner, "a", { variables: { locale: "fr" } });
  assert.deepEqual([output, trace], ["0", STEPS]);
  await assert.rejects(answer(runner, "a"), /no value for \{\{variables.locale\}\}/);
});

Deno.test("a case id cannot lead to another folder, and a missing file is an error of its sample", async () => {
  using folder = project({ "old/a.json": { output: "old" }, "new/group/a.json": { output: "new" } });
  const runner = await open(folder.dir, { file: "new/{{case.id}}.json" });
  assert.equal((await answer(runner, "group/a")).output, "new");
  for (const id of ["../old/a", "group/../../old/a", "..\\old\\a", folder.path("old/a")]) {
    await assert.rejects(answer(runner, id), /leads out of the folder "new\/"/);
  }
  await assert.rejects(answer(runner, "b"), { name: "Error", message: /b.json: Cannot read trace: no such file/ });
});

Deno.test("an answer that was not recorded cannot pass a check of its text", async () => {
  using folder = project({ "a.json": [span("a", null, [0, 1], chat(undefined))] });
  const runner = await open(folder.dir, { file: "a.json" });
  const grade = async (spec) => answer(runner, "a", { assertions: [await compileAssertion(spec)] });
  const forbid = { type: "not_tool_called", name: "pay" };
  assert.equal((await grade(forbid)).trace.length, 2);
  await assert.rejects(grade({ type: "not_contains", value: "x" }), /the answer was not recorded/);
  await assert.rejects(grade({ type: "cel", value: "!output.contains('x')" }), /the answer was not recorded/);
});

Deno.test("records with one case are its repeats, and a bad setting says what it gave", async () => {
  const record = (task, reward) => ({ task, reward, messages: MESSAGES });
  using folder = project({ "r.jsonl": lines(record(7, 1), record("constructor", 0.5), record(7, 0)) });
  const records = (settings) => open(folder.dir, { file: "r.jsonl", records: { case: "record.task", ...settings } });
  const runner = await records({ where: "record.reward != 0.5", passed: "record.reward" });
  assert.deepEqual(runner.recorded, { cases: new Map([["7", { id: "7", samples: 2 }]]), has_outcome: true });
  assert.deepEqual([0, 1].map((repeat) => runner.answer({ id: "7" }, repeat).passed), [true, false]);
  await assert.rejects(answer(runner, "8"), /no record is of case "8"/);
  for (
    const [settings, message] of [
      [{ passed: "record.reward" }, /"passed" gives 0.5 for record 2/],
      [{ passed: "'false'" }, /"passed" gives "false"/],
      [{ where: "record.reward > 1" }, /selects none of 3 records/],
      [{ where: "record.reward" }, /"where" gives 1/],
      [{ case: "record.tsak" }, /"case" fails on record 1/],
      [{ case: "record.messages" }, /not text or a number/],
      [{ trace: "record." }, /"trace" is not valid CEL/],
      [{ list: "runs" }, /no list at "runs"/],
    ]
  ) await assert.rejects(records(settings), { name: "InputError", message });
});

Deno.test("traces in many files are matched to cases by their attributes", async () => {
  const trace = (trace_id, name) =>
    [span("r", null, [0, 9], { "test.case": name }), span("a", "r", [1, 2], chat([name]))].map((each) => ({
      ...each,
      trace_id,
    }));
  const health = span("h", null, [0, 1], {}, { trace_id: "health" });
  using folder = project({
    "out/1.json": asOtlp([...trace("t1", "refund"), health], { "service.version": "2" }),
    "out/2.json": asOtlp(trace("t2", "other"), { "service.version": "1" }),
  });
  const records = {
    case: 'record.attributes["test.case"]',
    where: 'record.attributes["service.version"] == "2"',
    input: "record.input",
  };
  const runner = await open(folder.dir, { file: "out/*.json", records });
  assert.deepEqual([...runner.recorded.cases.values()], [{ id: "refund", input: "Hello", samples: 1 }]);
  assert.equal((await answer(runner, "refund")).output, "refund");
  await assert.rejects(answer(await open(folder.dir, { file: "out/*.json" }), "refund"), /holds 2 traces/);
});

Deno.test("tau2 and tau-bench results give their known passes and tool calls", { ignore: NO_CORPUS }, async () => {
  const tau2 = {
    list: "simulations",
    case: "record.task_id",
    trace: "record.messages",
    passed: "record.reward_info.reward == 1.0",
  };
  for (
    const [file, records, expected] of [
      ["tau2-airline-before.json", tau2, [20, 10, 148]],
      ["tau2-airline-after.json", tau2, [20, 13, 147]],
      ["tau2-airline-after.json", { ...tau2, trace: undefined }, [20, 13, 147]],
      ["tau2-airline-after.json", { case: "record.id", passed: "record.attributes.reward" }, [20, 13, 147]],
      ["tau-bench-gpt-4o-airline.json", {
        where: "record.trial == 0",
        case: "record.task_id",
        trace: "record.traj",
        passed: "record.reward",
      }, [50, 21, 282]],
    ]
  ) {
    const runner = await open(join(CORPUS, "trajectories"), { file, records });
    const replies = await Promise.all(runner.recorded.cases.keys().map((id) => answer(runner, id)));
    const calls = replies.flatMap(({ trace }) => trace).filter((step) => step.type === "tool");
    assert.deepEqual([replies.length, replies.filter(({ passed }) => passed).length, calls.length], expected);
  }
});
