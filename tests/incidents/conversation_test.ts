import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { findPrivate, masked } from "../../base/secrets/mask.ts";
import { addCase } from "../../incidents/add_case.ts";
import { recordedStubs } from "../../incidents/recorded_stubs.ts";
import { loadSuite } from "../../mod.ts";
import { compileWhen } from "../../suite/stubs/stubs.ts";
import { readTraces } from "../../traces/read_traces.ts";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";

const user = (content) => ({ role: "user", content });
const answer = (content) => ({ role: "assistant", content });
const call = (name, args, content, id = crypto.randomUUID()) => [
  { role: "assistant", tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }] },
  { role: "tool", tool_call_id: id, content },
];
const forbid = (name) => ({ type: "tool_not_called", name });
const prompt = (tools) => ({ kind: "prompt", text: "Help.", provider: { type: "mock" }, tools });

const CHAT = [
  user("Hi"),
  user("I am ann@corp.test"),
  ...call("find", { email: "ann@corp.test", request: "r-81" }, { "bob@corp.test": "A17", api_key: "hunter2-99" }),
  answer("I guarantee it."),
  user("Refund it"),
  ...call("refund", { order: "A17" }, "Error: timed out"),
  ...call("refund", { order: "A17" }, "paid"),
  answer("Refunded."),
  user("Thanks"),
  answer("Bye"),
  user("###STOP###"),
];

async function added(options, target = prompt(["find", "refund"]), chat = CHAT) {
  using folder = project({ "chat.json": chat, "driftgate.yaml": { targets: { target } } });
  const config = folder.path("driftgate.yaml");
  const result = await addCase({ from: [folder.path("chat.json")], config, ...options });
  assert.equal(result.in_suite, true);
  return result;
}

Deno.test("a conversation becomes its turns until the fault, with masked stubs", async () => {
  const { case: { turns, stubs }, warnings } = await added({ assertions: [forbid("refund")] });
  assert.deepEqual([turns, warnings], [[{ input: "Hi\n\nI am person1@example.com" }, { input: "Refund it" }], []]);
  const when = 'args.order == "A17"';
  assert.deepEqual(stubs, {
    find: [{
      when: 'args.email == "person1@example.com"',
      result: { "person2@example.com": "A17", api_key: "MASKED_SECRET_1" },
    }],
    refund: [{ when, times: 1, error: "Error: timed out" }, { when, result: "paid" }],
  });
});

Deno.test("a ban on a text holds in every turn, and --turn holds any assertion to one", async () => {
  const [ban, need] = [{ type: "not_contains", value: "guarantee" }, { type: "contains", value: "sorry" }];
  const placed = ({ case: { turns, assertions } }) => [turns?.map((turn) => turn.assertions), assertions];
  const both = await added({ assertions: [ban, need] });
  assert.deepEqual(placed(both), [[[ban], [ban], [ban]], [need]]);
  assert.match(both.checks[0].message, /^in turn 1, /);
  assert.deepEqual(placed(await added({ assertions: [ban] })), [undefined, [ban]]);
  assert.deepEqual(placed(await added({ assertions: [need], turn: 2 })), [[undefined, [need]], undefined]);
  await assert.rejects(added({ assertions: [forbid("refund")], turn: 3 }), /the incident passes it/);
  await assert.rejects(added({ assertions: [need], turn: 4 }), /has 3 turns/);
  const long = Array.from({ length: 201 }, () => [user("Hi"), answer("Hello")]).flat();
  await assert.rejects(added({ assertions: [need] }, undefined, long), /201 turns, and the limit is 200/);
});

Deno.test("a tool gets a stub only where the suite can use it, and a warning names the others", async () => {
  const assertions = [forbid("refund")];
  const stubbed = async (target, more) => {
    const { case: { stubs = {} }, warnings } = await added({ assertions, ...more }, target);
    return [Object.keys(stubs), warnings.join()];
  };
  const agent = { kind: "agent", command: ["cat"] };
  assert.match((await stubbed(agent)).join(), /^,The case has no stub for find, refund: .*will really fire/);
  assert.match((await stubbed(prompt(["refund"]))).join(), /^refund,The case has no stub for find: no target declares/);
  assert.deepEqual(await stubbed({ ...agent, mcp: { command: ["cat"] } }), [["find", "refund"], ""]);
  assert.deepEqual(await stubbed(undefined, { stubs: false }), [[], ""]);
  const required = { assertions: [{ type: "tool_called", name: "verify" }] };
  assert.match((await stubbed(prompt(["find", "refund", "verify"]), required))[1], /no stub for verify: .*no result/);
});

Deno.test("each kind of dataset takes turns and stubs", async () => {
  for (const name of ["a.yaml", "a.json", "a.jsonl", "a.csv"]) {
    using folder = project({ "chat.json": CHAT });
    const assertions = [forbid("refund"), { type: "not_contains", value: "guarantee" }];
    const [from, to] = [[folder.path("chat.json")], folder.path(name)];
    folder.write({ "driftgate.yaml": { targets: { target: prompt(["find", "refund"]) }, cases: [{ file: name }] } });
    const config = folder.path("driftgate.yaml");
    const { case: written } = await addCase({ from, to, config, assertions });
    await addCase({ from, to, config, assertions, id: "again", turn: 2 });
    const { cases } = await loadSuite(config);
    const read = cases.map((
      { stubs, conversation, assertions },
    ) => [stubs, conversation.turns.length, assertions.length]);
    assert.deepEqual(read, [[written.stubs, 2, 3], [written.stubs, 2, 2]], name);
  }
});

