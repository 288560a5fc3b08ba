// Suites that load, or used to, and would not check what their author meant.
import assert from "node:assert/strict";
import { compileSchema } from "../../assertions/json_schema.ts";
import { compileTemplate } from "../../base/lang/template.ts";
import { project } from "../support/cli.ts";
import { AGENT, assertAllMatch, load, problemsOf } from "./loading.ts";

const CHECKED = "defaults: { assertions: [{ type: max_length, value: 99 }] }\n";
const prompt = (text) => `provider: { type: mock }\ntargets: { candidate: { kind: prompt, text: '${text}' } }\n`;
const native = (top, csv) => ({ "driftgate.yaml": `${top}cases: [{ file: d.csv }]`, "d.csv": csv });
const promptfoo = (csv, more = "") => ({
  "promptfooconfig.yaml": `providers: [echo]\nprompts: ["{{q}}"]\ntests: d.csv\n${more}`,
  "d.csv": csv,
});
const warningsOf = async (files) => (await load(files)).warnings.map(({ message, help }) => `${message} (${help})`);
const idsOf = async (files) => (await load(files)).cases.map(({ id }) => id);

Deno.test("a question that is never sent is refused", async () => {
  const csv = "id,question,locale,contains\n1,Refund?,en,refund";
  assertAllMatch(await problemsOf(native(prompt("Answer the question in {{locale}}"), csv)), [
    /d.csv:1:4 .*no prompt uses the column "question".*did you mean "input"/,
  ]);
  for (const top of [AGENT, prompt("{{ Question | trim }} {{locale}}"), prompt("{{ variables | dump }}")]) {
    assert.deepEqual(await warningsOf(native(top, csv)), [], top);
  }
});

Deno.test("a column that nothing reads is refused if it looks like a check, and otherwise gets a warning", async () => {
  for (const name of ["rubric", "must_contain", "should contain", "expected", "Expected Output"]) {
    for (const top of [AGENT, prompt("Help")]) {
      await assert.rejects(warningsOf(native(top + CHECKED, `input,${name}\nhi,ZZZ`)), /checks nothing/);
    }
  }
  const csv = "input,tone,variables.kept,empty\nhi,dry,x,";
  assertAllMatch(await warningsOf(native(prompt("Mind your tone"), csv)), [/"tone" is a variable that no prompt/]);
  const readers = [
    "slices: [tone]",
    'defaults: { assertions: [{ type: contains, value: "{{variables.tone}}" }] }',
    "defaults: { assertions: [{ type: assert_set, assert: [{ type: cel, value: output == variables.tone }] }] }",
    "defaults: { transform: output + context.vars.tone }",
  ];
  for (const reader of readers) assert.deepEqual(await warningsOf(native(`${prompt("Help")}${reader}\n`, csv)), []);
});

Deno.test("promptfoo: an unread answer column is a warning, since the config must run unchanged", async () => {
  for (const name of ["expected", "Expected Answer"]) {
    assertAllMatch(await warningsOf(promptfoo(`q,${name}\nhi,refund`)), [/checks nothing/]);
  }
  assertAllMatch(await warningsOf(promptfoo("q,expected,__expected\nhi,a,hi")), [/checks nothing/]);
  const silent = [
    promptfoo("q\nhi"),
    promptfoo("q,expected\nhi,a", 'defaultTest: { assert: [{ type: contains, value: "{{expected}}" }] }'),
    promptfoo("q,name\nHi {{name}},Ada"),
    promptfoo("text\nhi", 'defaultTest: { options: { transformVars: "({ q: vars.text })" } }'),
  ];
  for (const files of silent) assert.deepEqual(await warningsOf(files), []);
});

