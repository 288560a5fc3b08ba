import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";

Deno.test("a grader's score off the scale, or a draft of its verdict, is no pass", async () => {
  const draft = 'At first sight {"pass": true, "score": 1}. But really it';
  const rows = [
    ['{"score": 2}', 0.8, "error"],
    ['{"pass": true, "score": "2/10"}', 0.8, "error"],
    ['{"pass": true, "score": -1}', undefined, "error"],
    ['{"score": 8}', 7, true],
    [draft, undefined, "error", "length"],
    [draft, undefined, "error", "model_length"],
    [`<think>${draft}`, undefined, "error"],
    [`<think>${draft}</think>{"pass": false}`, undefined, false],
    ['{"pass": true}', undefined, true, "length"],
  ];
  await using grader = modelServer(({ text }) => {
    const [said, , , finish_reason = "stop"] = rows[/row (\d)/.exec(text)[1]];
    const reply = completion(said);
    return { ...reply, choices: [{ ...reply.choices[0], finish_reason }] };
  });
  const cases = rows.map(([, threshold], i) => ({
    id: `c${i}`,
    assertions: [{ type: "llm_rubric", value: `row ${i}`, threshold }],
  }));
  const targets = { candidate: { kind: "prompt", text: "Hi", provider: { type: "mock" } } };
  using folder = project({ "driftgate.yaml": { grader: grader.provider, targets, cases } });
  await folder.cli("run");
  const shown = await folder.cli("show", "latest", "--json");
  assert.deepEqual(shown.json.cases.map(({ samples }) => samples[0].passed ?? "error"), rows.map((row) => row[2]));
});
