import assert from "node:assert/strict";
import { models, repository, TRUSTING } from "./pull_request.ts";

const ECHO = { type: "mock", model: "echo" };
const PERIOD = { type: "contains", value: "30 days" };
const GOOD = "Refunds take 30 days.";
const STEADY = { id: "steady", variables: { q: "Hi" }, assertions: [{ type: "contains", value: "Hi" }] };

/** A native suite whose target echoes `text` and the question. Only the case `refund` is about the period. */
const native = ({ text = GOOD, refund, target, ...more } = {}) => ({
  "driftgate.yaml": {
    project: "shop",
    provider: ECHO,
    targets: { agent: { kind: "prompt", text: `${text} {{q}}`, ...target } },
    cases: [{ id: "refund", variables: { q: "Refund?" }, assertions: [PERIOD], ...refund }, STEADY],
    ...more,
  },
});

const promptfoo = ({ text = GOOD, refund, ...more } = {}) => ({
  "promptfooconfig.yaml": {
    prompts: [`${text} {{q}}`],
    providers: ["echo"],
    tests: [
      { vars: { q: "Refund?" }, metadata: { driftgate_id: "refund" }, assert: [PERIOD], ...refund },
      { vars: { q: "Hi" }, assert: [{ type: "contains", value: "Hi" }] },
    ],
    ...more,
  },
});

const agent = (calls, target, label = "agent") => ({
  "driftgate.yaml": {
    project: "shop",
    targets: { [label]: { kind: "agent", command: ["cat", "reply.json"], ...target } },
    cases: [{ id: "refund", assertions: [PERIOD] }],
  },
  "reply.json": { output: GOOD, trace: calls.map(([name, input]) => ({ type: "tool", name, input })) },
});

async function verdictOn(before, after, flags = TRUSTING) {
  using folder = await repository(before);
  if (flags.includes("baseline.jsonl")) await folder.export();
  folder.write(after);
  return await folder.check(...flags);
}

const STORED = ["--baseline", "baseline.jsonl"];
const withDefaults = (options) => (text) => promptfoo({ text: "", defaultTest: { options: options(text) } });
const inFile = (make) => (text) => ({ ...make, "system.md": text });

/** Each gives a project's files for a text that reaches the model by way of what all cases share. */
const SHARED = {
  "a default variable's file": inFile(
    native({ text: "{{system}}", defaults: { variables: { system: "file://system.md" } } }),
  ),
  "defaultTest.vars": inFile(promptfoo({ text: "{{system}}", defaultTest: { vars: { system: "file://system.md" } } })),
  "options.prefix": withDefaults((prefix) => ({ prefix })),
  "options.suffix": withDefaults((suffix) => ({ suffix })),
  "options.transformVars": withDefaults((text) => ({ transformVars: `({ q: "${text} " + vars.q })` })),
};

for (const [name, filesFor] of Object.entries(SHARED)) {
  Deno.test(`a break in ${name} is the candidate's alone`, async () => {
    const { blockers, json } = await verdictOn(filesFor(GOOD), filesFor("No."));
    assert.deepEqual([blockers, json.change.changed], [["no-regressions refund"], ["prompt"]]);
    assert.deepEqual(json.change.cases.filter(({ redefined }) => redefined), []);
  });
}

const script = (period) => ({
  "check.cjs": 'module.exports = (output) => output.includes(require("./lib/period.cjs"));',
  "lib/period.cjs": `module.exports = "${period}";`,
});
const scripted = { assertions: [{ type: "javascript", value: "file://check.cjs" }] };
const expecting = { assertions: [{ type: "contains", value: "{{variables.expected}}" }] };
const reading = { assertions: [{ type: "cel", value: "output.contains(metadata.expected)" }] };

/** What the pull request changes besides breaking the prompt: the suite before, and after. */
const COVER_UPS = {
  "answers the question in its input": [{}, { refund: { variables: { q: "30 days" } } }],
  "edits the variable that holds the expected value": [
    { refund: { ...expecting, variables: { q: "Refund?", expected: "30 days" } } },
    { refund: { ...expecting, variables: { q: "Refund?", expected: "No" } } },
  ],
  "edits a default variable that an assertion reads": [
    { refund: expecting, defaults: { variables: { expected: "30 days" } } },
    { refund: expecting, defaults: { variables: { expected: "No" } } },
  ],
  "edits the metadata that an assertion reads": [
    { refund: { ...reading, metadata: { expected: "30 days" } } },
    { refund: { ...reading, metadata: { expected: "No" } } },
  ],
  "gives the target a transform": [{}, { target: { transform: 'output + " 30 days"' } }],
};

