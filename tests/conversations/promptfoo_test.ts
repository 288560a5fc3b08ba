import assert from "node:assert/strict";
import { loadSuite } from "../../mod.ts";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";

const CHAT = `[{% for turn in _conversation %}
  {"role": "user", "content": "{{ turn.input }}"}, {"role": "assistant", "content": "{{ turn.output }}"},
{% endfor %} {"role": "user", "content": "{{ question }}"}]`;

const modelAt = ({ url }, name = "m") => ({ id: `openai:chat:${name}`, config: { apiBaseUrl: `${url}/v1` } });
const asks = (question, conversationId, more) => ({ vars: { question }, metadata: { conversationId }, ...more });
const has = (value) => ({ type: "contains", value });
const said = ({ requests }) => requests.map(({ body }) => body.messages.map(({ content }) => content).join("|"));

async function load(config) {
  using folder = project({ "promptfooconfig.yaml": { prompts: [CHAT], providers: ["echo"], ...config } });
  return await loadSuite(folder.path("promptfooconfig.yaml"));
}

async function run(config, files) {
  using folder = project({ "promptfooconfig.yaml": config, ...files });
  folder.env = { OPENAI_API_KEY: "not-a-real-key" };
  const { stderr } = await folder.cli("run");
  const { json } = await folder.cli("show", "latest", "--json");
  assert.ok(json, stderr);
  return { samples: Object.fromEntries(json.cases.map(({ id, samples }) => [id, samples[0]])), stderr };
}

Deno.test("tests that share a conversationId are turns, each with its own assertions and threshold", async () => {
  await using model = modelServer(({ body }) => `"${body.messages.at(-1).content}"\n!`);
  const { samples } = await run({
    prompts: [CHAT],
    providers: [modelAt(model)],
    tests: [
      asks("a1", "a", { assert: [has("a1"), has("no")], threshold: 0.5 }),
      asks("b1", "b", { assert: [has("b2")] }),
      asks("a2", "a", { assert: [has("{{question}}")] }),
      asks("b2", "b", { assert: [has("b2")], options: { disableConversationVar: true } }),
      asks("b3", "b"),
    ],
  });
  assert.deepEqual(said(model).sort(), ["a1", 'a1|"a1"\n!|a2', "b1", 'b1|"b1"\n!|b2|"b2"\n!|b3', "b2"]);
  const verdicts = ({ checks }) => checks.map(({ passed }) => passed);
  assert.deepEqual([samples.a.passed, verdicts(samples.a), verdicts(samples.b)], [true, [true, true], [false, true]]);
});

Deno.test("tests without the id are one conversation, and each config of a scenario is another", async () => {
  const lengths = async (config) => (await load(config)).cases.map(({ conversation }) => conversation?.turns.length);
  const tests = [asks("one"), asks(["two", "three"])];
  const scenarios = [{ config: [asks("x"), asks("y")], tests: [{}, {}] }, { config: [asks("v"), asks("w")] }];
  assert.deepEqual(await lengths({ tests, scenarios }), [3, 2, 2, 1, 1]);
  const apart = [undefined, undefined, undefined];
  assert.deepEqual(await lengths({ tests, prompts: ["{{question}}"] }), apart);
  assert.deepEqual(await lengths({ tests, defaultTest: { options: { disableConversationVar: true } } }), apart);
  const [short, long] = await Promise.all([tests.slice(0, 1), tests].map((tests) => load({ tests })));
  assert.equal(short.cases[0].id, long.cases[0].id);
});

Deno.test("a simulated user talks to the listed model, and assertions read the transcript", async () => {
  await using model = modelServer((_, number) => `answer ${number}`);
  await using user = modelServer((_, number) => `words ${number}`);
  const { samples } = await run({
    prompts: ["Serve {{name}}."],
    providers: [modelAt(model)],
    simulator: modelAt(user),
    defaultTest: { provider: { id: "promptfoo:simulated-user", config: { maxTurns: 1 } } },
    tests: [{
      vars: { name: "Ann", instructions: "You are {{name}}.", initialMessages: "file://start.yaml" },
      assert: [has("Assistant: answer 1")],
    }],
  }, { "start.yaml": [{ role: "assistant", content: "Hello" }, { role: "user", content: "I am {{name}}" }] });
  const [{ output, passed }] = Object.values(samples);
  const lines = ["Assistant: Hello", "User: I am Ann", "Assistant: answer 1", "User: words 1", "Assistant: answer 2"];
  assert.deepEqual([output, passed], [lines.join("\n---\n"), true]);
  assert.deepEqual(said(model), ["Serve Ann.|Hello|I am Ann", "Serve Ann.|Hello|I am Ann|answer 1|words 1"]);
  assert.match(said(user).join(), /<persona>\nYou are Ann\.\n<\/persona>\|Hello\|I am Ann\|answer 1$/);
});

Deno.test("without a simulator, the grader plays the user, or else a tested model without its tools", async () => {
  const config = {
    prompts: ["Help."],
    tests: [{ provider: "promptfoo:simulated-user", vars: { instructions: "Ask." } }],
  };
  const providers = [{ id: "openai:chat:tested", config: { tool_choice: "required" } }];
  const played = async (more) => {
    const { cases: [{ conversation }], warnings } = await load({ ...config, providers, ...more });
    const { model, extra_body } = conversation.user.simulator;
    return [model, extra_body?.tool_choice, warnings.length];
  };
  assert.deepEqual(await played({}), ["tested", undefined, 1]);
  assert.deepEqual(await played({ defaultTest: { options: { provider: "openai:chat:judge" } } }), [
    "judge",
    undefined,
    0,
  ]);
  await assert.rejects(load(config), /a model has to play this user/);
});

Deno.test("a promptfoo conversation that could not run as written is refused at its line", async () => {
  const user = (config, vars = { instructions: "Ask." }) => ({
    prompts: ["Help."],
    simulator: "echo",
    tests: [{ provider: { id: "promptfoo:simulated-user", config }, vars }],
  });
  const refused = [
    [{ tests: Array.from({ length: 201 }, (_, index) => asks(`${index}`)) }, /201 turns, and the limit is 200/],
    [{ tests: [asks("a"), asks("b", undefined, { options: { transform: "output" } })] }, /tests differ/],
    [{ tests: [asks("a"), asks("b", undefined, { providerOutput: "c" })] }, /providerOutput/],
    [{ ...user({}), prompts: [CHAT] }, /simulated user with a prompt that reads/],
    [user({ maxTurns: 201 }), /200/],
    [user({ maxturns: 2 }), /"maxturns" is not supported/],
    [user({ stateful: true }), /"stateful" is not supported/],
    [user({}, { persona: "Ask." }), /instructions/],
    [user({ initialMessages: [{ role: "customer", content: "Hi" }] }), /not a list of messages/],
  ];
  for (const [config, reason] of refused) {
    const { diagnostics: [{ message, line }] } = await load(config).catch((error) => error);
    assert.match(message, reason);
    assert.ok(line > 0, message);
  }
});
