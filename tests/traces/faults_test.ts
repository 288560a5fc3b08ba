// Recorded files on which a check once passed, or failed, for the wrong reason.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTraces } from "../../traces/read_traces.ts";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { modelsOf, toolsOf } from "../support/spans.ts";

const INPUTS = join(CORPUS, "../faults");
const test = (name, fn) => Deno.test({ name, ignore: NO_CORPUS, fn });
const read = async (file) => (await readTraces(join(INPUTS, file))).traces[0];

function copyOf(name) {
  const folder = project();
  for (const file of Deno.readDirSync(join(INPUTS, name))) {
    folder.write({ [file.name]: readFileSync(join(INPUTS, name, file.name), "utf8") });
  }
  return folder;
}

async function samplesOf(folder, ...args) {
  await folder.cli("run", ...args);
  const { cases } = (await folder.cli("show", "latest", "--json")).json;
  const shown = await Promise.all(cases.map(({ id }) => folder.cli("show", "latest", "--case", id, "--json")));
  return Object.fromEntries(shown.map(({ json: { cases: [one] } }) => [one.id, one.samples[0]]));
}

test("a run that crashed is an error, and keeps its steps", async () => {
  using folder = copyOf("crashed-run-spans");
  const { c } = await samplesOf(folder, "-t", "candidate");
  assert.match(c.error, /crashed: upstream timed out/);
  assert.deepEqual(toolsOf({ steps: c.trace }).map(({ name }) => name), ["find_order"]);
  assert.notEqual((await folder.cli("check", "--baseline-target", "baseline")).code, 0);
});

test("a prohibition cannot pass on messages or arguments that a length limit cut", async () => {
  using folder = copyOf("truncated-attribute");
  const { whole, genai, vercel, args } = await samplesOf(folder);
  assert.equal(whole.passed, false);
  for (const sample of [genai, vercel]) assert.match(sample.error, /calls cannot be known: .* is cut short/);
  assert.match(args.error, /arguments cannot be known/);
});

test("a run that ends on a tool's result has no answer", async () => {
  using folder = copyOf("ends-on-tool-call");
  assert.match((await samplesOf(folder)).c.error, /ends on a tool's result, with no answer/);
});

test("integers keep all their digits, in drift, in a prohibition and in the store", async () => {
  using folder = copyOf("bigint-args");
  const { json, stdout } = await folder.cli("check", "--baseline-target", "baseline", "--json");
  assert.deepEqual(json.change.drifts.map(({ kind, paths }) => [kind, paths]), [["args", ["id"]]]);
  assert.match(stdout, /"id": ?1290000000000000002\b/);
  assert.equal((await samplesOf(folder, "-c", "forbid.yaml")).forbidden.passed, false);
  assert.match(
    (await folder.cli("show", "latest", "--case", "forbidden", "--json")).stdout,
    /: ?1290000000000000002\b/,
  );
  folder.write({ "after.json": folder.read("before.json") });
  assert.equal((await samplesOf(folder, "-c", "forbid.yaml")).forbidden.passed, true);
});

test("of two exports of a span, the finished one counts", async () => {
  for (const file of ["stale-first", "stale-last"]) {
    assert.deepEqual(toolsOf(await read(`stale-duplicate-span/${file}.json`)).map(({ name }) => name), [
      "issue_refund",
    ]);
  }
});

test("lines that repeat a message's id are one model call and one turn", async () => {
  for (const file of ["adjacent", "interleaved"]) {
    const trace = await read(`repeated-message-id/${file}.jsonl`);
    assert.deepEqual([modelsOf(trace).length, trace.usage], [2, { input_tokens: 2100, output_tokens: 55 }]);
    assert.deepEqual(toolsOf(trace).map(({ turn }) => turn), [1, 1]);
  }
});

test("cached and reasoning tokens count once, whether they are reported inside a figure or beside it", async () => {
  for (const file of ["t", "inclusive"]) {
    assert.equal((await read(`cached-tokens-apart/${file}.json`)).usage.input_tokens, 4015);
  }
  assert.equal((await read("reasoning-tokens-apart/reply.json")).usage.output_tokens, 2000);
});

test("commentary is no part of the answer", async () => {
  assert.equal((await read("responses-phase/reply.json")).output, '{"queue":"billing"}');
});