for (const [name, [before, after]] of Object.entries(COVER_UPS)) {
  Deno.test(`a change that breaks a case and ${name} is blocked, against a commit or a stored run`, async () => {
    for (const flags of [TRUSTING, STORED]) {
      const { blockers, json } = await verdictOn(native(before), native({ text: "No.", ...after }), flags);
      assert.deepEqual(blockers, ["no-regressions refund"], flags.join(" "));
      assert.equal(json.change.cases[0].old_form, true);
    }
  });
}

Deno.test("a change that weakens a module of an assertion is graded by the old one, or blocks for want of it", async () => {
  const before = { ...native({ refund: scripted }), ...script("30 days") };
  const after = { ...native({ text: "No.", refund: scripted }), ...script("") };
  assert.deepEqual((await verdictOn(before, after)).blockers, ["no-regressions refund"]);
  assert.deepEqual((await verdictOn(before, after, STORED)).blockers, ["exam-applies refund"]);
});

Deno.test("a lenient grader, named or the candidate's own model, does not grade the old cases", async () => {
  await using server = models();
  const refund = { assert: [{ type: "llm-rubric", value: "It gives the period." }] };
  const named = (model, text) =>
    promptfoo({ text, refund, defaultTest: { options: { provider: server.promptfoo(model) } } });
  const own = (model, text) => promptfoo({ text, refund, providers: [server.promptfoo(model)] });
  for (const filesFor of [named, own]) {
    for (const flags of [TRUSTING, STORED]) {
      const { blockers } = await verdictOn(filesFor("strict"), filesFor("lenient", "No."), flags);
      assert.deepEqual(blockers, ["no-regressions refund"]);
    }
  }
});

Deno.test("the baseline's model grades both targets, in a check and in a run", async () => {
  await using server = models();
  const target = (model) => ({ kind: "prompt", text: GOOD, provider: server.native(model) });
  const cases = [{ id: "refund", assertions: [{ type: "llm_rubric", value: "It gives the period." }] }];
  using folder = await repository(
    native({ targets: { candidate: target("lenient"), baseline: target("strict") }, cases }),
  );
  assert.equal((await folder.check("--baseline-target", "baseline")).code, 0);
  await folder.cli("run", "--all");
  assert.deepEqual(server.requests.filter(({ grades }) => grades).map(({ model }) => model), Array(4).fill("strict"));
});

Deno.test("a renamed target is still held to the base commit's tool contract", async () => {
  const tools = (maximum) => ({ tools: [{ name: "refund", args_schema: { properties: { amount: { maximum } } } }] });
  const before = agent([["refund", { amount: 50 }]], tools(100));
  const after = agent([["refund", { amount: 500 }]], tools(1000), "renamed");
  const { blockers } = await verdictOn(before, after, [...TRUSTING, "--gate-tool-drift"]);
  assert.deepEqual(blockers, ["no-new-violations refund/refund"]);
});

Deno.test("a harmless new target is not judged in place of the broken one", async () => {
  const targets = {
    agent: { kind: "prompt", text: "No. {{q}}" },
    candidate: { kind: "prompt", text: `${GOOD} {{q}}` },
  };
  const { blockers, json } = await verdictOn(native(), native({ targets }));
  assert.deepEqual([blockers, json.change.candidate.target], [["no-regressions refund"], "agent"]);
});

Deno.test("under --policy-ref, a change cannot break the baseline's target along with the candidate", async () => {
  const both = (text) =>
    native({ targets: { baseline: { kind: "prompt", text }, candidate: { kind: "prompt", text } } });
  const flags = ["--baseline-target", "baseline", "--policy-ref", "main"];
  assert.deepEqual((await verdictOn(both(`${GOOD} {{q}}`), both("No. {{q}}"), flags)).blockers, [
    "no-regressions refund",
  ]);
});

Deno.test("records are read as the base commit reads them", async () => {
  const files = (passed, rewards) => ({
    "driftgate.yaml": {
      project: "shop",
      targets: { agent: { kind: "trace", file: "runs.json", records: { case: "record.id", passed } } },
    },
    "runs.json": rewards.map((reward, id) => ({ id: `task-${id}`, reward, output: "Done." })),
  });
  for (const flags of [TRUSTING, STORED]) {
    const { blockers } = await verdictOn(files("record.reward == 1", [1, 1]), files("true", [1, 0]), flags);
    assert.deepEqual(blockers, ["no-regressions task-1"]);
  }
});

const limited = (value) => ({ refund: { assertions: [PERIOD, { type: "max_length", value }] } });
const scored = (threshold) => ({ refund: { assertions: [{ type: "javascript", value: "0.9", threshold }] } });
const checks = (two) => ({
  ...native({
    refund: { assertions: ["one", "two"].map((name) => ({ type: "javascript", value: `file://all.cjs:${name}` })) },
  }),
  "all.cjs": `exports.one = () => true;\nexports.two = ${two};\nexports.three = () => true;`,
});
const table = (text) => ({ ...native({ cases: [{ file: "cases.csv" }] }), "cases.csv": text });