Deno.test("a cell that is nearly a type is refused", async () => {
  const slips = {
    "icontain: a": "icontains:",
    "Contains: a": "contains:",
    "not-contains : a": "not-contains:",
    "is-jsn": "is-json",
  };
  for (const [cell, meant] of Object.entries(slips)) {
    for (
      const files of [promptfoo(`q,__expected\na,${cell}\nb,${cell}`), native(AGENT, `input,__expected\na,${cell}`)]
    ) {
      assertAllMatch(await problemsOf(files), [new RegExp(`^d.csv:2:.*did you mean "${meant}"`)]);
    }
  }
  const fine =
    "q,__expected\na,Note: done\nb,contains: a\nc,is-json\nd,grade: kind\ne,well-known\nf,equals: Contains: a";
  assert.deepEqual(await warningsOf(promptfoo(fine, "defaultTest: { options: { provider: echo } }")), []);
});

Deno.test("an empty column keeps each id, and promptfoo's can be pinned", async () => {
  for (const files of [promptfoo, (csv) => native(AGENT, csv)]) {
    assert.deepEqual(await idsOf(files("q,notes\nhi,\nho, ")), await idsOf(files("q\nhi\nho")));
    assert.notDeepEqual(await idsOf(files("q,notes\nhi,a")), await idsOf(files("q\nhi")));
  }
  const [pinned, other] = (await load(promptfoo("__metadata:driftgate_id,q\nfirst,hi\n,ho"))).cases;
  assert.deepEqual([pinned.id, pinned.derived_id, pinned.metadata, other.derived_id], ["first", undefined, {}, true]);
  assertAllMatch(await problemsOf(promptfoo("__metadata:driftgate_id,q\na,hi\na,ho")), [/two cases have the id "a"/]);
});

Deno.test("promptfoo: without prompts, the variable `prompt` is the prompt", async () => {
  const { targets } = await load({ "p.yaml": "providers: [echo]\ntests: [{ vars: { prompt: hi } }]" });
  assert.deepEqual(targets.map(({ label, prompt }) => [label, prompt.text]), [["prompt1", "{{prompt}}"]]);
});

Deno.test("a space does not split a slice, and letter case gets a warning", async () => {
  using folder = project(promptfoo("q,locale,__expected\na,fr,a\nb,fr ,b\nc,FR,c", "slices: [locale]"));
  assert.match((await folder.cli("run")).stderr, /locale=fr and locale=FR are separate slices/);
  const { rows } = (await folder.cli("matrix", "--json")).json;
  assert.deepEqual(rows.map(({ id, cases }) => [id, cases]), [["all", 3], ["locale=FR", 1], ["locale=fr", 2]]);
});

Deno.test("plan and matrix name a variable with few values, and matrix slices stored runs by it", async () => {
  using folder = project(promptfoo("q,locale,__expected\na,en,a\nb,fr,x\nc,fr ,x\nd,en,d"));
  assert.match((await folder.cli("plan")).stdout, /"slices: \[locale\]"/);
  await folder.cli("run");
  assert.match((await folder.cli("matrix")).stdout, /try --slice locale\.$/m);
  assert.match((await folder.cli("matrix", "--slice", "locale")).stdout, /locale=en +2\/2\nlocale=fr +0\/2\n/);
  const { code, stderr } = await folder.cli("matrix", "--slice", "locael");
  assert.deepEqual([code, /did you mean "locale"/.test(stderr)], [2, true]);
});

Deno.test("cases that records bring get all of the defaults", async () => {
  using folder = project({
    "driftgate.yaml": `targets: { candidate: { kind: trace, file: r.json, records: { case: record.id } } }
slices: [team]
defaults:
  variables: { word: LOUD }
  metadata: { team: a }
  transform: output.toUpperCase()
  threshold: 0.5
  assertions: [{ type: equals, value: "{{variables.word}}" }, { type: equals, value: never }]`,
    "r.json": [{ id: "one", output: "loud", trace: [] }],
  });
  await folder.cli("run");
  assert.match((await folder.cli("matrix")).stdout, /team=a +1\/1/);
});

Deno.test("a title as wide as the header is skipped", async () => {
  for (
    const files of [native(AGENT, "Owner,Ada\ninput,contains\nhi,good"), promptfoo("Owner,Ada\nq,__expected\nhi,good")]
  ) {
    assert.deepEqual((await load(files)).cases.map(({ assertions }) => assertions[0].spec.value), ["good"]);
  }
  assert.equal((await load(native(AGENT, "a,b\ninput,x\nid,y"))).cases.length, 2);
});

