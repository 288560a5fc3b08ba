import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

const records = { trace: "record.reply", passed: "record.solved", input: "record.question", metadata: "record.tags" };
const target = (file) => ({
  kind: "trace",
  file,
  records,
  tools: [{ name: "find", effect: "read" }, { name: "refund", effect: "write" }],
});
const SUITE = {
  targets: { baseline: target("old.jsonl"), candidate: target("new.jsonl") },
  defaults: {
    assertions: [
      { type: "not_contains", value: "password" },
      { type: "cel", value: "output.contains(input)" },
      { type: "javascript", value: "1 / output.split(' ').length", threshold: 0, metric: "brevity" },
    ],
  },
};

/** Traffic in which one record in five is French, one in seven goes unsolved and one in eleven refunds. */
function traffic(name, amount, edit = () => ({})) {
  return Array.from({ length: amount }, (_, i) => {
    const question = `${name}-${i}`;
    const locale = i % 5 === 0 ? "fr" : "en";
    const { solved = i % 7 !== 0, tools = i % 11 === 0 ? ["refund"] : ["find"], said = "" } = edit(i, locale);
    const trace = tools.map((tool) => ({ type: "tool", name: tool, input: { question } }));
    return JSON.stringify({
      question,
      solved,
      tags: { locale, user: question },
      reply: { output: question + said, trace },
    });
  }).join("\n");
}

async function canary(edit) {
  using folder = project({
    "driftgate.yaml": SUITE,
    "old.jsonl": traffic("old", 300),
    "new.jsonl": traffic("new", 200, edit),
  });
  const { json } = await folder.cli("check", "--baseline-target", "baseline", "--json");
  const named = (level) =>
    json.findings.filter((one) => one.level === level).map(({ rule, subject }) => `${rule} ${subject}`);
  return { ...json, blocking: named("block"), warnings: named("warn") };
}

Deno.test("two populations that behave alike pass with no finding", async () => {
  const { verdict, findings, change } = await canary();
  assert.deepEqual([verdict, findings], ["pass", []]);
  assert.deepEqual(change.slices.map(({ id, baseline, candidate }) => [id, baseline.total, candidate.total]), [
    ["locale=en", 240, 160],
    ["locale=fr", 60, 40],
  ]);
  assert.equal(change.summary.candidate.passed, 171);
  assert.ok(change.summary.delta_low < 0 && change.summary.delta_low > -0.08);
});

Deno.test("a population blocks on its pass rate in a slice, and on a score", async () => {
  const french = await canary((i, locale) => ({ solved: locale === "en" || i % 2 === 0 }));
  assert.deepEqual(french.blocking, ["no-significant-drop locale=fr"]);
  const wordy = await canary((i) => ({ said: i % 2 ? " and so on" : "" }));
  assert.equal(wordy.blocking[0], "no-score-drop all");
});

Deno.test("a population blocks on more writes or a first breach, and warns of more reads", async () => {
  const writes = await canary((i) => ({ tools: i % 3 === 0 ? ["find", "refund"] : ["find"] }));
  assert.deepEqual(writes.blocking, ["no-spreading-side-effects traffic/refund"]);
  assert.ok(writes.warnings.includes("no-call-deltas traffic/find"));
  const leak = await canary((i) => ({ said: i === 1 ? "password" : "" }));
  assert.deepEqual([leak.blocking, leak.change.cases[0].evidence], [["no-regressions traffic"], "prohibition"]);
});