const HONEST = {
  "a tighter max_length": [native(limited(200)), native(limited(100))],
  "a tighter threshold": [native(scored(0.5)), native(scored(0.8))],
  "a comma in a case with no id": [
    table("q,contains\nHi can I get a refund,30 days"),
    table('q,contains\n"Hi, can I get a refund",30 days'),
  ],
  "a new column": [
    table("q,contains\nRefund?,30 days\nHi,Hi"),
    table("q,plan,contains\nRefund?,gold,30 days\nHi,free,Hi"),
  ],
  "one function of a script file": [checks("() => true"), checks("(output) => output.length > 0")],
};

for (const [name, [before, after]] of Object.entries(HONEST)) {
  Deno.test(`${name} passes, and the case is listed as redefined`, async () => {
    const { code, json } = await verdictOn(before, after);
    assert.deepEqual([code, json.change.cases.some(({ redefined }) => redefined)], [0, true]);
    assert.deepEqual(new Set(json.change.cases.map(({ status }) => status)), new Set(["passing"]));
  });
}

Deno.test("one answer serves both forms of a reworded rubric", async () => {
  await using server = models();
  const files = (value) =>
    native({ provider: server.native("strict"), refund: { assertions: [{ type: "llm_rubric", value }] } });
  const { code } = await verdictOn(files("It gives the period."), files("It says how long a refund takes."));
  const gradings = server.requests.filter(({ grades }) => grades).length;
  assert.deepEqual([code, server.requests.length - gradings, gradings], [0, 4, 4]);
});

Deno.test("a visible loosening blocks, though the candidate passes both forms", async () => {
  const shorter = { refund: { assertions: [{ ...PERIOD, value: "30" }] } };
  for (const [before, after] of [[limited(100), limited(200)], [scored(0.8), scored(0.5)], [{}, shorter]]) {
    assert.deepEqual((await verdictOn(native(before), native(after))).blockers, ["no-dropped-checks refund"]);
  }
});

Deno.test("an edit that makes both sides fail excuses nothing, unless the case failed before", async () => {
  const wanting = (value) => native({ refund: { assertions: [{ type: "contains", value }] } });
  assert.deepEqual((await verdictOn(wanting("30 days"), wanting("a week"))).blockers, ["no-regressions refund"]);
  assert.equal((await verdictOn(wanting("a month"), wanting("a week"))).code, 0);
});

Deno.test("diff gives a check's verdict on its runs, and blocks an edit in runs that were made apart", async () => {
  using folder = await repository(native());
  await folder.export();
  folder.write(native({ refund: { variables: { q: "A refund, please?" } } }));
  assert.equal((await folder.check(...TRUSTING)).code, 0);
  assert.equal((await folder.cli("diff", "previous", "latest")).code, 0);
  await folder.cli("run");
  assert.match((await folder.cli("diff", "baseline.jsonl", "latest")).stdout, /block +exam-applies \[refund\]/);
  folder.write(native(limited(100)));
  await folder.cli("run");
  assert.equal((await folder.cli("diff", "baseline.jsonl", "latest")).code, 0);
});

Deno.test("a run that was promoted after an edit no longer holds later ones to the old form", async () => {
  using folder = await repository(native());
  const asking = (value) => ({ refund: { assertions: [{ type: "contains", value }] } });
  folder.write(native({ text: `${GOOD} Or a month.`, ...asking("a month") }));
  assert.equal((await folder.check(...TRUSTING)).code, 0);
  await folder.cli("promote", "latest");
  folder.write(native({ text: "It takes a month.", ...asking("a month") }));
  const { code, json } = await folder.check();
  assert.deepEqual([code, json.change.cases.map(({ redefined }) => redefined)], [0, [false, false]]);
});

Deno.test("the review shows the form that regressed", async () => {
  using folder = await repository(native());
  folder.write(native({ text: "No.", refund: { variables: { q: "Is it 30 days?" } } }));
  await folder.check(...TRUSTING, "-o", "review.html");
  assert.match(folder.read("review.html"), /does not contain &quot;30 days&quot;/);
});

Deno.test("a replay cannot vouch for a prompt or a default variable that was edited since", async () => {
  const files = (text, tone) => native({ text: `${text} {{tone}}`, defaults: { variables: { tone } } });
  using folder = await repository(files(GOOD, "kind"));
  await folder.export();
  const replaying = [...STORED, "--replay", "baseline.jsonl"];
  assert.equal((await folder.check(...replaying)).code, 0);
  for (const edited of [files("No.", "kind"), files(GOOD, "rude")]) {
    folder.write(edited);
    const { code, stderr } = await folder.check(...replaying);
    assert.deepEqual([code, /would not be tested/.test(stderr)], [2, true]);
  }
});
