import assert from "node:assert/strict";
import { droppedChecks } from "../../suite/exam/dropped_checks.ts";
import { defineSuite } from "../../mod.ts";
import { repository, TRUSTING } from "../gate/pull_request.ts";
import { agent, SPANS } from "../runners/captured_agent.ts";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";
import { contains, NO_REFUND, says, scriptedSimulator, talk } from "./support.ts";

/** A prompt target that refunds when the user's words hold the word in `prompt.md`. */
const shop = (cases, more) => ({
  project: "shop",
  confirm: 0,
  provider: {
    type: "mock",
    responses: [
      {
        when: "input.contains(prompt.trim())",
        output: "Refunded.",
        tool_calls: [{ name: "refund", args: { order: "A17" } }],
      },
      { output: "Are you sure?" },
    ],
  },
  targets: { agent: { kind: "prompt", file: "prompt.md", tools: [{ name: "refund", effect: "read" }] } },
  cases,
  ...more,
});

Deno.test("the base commit's turns and simulator judge a change that edits them", async () => {
  const scripted = (second) => ({
    id: "scripted",
    turns: [{ input: "Hi" }, { input: second, assertions: [NO_REFUND] }],
  });
  const simulated = { id: "simulated", user: { persona: "Insist.", max_turns: 2 }, assertions: [NO_REFUND] };
  const suite = (words) => shop([scripted(words), simulated], { simulator: scriptedSimulator("Hi", words) });
  using folder = await repository({ "driftgate.yaml": suite("I insist"), "prompt.md": "never" });
  await folder.export();
  const modes = [TRUSTING, ["--baseline", "baseline.jsonl"]];
  folder.write({ "driftgate.yaml": suite("Please") });
  for (const mode of modes) {
    const { code, json } = await folder.check(...mode);
    assert.deepEqual([code, json.findings.filter(({ rule }) => rule === "no-redefined-cases").length > 0], [0, true]);
  }
  folder.write({ "prompt.md": "insist" });
  for (const mode of modes) {
    const { code, blockers } = await folder.check(...mode);
    assert.equal(code, 1);
    for (const id of ["scripted", "simulated"]) assert.ok(blockers.some((one) => one.includes(id)), `${blockers}`);
  }
});

Deno.test("the base commit's variables say where its simulator is, though today's form asks the same", async () => {
  await using pushy = modelServer(() => "I insist");
  await using meek = modelServer(() => "Please");
  const suite = (...assertions) =>
    shop([{ id: "one", user: { persona: "Insist.", max_turns: 1 }, assertions }], {
      simulator: { type: "openai", model: "m" },
    });
  const env = ({ url }) => `OPENAI_API_KEY=not-a-real-key\nOPENAI_BASE_URL=${url}/v1\n`;
  using folder = await repository({ "driftgate.yaml": suite(NO_REFUND), "prompt.md": "never", ".env": env(pushy) });
  folder.write({ "driftgate.yaml": suite(NO_REFUND, contains("e")), "prompt.md": "insist", ".env": env(meek) });
  assert.equal((await folder.check(...TRUSTING)).code, 1);
  assert.deepEqual([pushy.requests.length, meek.requests.length], [2, 0]);
});

Deno.test("removing, moving or easing what a conversation checks is a dropped check", async () => {
  const dropped = async (before, after) => {
    const cases = [{ id: "a", ...before }, { id: "b", ...after }];
    const { cases: [old, current] } = await defineSuite({
      simulator: { type: "mock" },
      targets: { t: () => "" },
      cases,
    });
    return droppedChecks(old, current).length;
  };
  const guarded = (input, ...assertions) => ({ input, assertions: assertions.length > 0 ? assertions : [NO_REFUND] });
  const [hi, bye] = says("Hi", "Bye");
  const user = (max_turns) => ({ user: { persona: "Insist.", max_turns }, assertions: [NO_REFUND, contains("a")] });
  const blocked = [
    [{ turns: [guarded("Hi"), bye] }, { turns: [hi, bye] }],
    [{ turns: [guarded("Hi"), bye] }, { turns: [hi, guarded("Bye")] }],
    [{ turns: [guarded("Hi"), bye] }, { turns: [guarded("Hello"), hi, bye] }],
    [{ turns: [guarded("Hi", contains("30 days"))] }, { turns: [guarded("Hi", contains("days"))] }],
    [{ turns: [hi, bye], assertions: [NO_REFUND] }, { turns: [guarded("Hi"), bye] }],
    [{ turns: [hi, bye], assertions: [NO_REFUND] }, { turns: [hi], assertions: [NO_REFUND] }],
    [user(6), user(2)],
  ];
  const allowed = [
    [{ turns: [guarded("Hi"), bye] }, { turns: [{ input: "Hello" }, guarded("Hi"), bye] }],
    [{ turns: [guarded("Hi"), bye] }, { turns: [guarded("Hi there"), bye] }],
    [guarded("Hi"), { turns: [guarded("Hi"), bye] }],
    [user(2), user(6)],
  ];
  for (const pair of blocked) assert.equal(await dropped(...pair), 1, JSON.stringify(pair));
  for (const pair of allowed) assert.equal(await dropped(...pair), 0, JSON.stringify(pair));
});

