import assert from "node:assert/strict";
import { compileAssertion, gradeReply } from "../../assertions/mod.ts";
import { project } from "../support/cli.ts";

const refunding = (order) => ({ output: "Done", trace: [{ type: "tool", name: "refund", input: { order } }] });
const agent = { kind: "agent", command: ["echo", JSON.stringify(refunding(42))] };
const FROM_CELL = "{{variables.order}}";

Deno.test("the cell 42 forbids, and requires, the call whose argument is the number 42", async () => {
  for (const [type, passed] of [["tool_not_called", [false, true]], ["tool_called", [true, false]]]) {
    const assertions = [{ type, name: "refund", args: { order: FROM_CELL } }];
    using folder = project({
      "orders.csv": "id,input,order\na,Refund it,42\nb,Refund it,43",
      "driftgate.yaml": { targets: { agent }, cases: [{ file: "orders.csv", assertions }] },
    });
    await folder.cli("run");
    const { cases } = (await folder.cli("show", "latest", "--json")).json;
    assert.deepEqual(cases.map(({ samples }) => samples[0].passed), passed);
  }
});

Deno.test("a forbidden value counts in any type, and a required one as it is written or spelt", async () => {
  const FORBIDDING = [
    { type: "tool_not_called" },
    { type: "not_tool_called" },
    { type: "not_tool_args_match" },
    { type: "tool_called", min_times: 0, max_times: 0 },
  ];
  // What is named, what is passed, whether that is forbidden, and whether a variable's value requires it.
  for (
    const [named, passed, isForbidden, isSpelt] of [
      ["42", 42, true, true],
      ["19.90", 19.9, true, true],
      ["TRUE", true, true, true],
      ['["a", 1]', ["a", 1], true, true],
      [42, "42", true, false],
      [false, "false", true, false],
      [[1], ["1"], true, false],
      ["042", 42, true, false],
      ["42 ", "42", true, false],
      ["1.10", "1.1", false, false],
      [0, "", false, false],
      [1, true, false, false],
      ["42", 43, false, false],
    ]
  ) {
    const holds = async (spec, order) => {
      const assertions = [await compileAssertion({ ...spec, name: "refund", args: { order } })];
      return (await gradeReply({ assertions }, refunding(passed), { variables: { order: named } })).passed;
    };
    const row = JSON.stringify([named, passed]);
    for (const spec of FORBIDDING) {
      assert.deepEqual([await holds(spec, named), await holds(spec, FROM_CELL)], [!isForbidden, !isForbidden], row);
    }
    for (const spec of [{ type: "tool_called" }, { type: "tool_args_match" }]) {
      assert.deepEqual([await holds(spec, named), await holds(spec, FROM_CELL)], [false, isSpelt], row);
    }
  }
});

Deno.test("a column that looks like a check is refused until an assertion reads it or it is metadata", async () => {
  const prompt = { kind: "prompt", text: "Help.", provider: { type: "mock" } };
  const plan = async (column, target, value = "Done") => {
    using folder = project({
      "cases.csv": `input,${column}\nHi,Done`,
      "driftgate.yaml": {
        targets: { target },
        cases: [{ file: "cases.csv", assertions: [{ type: "contains", value }] }],
      },
    });
    return await folder.cli("plan");
  };
  await Promise.all([["must_contain", prompt], ["Expected Output", agent], ["ground_truth", agent]].map(async (row) => {
    const { code, stderr } = await plan(...row);
    assert.deepEqual([code, stderr.includes(`"metadata.${row[0]}"`), /cases\.csv:1/.test(stderr)], [2, true, true]);
  }));
  assert.equal((await plan("metadata.ground_truth", agent)).code, 0);
  assert.equal((await plan("ground_truth", agent, "{{variables.ground_truth}}")).code, 0);
});

/** Runs one case for each of these on an agent that says "Done" and refunds order 42. */
async function runOn(cases, files) {
  using folder = project({ ...files, "driftgate.yaml": { targets: { agent }, cases } });
  const { code, stderr } = await folder.cli("run");
  const shown = (await folder.cli("show", "latest", "--json")).json;
  return { code, stderr, samples: shown.cases?.map(({ samples }) => samples[0]) };
}

Deno.test("a prohibition fails however a table or a variable gives what it forbids", async () => {
  const given = (v, assertion) => ({ input: JSON.stringify(assertion), variables: { v }, assertions: [assertion] });
  const { samples, stderr } = await runOn([
    { file: "cases.csv" },
    given(["Sorry", "Done"], { type: "not_contains_any", value: ["{{variables.v}}"] }),
    given("Done ", { type: "not_contains", value: "{{variables.v}}" }),
    given("Done", { type: "not_regex", pattern: "^{{variables.v}}" }),
    given("refund", { type: "tool_not_called", name: "{{variables.v}}" }),
    given(["refund"], { type: "not_tool_order", names: ["{{variables.v}}"] }),
    given("42", { type: "cel", value: "calls.all(c, c.args.order != int(variables.v))" }),
  ], { "cases.csv": 'input,tool_not_called,not_contains\na,"wipe, refund",\nb,,"Sorry\nDone"' });
  assert.deepEqual(samples?.map(({ passed }) => passed), Array(8).fill(false), stderr);
});

Deno.test("CEL does not call a cell and the number that it spells unequal", async () => {
  const assertions = [{ type: "cel", value: "calls.all(c, c.args.order != variables.order)" }];
  const { samples } = await runOn(["42", "43"].map((order) => ({ id: order, variables: { order }, assertions })));
  assert.match(samples[0].error, /compares the text "42" with 42/);
  assert.equal(samples[1].passed, true);
});

Deno.test("a prohibition that would be taken literally, and so never fail, is refused", async () => {
  const { code, stderr } = await runOn(
    [
      { type: "not_contains", value: "file://banned.txt" },
      { type: "not_contains", value: "{{variables.word | lower}}" },
      { type: "not_contains", value: "{{variables.words}}" },
      { type: "not_regex", value: "/done/i" },
      { type: "tool_not_called", name: "{{word}}" },
    ].map((assertion, id) => ({ id, variables: { word: "Done", words: ["Done"] }, assertions: [assertion] })),
  );
  assert.deepEqual([code, stderr.match(/^\S+ Cannot load suite: .*would look for/gm)?.length], [2, 5], stderr);
});
