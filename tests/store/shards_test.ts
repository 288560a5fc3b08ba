import assert from "node:assert/strict";
import { approved, saying, tracedFiles } from "../support/traced.ts";

const ids = ["a", "b", "c", "d", "e"];
const baseline = Object.fromEntries(ids.map((id) => [id, "yes"]));
const SPEC = { cases: ids.map((id) => saying(id, "yes")), baseline, candidate: { ...baseline, d: "no" } };

Deno.test("shards from separate stores merge into the run that one process makes", async () => {
  using folder = await approved(SPEC);
  const shard = async (name, part) => {
    await folder.cli("run", "--shard", part, "--store", name);
    await folder.cli("export", "latest", "--store", name, "-o", `${name}.jsonl`);
  };
  await Promise.all([shard("1", "1/3"), shard("2", "2/3"), shard("3", "3/3"), shard("half", "2/2")]);
  const refused = async (pattern, ...names) => {
    const { code, stderr } = await folder.cli("merge", ...names.map((name) => `${name}.jsonl`));
    assert.equal(code, 1);
    assert.match(stderr, pattern);
  };
  await refused(/shard 2 of 3 is missing/, 1, 3);
  await refused(/given twice/, 1, 2, 2, 3);
  await refused(/number of shards/, 1, "half", 3);
  assert.match((await folder.cli("promote", "1.jsonl")).stderr, /one shard/);

  assert.equal((await folder.cli("merge", "3.jsonl", "1.jsonl", "2.jsonl")).code, 0);
  const merged = await folder.cli("diff", "baseline:production", "latest", "--json");
  assert.equal((await folder.cli("promote", "latest", "--baseline", "merged")).code, 0);
  const whole = await folder.cli("check", "--json");
  const timeless = ({ json: { change } }) => ({
    ...change,
    candidate: { ...change.candidate, run_id: 0, created_at: 0 },
  });
  assert.deepEqual([merged.code, timeless(merged)], [1, timeless(whole)]);

  folder.write(tracedFiles({ ...SPEC, cases: ids.map((id) => saying(id, "y")) }));
  await shard("2", "2/3");
  await refused(/cases or assertions/, 1, 2, 3);
});