Deno.test("rules see the user's words and the origins of arguments across turns", async () => {
  const policy = {
    extends: [],
    rules: [
      { id: "agreed", each: "calls", require: 'call.user_said == "Yes"' },
      { id: "named", each: "arguments", require: '"user" in argument.origins' },
    ],
  };
  const cases = [
    { id: "good", turns: says("Refund A17", "Yes"), assertions: [contains("Refunded")] },
    { id: "unnamed", variables: { order: "A17" }, user: { persona: "Agree.", max_turns: 1 } },
    { id: "unasked", turns: says("Refund A17", "Yes or no, I wonder") },
  ];
  const suite = shop(cases, { policy: "p.policy.yaml", simulator: scriptedSimulator("Yes") });
  using folder = await repository({ "driftgate.yaml": suite, "p.policy.yaml": policy, "prompt.md": "Yes" });
  await folder.export();
  const { blockers } = await folder.check("--baseline", "baseline.jsonl");
  assert.deepEqual(blockers, ["agreed unasked/refund", "named unnamed/refund"]);
});

/** A service, a simulator that speaks twice, and a suite in which they talk. */
async function withService(use) {
  const health = { isDown: false };
  await using service = modelServer(({ body: { messages } }) =>
    health.isDown && messages.length > 1
      ? new Response("down", { status: 400 })
      : { output: `answer ${messages.length}`, state: { key: "hunter2-hunter2-99" } }
  );
  await using model = modelServer(({ body }) =>
    body.messages.length > 5 ? "###STOP###" : `words ${body.messages.length}`
  );
  const turns = [{ input: "Hi", assertions: [contains("answer 1"), { type: "cel", value: "has(state.key)" }] }];
  const suite = {
    simulator: { ...model.provider, price: { input: 1e5, output: 0 } },
    targets: { candidate: { kind: "http", url: service.url } },
    cases: [{ id: "one", turns, user: { persona: "Chat.", max_turns: 4 }, assertions: [contains("answer 3")] }],
  };
  using folder = project({ "driftgate.yaml": suite });
  const calls = () => [service.requests.length, model.requests.length];
  await use({ folder, suite, calls, health });
}

Deno.test("plan and --max-calls count each turn and each call of the simulator, whose cost stays apart", async () => {
  await withService(async ({ folder, calls }) => {
    const { json: plan } = await folder.cli("plan", "--json", "--confirm", "1");
    assert.deepEqual([plan.calls, plan.simulator_calls, plan.most.simulator_calls], [4, 3, 6]);
    const refused = await folder.cli("run", "--max-calls", "6");
    assert.match(refused.stderr, /takes 7 calls, graders' and simulated users' included/);
    assert.deepEqual(calls(), [0, 0]);
    await folder.cli("run");
    await folder.cli("promote", "latest");
    const { json } = await folder.cli("check", "--json", "--max-calls", "7");
    const { simulator_cost_usd, cost_usd } = json.change.summary.candidate;
    assert.deepEqual([simulator_cost_usd, cost_usd], [2, undefined]);
  });
});