Deno.test("numbers keep the digits that matter", async () => {
  const variables = "{ zip: 01234, big: 12345678901234567890, none: 0, price: 1.10 }";
  const { cases } = await load({ "driftgate.yaml": `${AGENT}cases: [{ variables: ${variables} }]` });
  assert.deepEqual(cases[0].variables, { zip: "01234", big: "12345678901234567890", none: 0, price: 1.1 });
  const checks =
    "[{ type: contains, value: 1.50 }, { type: contains, value: 1.5 }, { type: contains-any, value: [2.0] }]";
  const [{ assertions }] = (await load(promptfoo("q\nhi", `defaultTest: { assert: ${checks} }`))).cases;
  assert.deepEqual(assertions.map(({ spec }) => spec.value), ["1.50", "1.5", ["2.0"]]);
});

Deno.test("a no-break space does not get round a prohibition, nor depth round equals", async () => {
  const [{ assertions }] = (await load(native(AGENT, "input,not_contains\nhi,full\u00a0refund"))).cases;
  for (const output of ["full refund", "full\u202frefund"]) {
    assert.equal((await assertions[0].grade({ output })).passed, false);
  }
  const { cases } = await load({ "driftgate.yaml": `${AGENT}cases: [{ assertions: [{ type: equals, value: [1] }] }]` });
  assert.equal((await cases[0].assertions[0].grade({ output: "[".repeat(1e5) + "]".repeat(1e5) })).passed, false);
});

Deno.test("CR line ends are read in .env and in promptfoo's JSONL", async () => {
  const { env, cases } = await load({
    "p.yaml": "providers: [echo]\ntests: t.jsonl",
    "t.jsonl": '{"vars":{"prompt":"a"}}\r{"vars":{"prompt":"b"}}\r',
    ".env": "A=1\rB=2\r",
  });
  assert.deepEqual([env, cases.length], [{ A: "1", B: "2" }, 2]);
});

Deno.test("an empty prompt, deep aliases and a prompt that cannot render are refused", async () => {
  const empty = {
    "s.yaml": "provider: { type: mock }\ntargets: { a: { kind: prompt, file: p.md } }\ncases: [{}]",
    "p.md": "\n",
  };
  assertAllMatch(await problemsOf(empty), [/p.md is empty/]);
  const deep = (inner) => "[".repeat(60) + inner + "]".repeat(60);
  assertAllMatch(await problemsOf({ "s.yaml": `a: &a ${deep("1")}\nb: ${deep("*a")}` }), [/aliases it nests over 100/]);
  using folder = project(native(prompt("{{ input | load }}"), "id,input\none,hi"));
  const { code, stderr } = await folder.cli("plan");
  assert.deepEqual([code, /Cannot render template.*case "one"/.test(stderr)], [2, true]);
});

Deno.test("a template that would not end is stopped", async () => {
  const huge = await compileTemplate("{% for i in range(10000000000) %}x{% endfor %}");
  assert.throws(() => huge.missing({}), /a range has over 1,000,000/);
  const slow = await compileTemplate('{{ input | replace(r/^(a+)+$/, "") }}');
  assert.throws(() => slow.missing({ input: `${"a".repeat(50)}!` }), /stopped after/);
});

Deno.test("a schema may refer to its root, and is stopped if that explodes", async () => {
  const [tree, other] = [
    await compileSchema({ type: "array", items: { $ref: "#" } }),
    await compileSchema({ type: "object", additionalProperties: { $ref: "#" } }),
  ];
  assert.deepEqual([tree([[], [[]]]), tree([[1]]), other({ a: {} }), other({ a: [] })], [
    undefined,
    "0.0 must be array",
    undefined,
    "a must be object",
  ]);
  const twice = await compileSchema({ allOf: [{ items: { $ref: "#" } }, { items: { $ref: "#" } }] });
  assert.throws(() => twice(JSON.parse("[".repeat(60) + "]".repeat(60))), /stopped after/);
});
