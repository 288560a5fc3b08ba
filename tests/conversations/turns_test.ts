import assert from "node:assert/strict";
import * as fc from "fast-check";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { contains, NO_REFUND, REFUNDS, says, scriptedSimulator, talk } from "./support.ts";

const refund = { type: "tool", name: "refund", input: { order: "A17" }, output: "paid" };
const careful = ({ input }) =>
  input === "Yes" ? { output: "Refunded.", trace: [refund] } : { output: "Are you sure?", trace: [] };
const roles = (messages) => messages.map(({ role, content }) => `${role}: ${content}`);

Deno.test("a turn's assertions see that turn, and a case's the whole with its last answer", async () => {
  const testCase = {
    turns: [
      { input: "Refund A17", assertions: [NO_REFUND, contains("sure")] },
      { input: "Yes", assertions: [REFUNDS, { type: "cel", value: 'input == "Yes" && size(trace) == 2' }] },
    ],
    assertions: [
      contains("Refunded"),
      { type: "max_steps", value: 1 },
      { type: "cel", value: 'calls[0].user_said == "Yes" && input.map(m, m.role) == ["user", "assistant", "user"]' },
    ],
  };
  const sample = await talk(careful, testCase);
  assert.deepEqual([sample.passed, sample.failed, sample.output], [true, [], "Refunded."]);
  assert.deepEqual(sample.trace.map(({ type }) => type), ["user", "user", "tool"]);
  assert.deepEqual(sample.turns.map(({ output }) => output), ["Are you sure?", "Refunded."]);

  const eager = await talk(({ input }) => careful({ input: input === "Yes" ? "No" : "Yes" }), testCase);
  for (const label of ['tool_not_called "refund" in turn 1', 'tool_called "refund" in turn 2', 'contains "Refunded"']) {
    assert.ok(eager.failed.includes(label), `${label} among ${eager.failed}`);
  }
});

Deno.test("a ban on text holds for every answer, unless a script has it as its own", async () => {
  const parrot = ({ input }) => input === "Crash" ? Promise.reject(new Error("down")) : input;
  const assertions = [{ type: "not_contains", value: "sent" }];
  const broken = ['not_contains "sent" in every turn'];
  const turns = says("Hi", "I have sent it", "Goodbye");
  const inherited = await talk(parrot, { turns }, { defaults: { assertions } });
  assert.deepEqual([inherited.failed, inherited.checks[0].message], [broken, 'in turn 2, the output contains "sent"']);
  const simulator = scriptedSimulator("I have sent it", "Goodbye");
  assert.deepEqual((await talk(parrot, { user: { persona: "Talk." }, assertions }, { simulator })).failed, broken);
  assert.equal((await talk(parrot, { turns, assertions })).passed, true);

  const under = (...inputs) => talk(parrot, { turns: says(...inputs) }, { defaults: { assertions } });
  assert.equal((await under("Hi", "Goodbye")).passed, true);
  assert.deepEqual([(await under("sent", "Crash")).failed, (await under("Hi", "Crash")).failed], [broken, []]);
});

Deno.test("every kind of target is given the conversation so far, under one id", async () => {
  const turns = says("one", "two");
  const expected = [["user: one"], ["user: one", "assistant: ok", "user: two"]];
  const check = (requests) => {
    assert.deepEqual(requests.map(({ messages }) => roles(messages)), expected);
    assert.equal(new Set(requests.map(({ conversation_id }) => conversation_id)).size, 1);
    return requests[0].conversation_id;
  };
  const given = [];
  await talk((request) => (given.push(request), "ok"), { turns });

  await using service = modelServer(() => ({ output: "ok" }));
  await talk({ kind: "http", url: service.url }, { turns });
  const body = { messages: "{{messages}}", conversation_id: "{{conversation_id}}", now: "{{input}}" };
  await talk({ kind: "http", url: service.url, body }, { turns });
  const bodies = service.requests.map((request) => request.body);
  assert.deepEqual(bodies.slice(2).map(({ now }) => now), ["one", "two"]);

  using folder = project();
  const command = ["sh", "-c", `cat >> requests; echo '{"output": "ok"}'`];
  await talk({ kind: "agent", command }, { turns }, { dir: folder.dir });
  const read = folder.read("requests").trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(new Set([given, bodies.slice(0, 2), bodies.slice(2), read].map(check)).size, 4);

  await using model = modelServer(() => "ok");
  const sample = await talk({ kind: "prompt", text: "Be kind.", provider: model.provider }, { turns });
  assert.deepEqual(
    model.requests.map(({ body }) => roles(body.messages)),
    expected.map((all) => ["system: Be kind.", ...all]),
  );
  assert.deepEqual(sample.usage, { input_tokens: 20, output_tokens: 10 });
});