Deno.test("what a simulated user said in a run becomes a script", async () => {
  const responses = [{ when: "size(messages) > 2", output: "I insist" }, { output: "Hello" }];
  using folder = project({
    "driftgate.yaml": {
      simulator: { type: "mock", responses },
      targets: { echo: prompt() },
      cases: [{ id: "pushy", user: { persona: "Insist.", max_turns: 2 } }],
    },
  });
  await folder.cli("run");
  const { json } = await folder.cli("cases", "add", "--from", "latest", "--forbid-text", "insist", "--json");
  assert.deepEqual([json.case.turns.map(({ input }) => input), json.case.user], [["Hello", "I insist"], undefined]);
});

/** Makes the recorded calls again, and checks that each gets the result that it had. */
async function replay(steps, stubs) {
  const used = new Map();
  for (const { name, input = {}, output, status = "ok" } of steps.filter(({ type }) => type === "tool")) {
    let stub;
    for (const entry of stubs[name].filter((entry) => (used.get(entry) ?? 0) < (entry.times ?? Infinity))) {
      if (!entry.when || (await compileWhen(entry.when))(input)) stub ??= entry;
    }
    used.set(stub, (used.get(stub) ?? 0) + 1);
    if (status === "ok") assert.deepEqual(stub.result, output);
    else assert.ok(stub.error);
  }
}

Deno.test("whatever was called, the stubs give each call its recorded result", async () => {
  const word = fc.constantFrom("A17", 'a"\\b', "é😀", 7, "7", -1, "two words", true);
  const input = fc.dictionary(fc.constantFrom("id", "namespace", "in", "a-b", "size"), word, { maxKeys: 2 });
  const step = fc.oneof(
    fc.record({ type: fc.constant("user"), input: word.map(String) }),
    fc.record({ type: fc.constant("tool"), name: fc.constantFrom("find", "pay"), input, output: word }),
  );
  const steps = fc.array(step, { maxLength: 14, size: "max" });
  await fc.assert(fc.asyncProperty(steps, (steps) => replay(steps, recordedStubs(steps))), { seed: 1, numRuns: 150 });
});

Deno.test("a result that was a mapping is one again, where its text stays the same", () => {
  const resultOf = (output) => recordedStubs([{ type: "tool", name: "find", output }]).find[0].result;
  assert.deepEqual(resultOf('{"total":40}'), { total: 40 });
  for (const text of ['{"total": 40}', '{"total":4.10}', "40", "[1]"]) assert.equal(resultOf(text), text);
});

Deno.test("real recordings become cases that load, and whose stubs replay", { ignore: NO_CORPUS }, async () => {
  const files = [
    ...["tau2-airline-before", "tau2-telecom-user-tools", "tau-bench-gpt-4o-airline", "anthropic-messages"]
      .map((name) => `trajectories/${name}.json`),
    ...["logs/adk-events.json", "logs/codex-rollout.jsonl", "logs/inspect-log.json", "otel/jaeger-helm.json"],
  ];
  for (const file of files.map((name) => join(CORPUS, name))) {
    const { traces } = await readTraces([file]);
    for (const { steps } of traces.slice(0, 20)) await replay(steps, recordedStubs(steps));
    const { id, steps } = traces[0];
    const tools = [...new Set(steps.flatMap(({ type, name }) => type === "tool" ? name : []))];
    const options = { from: [file], pick: id, assertions: [forbid(tools.at(-1))] };
    const { case: { stubs, turns }, warnings } = await added(options, prompt(tools));
    assert.deepEqual([Object.keys(stubs), warnings], [tools, []], file);
    assert.doesNotMatch(JSON.stringify(turns ?? []), /###STOP###/);
  }
});

Deno.test("in a promptfoo config whose tests are turns, the case starts a conversation of its own", async () => {
  const config = {
    prompts: ["{{ _conversation | length }} {{q}}"],
    providers: ["echo"],
    tests: [{ vars: { q: "a" } }],
  };
  using folder = project({ "promptfooconfig.yaml": config, "bad.json": { input: "Refund it", output: "No" } });
  const [from, assertions] = [[folder.path("bad.json")], [{ type: "contains", value: "sorry" }]];
  assert.equal((await addCase({ from, assertions, config: folder.path("promptfooconfig.yaml") })).in_suite, true);
});

Deno.test("a result that is JSON text still parses once it is masked", async () => {
  const mask = async (text) => masked(text, await findPrivate(text));
  const result = '{"card": 4111111111111111, "next_token": null, "note": "{\\"password\\": 98761234}"}';
  assert.deepEqual(JSON.parse(await mask(result)), {
    card: "XXXX-XXXX-XXXX-0001",
    next_token: null,
    note: '{"password":"MASKED_SECRET_1"}',
  });
  const plain = '{"total": 4.10}';
  assert.deepEqual(await mask([plain, "ann@corp.test"]), [plain, "person1@example.com"]);
});
