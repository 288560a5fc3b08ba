import assert from "node:assert/strict";
import { agreementOf } from "../../change/agreement.ts";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";

const rubric = { type: "llm_rubric", value: "Apologises" };
const grader = {
  type: "mock",
  responses: [
    { when: 'prompt.contains("baffling")', output: "No idea." },
    { when: 'prompt.contains("Sorry")', output: { pass: true, reason: "It says sorry." } },
    { output: { pass: false, reason: "No apology." } },
  ],
};
// It cannot be called, and need not be.
const targets = { candidate: { kind: "agent", command: ["no-such-program"] } };
const suite = (more) => ({ grader, targets, cases: [{ input: "a" }, { input: "b" }], ...more });

Deno.test("kappa has its textbook value, and none where people gave one mark", () => {
  const pairs = (...counts) =>
    counts.flatMap((length, cell) => Array(length).fill({ human: cell < 2, grader: cell % 2 === 0 }));
  const { confusion, agreement, kappa } = agreementOf(pairs(20, 5, 10, 15));
  assert.deepEqual(confusion, { both_pass: 20, false_fail: 5, false_pass: 10, both_fail: 15 });
  assert.deepEqual([agreement, kappa.toFixed(9)], [0.7, "0.400000000"]);
  assert.equal(agreementOf(pairs(90, 0, 10, 0)).kappa, 0);
  assert.equal(agreementOf(pairs(9, 1, 0, 0)).kappa, undefined);
});

Deno.test("calibrate sets the suite's grader beside the marks, and an error is neither", async () => {
  using folder = project({
    "driftgate.yaml": suite({
      defaults: { assertions: [{ ...rubric, weight: 0 }, { type: "contains", value: "zzz" }] },
    }),
    "marks.csv":
      'Marked on Monday\n\nOutput;Human\nSorry!;PASS\n"Sorry;\nnot sorry";no\nMy fault.;1\nGo away.;✗\nLater.;\n',
  });
  const { code, json } = await folder.cli("calibrate", "marks.csv", "--json");
  assert.equal(code, 0);
  assert.deepEqual(json.confusion, { both_pass: 1, both_fail: 1, false_pass: 1, false_fail: 1 });
  assert.deepEqual([json.rows, json.unmarked, json.kappa], [4, 1, 0]);
  assert.deepEqual(json.differences.map(({ line, reason }) => [line, reason]), [[5, "It says sorry."], [
    7,
    "No apology.",
  ]]);

  folder.write({ "marks.csv": "output,human\nSorry but no,fail\nbaffling,fail\n" });
  const failed = await folder.cli("calibrate", "marks.csv");
  assert.equal(failed.code, 2);
  assert.match(failed.stdout, /0 of 1 row\.[^]*False passes.*\n {2}line 2: Sorry but no[^]*line 3: .*No idea/);
  folder.env.CI = "true";
  assert.doesNotMatch((await folder.cli("calibrate", "marks.csv")).stdout, /sorry|No idea/i);
});

Deno.test("the grader is asked what a run asks it, and never sees the mark", async () => {
  await using server = modelServer(() => '{"pass": true, "category": "C"}');
  using folder = project({
    "driftgate.yaml": {
      grader: server.provider,
      targets: {
        candidate: {
          kind: "prompt",
          text: "Name {{thing}}.",
          provider: { type: "mock", responses: [{ output: "Oslo" }] },
        },
      },
      cases: [{
        id: "norway",
        variables: { thing: "a capital", right: "It is Oslo." },
        assertions: [{ type: "factuality", value: "{{right}}" }, { ...rubric, metric: "tone" }],
      }],
    },
    "marks.csv": "id,output,human\nnorway,Oslo,fail\n",
  });
  const askedBy = async (...args) => {
    assert.equal((await folder.cli(...args)).code, 0);
    return server.requests.splice(0).map(({ text }) => text).sort();
  };
  const inRun = await askedBy("run");
  assert.deepEqual(await askedBy("calibrate", "marks.csv"), inRun);
  assert.deepEqual(
    await askedBy("calibrate", "marks.csv", "--only", "tone"),
    inRun.filter((text) => /Apolog/.test(text)),
  );
  assert.match((await askedBy("calibrate", "marks.csv", "--rubric", "Names {{thing}}")).join(), /Names a capital/);
});

Deno.test("marks that cannot be used are refused with their line, before any call", async () => {
  await using server = modelServer();
  const cases = [{ id: "late", input: "a", assertions: [rubric] }, { id: "lost", input: "b" }];
  using folder = project({ "driftgate.yaml": suite({ grader: server.provider, cases }) });
  const refusals = [
    ["id,output,human\nlate,a,pass\nlate,b,3\n", /^marks\.csv:3:\d+: .*"3" is neither/],
    ["id,text,human\nlate,a,pass\n", /^marks\.csv:1:\d+: .*no column holds the outputs/],
    ["id,output,human\nlate,,pass\n", /the column "output" is empty/],
    ["id,output,human\nlate,a,\n", /no row has a mark/],
    ["id,output,human\nlate,a,pass\nlaet,b,pass\n", /^marks\.csv:3:[^]*did you mean "late"/],
    ["id,output,human\nlate,a,pass\nlost,b,pass\n", /the case "lost" has no grader/],
    ["output,human\na,pass\n", /share no grader[^]*--rubric/],
  ];
  for (const [table, message] of refusals) {
    folder.write({ "marks.csv": table });
    const { code, stderr } = await folder.cli("calibrate", "marks.csv");
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal(server.requests.length, 0);
});

Deno.test("a row's context stands in for the one that a run finds in the reply", async () => {
  const responses = [{ when: 'prompt.contains("1. We open at 9")', output: { relevant: [1] } }, {
    output: { relevant: [] },
  }];
  const assertions = [{ type: "context_relevance", context_transform: "context.state.documents" }];
  using folder = project({
    "driftgate.yaml": suite({ grader: { type: "mock", responses }, defaults: { assertions } }),
    "marks.csv": "Query,Context,Output,Human\nWhen?,We open at 9.,At 9,yes\nWhen?,Tea is green.,At 9,no\n",
  });
  assert.equal((await folder.cli("calibrate", "marks.csv", "--json")).json.kappa, 1);
});