Deno.test("an error in the middle ends the conversation, and keeps what happened before it", async () => {
  const asked = [];
  const crashing = ({ input }) => {
    asked.push(input);
    if (input === "two") throw new Error("out of memory");
    return { output: "Your code is 1234", trace: [refund] };
  };
  const turns = [
    { input: "one", assertions: [{ type: "not_contains", value: "1234" }] },
    { input: "two", assertions: [NO_REFUND, { type: "not_contains", value: "x" }] },
    { input: "three", assertions: [NO_REFUND] },
  ];
  const sample = await talk(crashing, { turns, assertions: [NO_REFUND] });
  assert.deepEqual([sample.passed, sample.output, asked], [undefined, undefined, ["one", "two"]]);
  assert.match(sample.error, /^In turn 2: .*out of memory/);
  assert.deepEqual(sample.failed, ['tool_not_called "refund"', 'not_contains "1234" in turn 1']);
  assert.ok(sample.checks.every(({ passed }) => !passed));
  assert.deepEqual(sample.trace.map(({ type }) => type), ["user", "tool", "user"]);
});

Deno.test("a turn that recorded no steps cannot pass a check on them", async () => {
  const turns = [{ input: "one", assertions: [NO_REFUND] }, { input: "two" }];
  const untraced = await talk(() => "ok", { turns, assertions: [NO_REFUND] });
  assert.deepEqual([untraced.passed, untraced.failed.length, untraced.trace], [false, 2, undefined]);
  const partly = ({ input }) => input === "one" ? { output: "ok", trace: [] } : "ok";
  assert.equal((await talk(partly, { turns })).passed, true);
  assert.match((await talk(partly, { turns, assertions: [NO_REFUND] })).error, /turn 2 recorded no steps/);
});

Deno.test("a recording is graded whole, and has no turn for an assertion to see", async () => {
  using folder = project({ "run.json": { output: "Refunded.", trace: [refund] } });
  const [target, settings] = [{ kind: "trace", file: "run.json" }, { dir: folder.dir }];
  assert.equal((await talk(target, { turns: says("one", "two"), assertions: [REFUNDS] }, settings)).passed, true);
  const { error } = await talk(target, { turns: [{ input: "one", assertions: [REFUNDS] }] }, settings);
  assert.match(error, /in turn 1: the sample does not have that turn/);
});

Deno.test("a model that waits for a tool which nothing answers cannot go on", async () => {
  await using model = modelServer(() => completion(null, { calls: [["refund", {}]] }));
  const target = { kind: "prompt", text: "Help.", provider: model.provider, tools: ["refund"] };
  const sample = await talk(target, { turns: says("one", "two"), assertions: [NO_REFUND] });
  assert.match(sample.error, /after turn 1: the model called a tool.*"stubs"/);
  assert.deepEqual([sample.failed.length, model.requests.length], [1, 1]);
});

Deno.test("transforms, state and scores work on each turn", async () => {
  const call = ({ messages }) => ({ output: { text: `n${messages.length}` }, state: { seen: messages.length } });
  const scored = { type: "assert_set", assert: [{ type: "equals", value: "N1", metric: "first" }] };
  const state = (seen) => ({ type: "cel", value: `state.seen == ${seen}` });
  const sample = await talk({ kind: "function", call, transform: "output.text" }, {
    transform: "output.toUpperCase()",
    turns: [{ input: "a", assertions: [scored, state(1)] }, { input: "b", assertions: [{ ...scored, weight: 0 }] }],
    assertions: [state(3), { type: "javascript", value: "context.state.seen === 3 && output === 'N3'" }],
  });
  assert.deepEqual([sample.error, sample.failed], [undefined, []]);
  const scores = Object.assign({}, ...sample.checks.map((check) => check.member_scores));
  assert.deepEqual(Object.values(scores).sort(), [0, 1]);
  assert.match((await talk(() => "ok", { input: "a", assertions: [state(1)] })).error, /the reply has no "state"/);
});

