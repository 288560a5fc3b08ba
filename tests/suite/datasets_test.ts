import assert from "node:assert/strict";
import * as fc from "fast-check";
import { assignIds } from "../../suite/case_ids.ts";
import { AGENT, assertAllMatch, load, problemsOf } from "./loading.ts";

const withDataset = (name, content) => ({ "driftgate.yaml": `${AGENT}cases: [{ file: ${name} }]`, [name]: content });

async function casesOf(name, content) {
  const { cases } = await load(withDataset(name, content));
  return cases.map(({ id, input, variables, metadata, assertions }) => (
    { id, input, variables, metadata, assertions: assertions.map(({ label }) => label) }
  ));
}

const ROWS = [
  ["id", "input", "plan", "metadata.locale", "contains"],
  ["1", "Hello, you; there", "pro", "en", "hi"],
  ["2", "Bonjour", "", "", ""],
];
const CASES = [
  { id: "1", input: ROWS[1][1], variables: { plan: "pro" }, metadata: { locale: "en" }, assertions: ['contains "hi"'] },
  { id: "2", input: "Bonjour", variables: { plan: "" }, metadata: {}, assertions: [] },
];
const csv = (separator = ",", rows = ROWS) =>
  rows.map((row) => row.map((cell) => cell.includes(separator[0]) ? `"${cell}"` : cell).join(separator)).join("\n");

Deno.test("a table gives the same cases however it was saved", async () => {
  const saved = {
    clean: csv(),
    "mark and CRLF": `\ufeff${csv().replaceAll("\n", "\r\n")}\r\n`,
    semicolons: csv(";"),
    tabs: csv("\t"),
    "sep line": `sep=;\n${csv(";")}`,
    title: `Refund cases, March\n\n${csv(";")}`,
    "padded title": `Cases,,,,\nExported,today,,,\n,,,,\n${csv()}`,
    "blank rows": `\n${csv().replaceAll("\n", "\n\n,,,,\n")}\n\n`,
    "empty columns": csv(",", ROWS.map((row) => ["", ...row, "", ""])),
    "header case": csv(",", [["ID", " Input ", "plan", "Metadata.Locale", "CONTAINS"], ...ROWS.slice(1)]),
    "repeated header": csv(",", [ROWS[0], ROWS[1], ROWS[0], ROWS[2]]),
    "spaces after separators": csv("; ", ROWS),
  };
  for (const [how, text] of Object.entries(saved)) assert.deepEqual(await casesOf("c.csv", text), CASES, how);
});

Deno.test("JSON, JSONL and YAML hold flat rows or whole cases", async () => {
  const records = [
    { id: 1, input: ROWS[1][1], plan: "pro", metadata: { locale: "en" }, contains: "hi" },
    { id: "2", input: "Bonjour", variables: { plan: "" } },
  ];
  const lines = records.map((record) => JSON.stringify(record));
  assert.deepEqual(await casesOf("c.json", records), CASES);
  assert.deepEqual(await casesOf("c.jsonl", `${lines.join("\r\n\r\n")}\n`), CASES);
  assert.deepEqual(await casesOf("c.yml", `cases:\n- ${lines.join("\n- ")}`), CASES);
});

Deno.test("columns hold assertions, lists, and promptfoo's cells", async () => {
  const [found] = await casesOf(
    "c.csv",
    `id,order,Not Contains,contains 2,max_length,__expected,__metadata:tags[],assertions,variables.regex
a,{"a":"b"},x,y,20,"contains-all:""2,500"",paid","p, q",[{type: is_json}],r`,
  );
  assert.deepEqual([found.variables, found.metadata], [{ order: '{"a":"b"}', regex: "r" }, { tags: ["p", "q"] }]);
  const labels = ['not_contains "x"', 'contains "y"', "max_length 20", 'contains_all ["2,500","paid"]', "is_json"];
  assert.deepEqual(found.assertions, labels);
});

