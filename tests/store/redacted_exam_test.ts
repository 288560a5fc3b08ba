import assert from "node:assert/strict";
import { approved, blockers, tracedFiles } from "../support/traced.ts";

const KEYED = { DRIFTGATE_REDACT_KEY: "a-long-secret-for-this-test" };
const REPLY = {
  output: "private yes",
  trace: [
    { type: "user", input: "private words" },
    { type: "tool", name: "find", input: { order: "private" }, output: { owner: "private" } },
  ],
};
const CASE = {
  id: "a",
  input: "private question",
  variables: { name: "private" },
  metadata: { wanted: "private" },
  assertions: [{ type: "javascript", value: "output.includes(context.test.metadata.wanted)" }, {
    type: "max_length",
    value: 90,
  }],
};
const suiteWith = (edit) => ({ cases: [{ ...CASE, ...edit }], baseline: { a: REPLY } });

Deno.test("a redacted export holds none of the exam or the conversation, and an edit to a case still blocks", async () => {
  using folder = await approved(suiteWith());
  folder.env = KEYED;
  await folder.cli("export", "latest", "--redact", "-o", "base.jsonl");
  assert.doesNotMatch(folder.read("base.jsonl"), /private|wanted|max_length/);
  const check = async (edit) => {
    folder.write(tracedFiles(suiteWith(edit)));
    return (await folder.cli("check", "-t", "baseline", "--baseline", "base.jsonl", "--json")).json;
  };
  assert.deepEqual((await check()).findings, []);
  const more = [...CASE.assertions, { type: "contains", value: "yes" }];
  assert.deepEqual(blockers(await check({ assertions: more })), []);
  for (const edit of [{ input: "easier" }, { metadata: { wanted: "yes" }, assertions: more }, { threshold: 0.1 }]) {
    assert.equal((await check(edit)).verdict, "block", JSON.stringify(edit));
  }
});

Deno.test("the old form of an edited case is in no total and no export", async () => {
  const assertions = [{ type: "contains", value: "yes" }];
  using folder = await approved(suiteWith({ assertions }));
  folder.write(tracedFiles(suiteWith({ assertions, input: "reworded" })));
  await folder.cli("check", "-t", "baseline");
  assert.equal((await folder.cli("show", "latest", "--json")).json.cases.length, 2);
  assert.equal((await folder.cli("list", "--json")).json.runs[0].passed, 1);
  assert.equal((await folder.cli("export", "latest", "-o", "base.jsonl", "--json")).json.cases, 1);
  assert.doesNotMatch(folder.read("base.jsonl"), /private question/);
});