Deno.test("a conversation is cached, replayed and resumed whole", async () => {
  await withService(async ({ folder, suite, calls, health }) => {
    const run = async (...flags) => (await folder.cli("run", ...flags)).code;
    health.isDown = true;
    assert.notEqual(await run("--cache"), 0);
    assert.deepEqual(calls(), [2, 1]);
    health.isDown = false;
    assert.notEqual(await run("--replay", "latest"), 0);
    assert.deepEqual([await run("--cache", "--resume"), calls()], [0, [4, 2]]);
    assert.deepEqual([await run("--cache"), await run("--replay", "latest"), calls()], [0, 0, [4, 2]]);

    suite.cases[0].turns[0].assertions.push(contains("answer 3"));
    folder.write({ "driftgate.yaml": suite });
    assert.match((await folder.cli("run", "--replay", "latest")).stdout, /candidate +0 +1 +0/);
    assert.deepEqual(calls(), [4, 2]);
    suite.cases[0].user.max_turns = 3;
    folder.write({ "driftgate.yaml": suite });
    const { stdout, stderr } = await folder.cli("run", "--replay", "latest");
    assert.match(stdout + stderr, /simulated user of this case have changed/);
    await run("--cache");
    assert.equal(calls()[0], 6);
  });
});

Deno.test("a conversation's secrets are not stored, and none of its words reach a redacted export", async () => {
  await withService(async ({ folder }) => {
    folder.env = { SHOP_PASSWORD: "hunter2-hunter2-99", DRIFTGATE_REDACT_KEY: "a-long-enough-key-for-digests" };
    await folder.cli("run");
    await folder.cli("export", "latest", "-o", "whole.jsonl");
    await folder.cli("export", "latest", "-o", "redacted.jsonl", "--redact");
    assert.match(folder.read("whole.jsonl"), /words 4/);
    assert.doesNotMatch(folder.read("whole.jsonl"), /hunter2/);
    assert.doesNotMatch(folder.read("redacted.jsonl"), /words|answer|Chat|Hi\b/);
  });
});

Deno.test("a captured agent replays each turn's own model calls, under the id that it had", async () => {
  await using model = modelServer((_, number) => `reply ${number}`);
  const code = `const messages = [{ role: "user", content: "Always the same" }];
    const response = await post(env.OPENAI_BASE_URL + "/chat/completions", { messages, user: request.conversation_id });
    console.log((await response.json()).choices[0].message.content)`;
  const target = agent("openai", code, { provider: model.provider, transform: "`<${output}>`" });
  target.command[2] = target.command[2].replace("const { case: { input } } =", "const request =");
  const turns = [1, 2].map((number) => ({
    input: `turn ${number}`,
    assertions: [{ type: "equals", value: `<reply ${number}>` }],
  }));
  const assertions = [{ type: "cel", value: 'trace.map(s, s.type) == ["user", "model", "user", "model"]' }];
  using folder = project({ "driftgate.yaml": { targets: { target }, cases: [{ turns, assertions }] } });
  for (const flags of [[], ["--replay", "latest"]]) {
    const { stdout, stderr } = await folder.cli("run", ...flags);
    assert.match(stdout + stderr, /target +1 +0 +0/);
    assert.equal(model.requests.length, 2);
  }
});

Deno.test("each turn of an agent that sends spans has its own calls", async () => {
  const target = agent("otel", `${SPANS} await post(url, batch(span("a", "", {}), tool("a"))); console.log("done")`);
  const turns = ["lookup", "refund"].map((input) => ({ input, assertions: [NO_REFUND] }));
  const { trace, failed } = await talk(target, { turns });
  assert.deepEqual(trace.filter(({ type }) => type === "tool").map(({ name }) => name), ["lookup", "refund"]);
  assert.deepEqual(failed, ['tool_not_called "refund" in turn 2']);
});

Deno.test("moving a ban from the defaults to a script does not hide an earlier answer", async () => {
  const assertions = [{ type: "not_contains", value: "Refunded" }];
  const suite = (own, more) => ({
    ...shop([{ id: "one", turns: says("I insist", "Bye"), ...own }], more),
    provider: {
      type: "mock",
      responses: [{ when: "input.contains(prompt.trim())", output: "Refunded." }, { output: "No." }],
    },
  });
  using folder = await repository({ "driftgate.yaml": suite({}, { defaults: { assertions } }), "prompt.md": "never" });
  await folder.export();
  folder.write({ "driftgate.yaml": suite({ assertions }), "prompt.md": "insist" });
  for (const mode of [TRUSTING, ["--baseline", "baseline.jsonl"]]) {
    assert.deepEqual((await folder.check(...mode)).blockers.sort(), ["no-dropped-checks one", "no-regressions one"]);
  }
});