Deno.test("a dataset that cannot be read for certain is refused at its line", async () => {
  const refusals = [
    ["c.csv", 'id,input\na,"two\nlines"\nb,one,more\nc', /:4:1 this row has 3 cells/, /:5:1 this row has 1 cell/],
    ["c.csv", "question\nHello, world\n", /:2:1 this row has 2 cells.*quotes/],
    ["c.csv", "Question\n\nHello, world\nHi, there", /:3:1 this row has 2 cells/, /:4:1/],
    ["c.csv", 'id,input\na,b\nc,"open\nd,e', /:3:1 a quote/],
    ["c.csv", "input,Input\na,b", /:1:7 two columns are named/],
    ["c.csv", ",input\n0,a", /:2:1 column 1 has no name/],
    ["c.csv", "input,contians\na,b", /:1:7 unknown column "contians".*"contains"/],
    ["c.csv", "input,max_length\na,10\nb,ten", /:3:3 "value" must be a number/],
    ["c.csv", "input,expected\na,b", /:2:3 "expected" is a variable that nothing checks/],
    ["c.csv", "input,id\na,x\nb,x", /:3:3 two cases have the id "x"/],
    ["c.csv", "input,max_length\na,1.000", /:2:3 "value" must be a number/],
    ["c.csv", "id,input,n\na,b,2\nTotal,,2", /:3:1 the last row looks like a total/],
    [
      "c.json",
      '[{"id": "first"},\n{"id": "second", "n": NaN}, {"id": "third"}]',
      /:2:23 it is not valid JSON \(invalid symbol\)/,
    ],
    ["c.csv", "id,input\n", /holds no case/],
    ["c.jsonl", '{"id": "a"}\n\n{"id": "b",}\n{"variables": {}, "inptu": 1}', /c.jsonl:3:12 /, /:4:20 .*"input"/],
    ["c.json", '[\n{"input": "a", "asertions": []}]', /:2:17 .*"assertions"/],
    ["c.yaml", "rows: []", /must be a list of cases/],
    ["c.ods", "PK", /no kind of dataset/],
  ];
  for (const [name, text, ...expected] of refusals) assertAllMatch(await problemsOf(withDataset(name, text)), expected);
});

Deno.test("a glob gives its files in order, with shared defaults and paths from each file", async () => {
  const suite = `${AGENT}cases: [{ file: "sets/*.yaml", metadata: { set: s }, assertions: [{ type: is_json }] }]`;
  const { cases } = await load({
    "driftgate.yaml": suite,
    "sets/b.yaml": "- { id: b, metadata: { set: own } }",
    "sets/a.yaml": "- { id: a, doc: 'file://doc.txt' }",
    "sets/doc.txt": "{{ 7*7 }}\n",
  });
  const seen = cases.map(({ id, variables, metadata, assertions }) => [id, variables, metadata.set, assertions.length]);
  assert.deepEqual(seen, [["a", { doc: "{{ 7*7 }}" }, "s", 1], ["b", {}, "own", 1]]);
  assertAllMatch(await problemsOf({ "driftgate.yaml": suite }), [/no file matches/]);
});

Deno.test("any cells survive being written as a table", async () => {
  const cell = fc.array(fc.constantFrom(...',;\t"\n |é#a')).map((characters) => `x${characters.join("")}`);
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (rows, separator) => {
    const spelt = (text) => /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
    const text = [["p", "q"], ...rows].map((row) => row.map(spelt).join(separator)).join("\n");
    assert.deepEqual((await casesOf("c.csv", text)).map(({ variables }) => [variables.p, variables.q]), rows);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

Deno.test("a derived id is readable, and outlasts new rows, new columns' order and edited answers", async () => {
  const [before] = await casesOf("c.csv", "input,a,b,variables.expected,contains\nCan I get a refund?,1,2,yes,yes");
  const after = await casesOf(
    "c.csv",
    "contains,variables.expected,B,a,input\nno,no,2,1,Can I get a refund!\nno,no,2,1,Can I get a refund?",
  );
  assert.match(before.id, /^can-i-get-a-refund-[0-9a-f]{8}$/);
  assert.equal(after[1].id, before.id);
  assert.notEqual(after[0].id, before.id);
});

Deno.test("exact duplicates get a suffix and are reported", async () => {
  const { cases, warnings } = await load(withDataset("c.csv", "input,contains\nhi,a\nhi,b\nhi,a"));
  assert.deepEqual(cases.map(({ id }) => id.slice("hi-12345678".length)).sort(), ["", "-2", "-3"]);
  assertAllMatch(warnings.map(({ line, message }) => `${line} ${message}`), [/^4 .*exact duplicate.*c.csv:2/]);
});

Deno.test("ids are distinct, and the same in any order", async () => {
  const row = fc.record({
    input: fc.constantFrom("a", "A", "", "日本語", "😀"),
    metadata: fc.record({ n: fc.nat(2) }),
  });
  const named = (rows) => {
    const cases = rows.map((row) => ({ ...row, variables: {} }));
    assignIds(cases, () => ({ file: "" }));
    assert.equal(new Set(cases.map(({ id }) => id)).size, rows.length);
    return cases.map((testCase) => JSON.stringify(testCase)).sort();
  };
  await fc.assert(fc.property(fc.array(row), (rows) => assert.deepEqual(named(rows), named(rows.toReversed()))), {
    seed: 3,
  });
});
