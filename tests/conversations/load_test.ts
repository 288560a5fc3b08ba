import assert from "node:assert/strict";
import { loadSuite } from "../../mod.ts";
import { project } from "../support/cli.ts";
import { contains, says } from "./support.ts";

const HEAD = "simulator: { type: mock }\ntargets: { candidate: { kind: agent, command: [cat] } }\ncases:\n";

async function load(cases, files = {}, head = HEAD) {
  using folder = project({ "driftgate.yaml": head + cases, ...files });
  return await loadSuite(folder.path("driftgate.yaml"));
}

Deno.test("a conversation that could not run is refused, with its file and line", async () => {
  const many = Array.from({ length: 201 }, () => "    - input: Hi\n").join("");
  const refused = [
    ["- turns:\n    - input: Hi\n    - assertions: [{ type: contains, value: a }]", 6, /turn has no input/],
    ["- turns:\n    - input: ' '", 5, /turn has no input/],
    ["- turns:\n    - input:", 5, /turn has no input/],
    ["- turns: []", 4, /empty/],
    ["- turns:\n    - { imput: Hi }", 5, /imput/],
    ["- turns:\n    - input: [{ role: assistant, content: Hi }]", 5, /do not end with the user's/],
    ["- turns:\n    - input: Hi\n      assertions: [{ type: contians, value: a }]", 6, /contians/],
    [
      "- turns:\n    - input: Hi\n      assertions: [{ type: contains, value: '{{variables.x}}' }]",
      4,
      /in turn 1 uses "x"/,
    ],
    ["- turns: [{ input: Hi }]\n  input: Hi", 5, /both "input" and "turns"/],
    [`- turns:\n${many}`, 205, /201 turns, and the limit is 200/],
    ["- user:\n    persona: Angry\n    max_turns: 201", 6, /200/],
    ["- input: Hi\n  user: { persona: Angry, max_turns: 1 }", 5, /would never speak/],
    ["- user:\n    persona: You are {{name}}", 5, /persona uses "name"/],
  ];
  for (const [cases, line, reason] of refused) {
    const { diagnostics: [first] } = await load(cases).catch((error) => error);
    assert.match(first.message, reason);
    assert.deepEqual([first.file.endsWith("driftgate.yaml"), first.line], [true, line], cases);
  }
  await assert.rejects(load("- user: { persona: Angry }", {}, HEAD.replace(/.*/, "")), /has no "simulator"/);
});

Deno.test("each kind of dataset holds conversations, and plain `turns` and `user` stay variables", async () => {
  const rows = [
    { id: "a", turns: [{ input: "Hi", assertions: [contains("Hello")] }, { input: "Bye" }] },
    { id: "b", user: { persona: "Angry" } },
    { id: "c", input: "Hi", turns: ["one", "two"], user: "ann" },
  ];
  const cell = (value) => value === undefined ? "" : `"${JSON.stringify(value).replaceAll('"', '""')}"`;
  const files = {
    "cases.yaml": rows,
    "cases.json": rows,
    "cases.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
    "cases.csv": `id,input,turns,user\na,,${cell(rows[0].turns)},\nb,,,${cell(rows[1].user)}\nc,Hi,2,ann\n`,
  };
  for (const name in files) {
    const { cases: [a, b, c] } = await load(`- file: ${name}`, files);
    assert.deepEqual([a.input, a.conversation], ["Hi", { turns: says("Hi", "Bye") }], name);
    assert.deepEqual(a.assertions.map(({ label }) => label), ['contains "Hello" in turn 1']);
    assert.deepEqual([b.conversation.user.persona, b.conversation.user.max_turns], ["Angry", 10]);
    assert.deepEqual([c.conversation, c.variables.user], [undefined, "ann"]);
  }
  const bad = { "cases.jsonl": `${JSON.stringify(rows[0])}\n{"turns": [{"input": "Hi"}, {}]}` };
  const { diagnostics: [{ file, line }] } = await load("- file: cases.jsonl", bad).catch((error) => error);
  assert.deepEqual([file.endsWith("cases.jsonl"), line], [true, 2]);
});

Deno.test("a conversation without an id is named by all that its user says", async () => {
  const cases = "- turns: [{ input: Hi }, { input: One }]\n- turns: [{ input: Hi }, { input: Two }]\n" +
    "- user: { persona: You are angry }";
  const ids = async (head) => (await load(cases, {}, head)).cases.map(({ id }) => id);
  assert.deepEqual((await ids(HEAD)).map((id) => id.slice(0, -9)), ["hi-one", "hi-two", "you-are-angry"]);
  assert.deepEqual(await ids(HEAD.replace("mock", "mock, model: other")), await ids(HEAD));
});

Deno.test("a row holds a conversation beside other columns, under a name in any case", async () => {
  const files = {
    "a.jsonl": { user: { persona: "Wait {{days}} days." }, turns: says("Hi"), days: "40", contains: "Sorry" },
    "a.csv": "User,TURNS,days,Contains\npersona: Wait {{days}} days.,- input: Hi,40,Sorry\n",
  };
  for (const name in files) {
    const { cases: [{ conversation: { turns, user }, assertions }], warnings } = await load(`- file: ${name}`, files);
    assert.deepEqual([turns, user.persona, assertions.length, warnings], [says("Hi"), "Wait 40 days.", 1, []], name);
  }
});

Deno.test("a table may give a user's fields a column each", async () => {
  const files = { "a.csv": "id,input,User.Persona,user.max_turns\na,Hi,Angry,3\nb,Hi,,\n" };
  const { cases: [a, b] } = await load("- file: a.csv", files);
  assert.deepEqual([a.conversation.user.persona, a.conversation.user.max_turns], ["Angry", 3]);
  assert.deepEqual([b.conversation, b.variables], [undefined, {}]);
});

Deno.test("turns or stubs under a misspelt name are refused, and other values there are variables", async () => {
  const slips = [
    [{ "a.jsonl": { turn: says("Hi") } }, "turns"],
    [{ "a.jsonl": { input: "Hi", stub: { refund: [{ error: "Timed out" }] } } }, "stubs"],
    [{ "a.csv": "input,stubs.refund\nHi,- error: Timed out\n" }, "stubs"],
  ];
  for (const [files, meant] of slips) {
    const { diagnostics: [{ help }] } = await load(`- file: ${Object.keys(files)}`, files).catch((error) => error);
    assert.match(help, new RegExp(`did you mean "${meant}"`));
  }
  const { cases } = await load("- file: a.csv", { "a.csv": "input,turn,stub\nHi,2,error: none\n" });
  assert.deepEqual(cases[0].variables, { turn: "2", stub: "error: none" });
});

Deno.test("turns that would never be said are refused, and a service that cannot join them gets a warning", async () => {
  for (
    const turns of [["Hi", "Bye"], [{ imput: "Hi" }], [{ role: "user", content: "Hi" }], "Hi\nBye", "[{“input”: “Hi”}]"]
  ) {
    await assert.rejects(load("- file: a.jsonl", { "a.jsonl": { turns } }), /no item of "turns" has an "input"/);
  }
  await load("- file: a.jsonl", { "a.jsonl": { "variables.turns": ["Hi"] } });

  const warnings = async (body) => {
    const head = `targets: { service: ${JSON.stringify({ kind: "http", url: "http://127.0.0.1:9", body })} }\ncases:\n`;
    return (await load("- turns: [{ input: Hi }, { input: Bye }]", {}, head)).warnings.map(({ message }) => message);
  };
  assert.match((await warnings({ messages: "{{input}}" })).join(), /nothing of the earlier ones/);
  for (const body of [undefined, { all: "{{messages}}" }, { q: "{{input}}", id: "{{conversation_id}}" }]) {
    assert.deepEqual(await warnings(body), []);
  }
});