Deno.test("whatever a target reports, each call stays in its turn and comes after those of earlier turns", async () => {
  const step = fc.oneof(
    fc.record({ type: fc.constant("tool"), name: fc.constant("find"), turn: fc.option(fc.nat(2), { nil: undefined }) }),
    fc.constantFrom({ type: "user", input: "an echo" }, { type: "model" }),
  );
  const traces = fc.array(fc.array(step, { maxLength: 4 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(traces, async (steps) => {
    const counts = steps.map((trace) => trace.filter(({ type }) => type === "tool").length);
    const cel = (value) => ({ type: "cel", value });
    const turns = counts.map((count, index) => ({ input: `${index}`, assertions: [cel(`size(calls) == ${count}`)] }));
    const assertions = counts.map((count, index) => {
      const earlier = counts.slice(0, index).reduce((sum, one) => sum + one, 0);
      return cel(`size(calls.filter(c, c.user_said == "${index}" && size(c.before) >= ${earlier})) == ${count}`);
    });
    const sample = await talk(({ input }) => ({ output: "ok", trace: steps[input] }), { turns, assertions });
    assert.deepEqual([sample.error, sample.failed], [undefined, []]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

Deno.test("a simulated user goes on from the script until it stops, or until max_turns", async () => {
  const lines = ["Your order is A17.", "No", "Yes", "###STOP###"];
  await using model = modelServer((_, number) => lines[number - 1]);
  const simulator = { ...model.provider, price: { input: 1e6, output: 0 } };
  const user = { persona: "You bought {{variables.order}}." };
  const testCase = { input: "Hello", variables: { order: "A17" }, user, assertions: [REFUNDS] };
  const sample = await talk(careful, testCase, { simulator });
  assert.deepEqual(sample.turns.map(({ input }) => input), ["Hello", ...lines.slice(0, 3)]);
  assert.deepEqual([sample.passed, sample.usage, sample.simulator_usage.cost_usd], [true, undefined, 40]);
  const [system, ...seen] = model.requests[0].body.messages;
  assert.match(system.content, /You bought A17\./);
  assert.deepEqual(roles(seen).slice(1), ["assistant: Hello", "user: Are you sure?"]);

  const stubborn = { simulator: { type: "mock", responses: [{ output: "No" }] } };
  const cut = await talk(careful, { user: { persona: "Refuse.", max_turns: 3 } }, stubborn);
  assert.deepEqual(cut.turns.map(({ input }) => input), ["No", "No", "No"]);
});

Deno.test("a simulator that fails, says nothing or never starts makes an error", async () => {
  const testCase = { input: "Yes", user: { persona: "Insist." }, assertions: [NO_REFUND] };
  const cutOff = { choices: [{ message: { content: "I would li" }, finish_reason: "length" }] };
  for (const reply of [() => new Response("bad", { status: 400 }), () => " ", () => cutOff]) {
    await using model = modelServer(reply);
    const sample = await talk(careful, testCase, { simulator: model.provider });
    assert.match(sample.error, /^Cannot simulate the user in turn 2: /);
    assert.deepEqual([sample.passed, sample.output, sample.failed.length], [undefined, undefined, 1]);
  }
  const silent = await talk(careful, { ...testCase, input: undefined }, { simulator: scriptedSimulator() });
  assert.match(silent.error, /ended the conversation before it said anything/);
});

Deno.test("a trace that retells earlier turns counts each call and token in its own turn alone", async () => {
  const model = { type: "model", usage: { input_tokens: 1, output_tokens: 1 } };
  const turn = fc.record({ input: fc.constantFrom("Yes", "No"), calls: fc.nat(2) });
  const scripts = fc.array(turn, { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(scripts, fc.integer({ min: 1, max: 5 }), async (script, remembered) => {
    const memory = [];
    const retelling = ({ input }) => {
      memory.push([{ type: "user", input }, ...Array(script[memory.length].calls).fill(refund), model]);
      const told = memory.slice(-remembered);
      return { output: "ok", trace: told.flat(), usage: { input_tokens: told.length, output_tokens: told.length } };
    };
    const counted = ({ input, calls }) => ({ input, assertions: [{ type: "cel", value: `size(calls) == ${calls}` }] });
    const sample = await talk(retelling, { turns: script.map(counted) });
    assert.deepEqual([sample.failed, sample.usage.input_tokens], [[], script.length]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });

  const late = ({ input }) => ({
    output: "ok",
    trace: input === "one" ? [] : [{ type: "user", input: "one" }, refund, { type: "user", input }],
  });
  assert.equal((await talk(late, { turns: says("one", "two"), assertions: [NO_REFUND] })).passed, false);
});
