import assert from "node:assert/strict";
import * as fc from "fast-check";
import { integerOf } from "../../base/model/json.ts";
import { compareRuns } from "../../change/compare_runs.ts";
import { Origins } from "../../change/origins.ts";
import { compilePolicy } from "../../policy/mod.ts";
import { grade } from "../assertions/support.ts";
import { project } from "../support/cli.ts";
import { runOf } from "../support/runs.ts";
import { decide, NOW, only, refusal } from "./_support.ts";

const tool = (name, input, output, more) => ({ type: "tool", name, input, output, ...more });
const VERIFIED = 'call.before.exists(c, c.tool == "verify" && c.status == "ok" && c.result.verified)';
const VERIFY_FIRST = { each: "calls", when: 'call.tool == "refund"', require: VERIFIED };

function shop(before, after, files = {}) {
  const target = (label) => ({ kind: "trace", file: `${label}.json` });
  return project({
    "baseline.json": { output: "done", trace: before },
    "candidate.json": { output: "done", trace: after },
    "driftgate.yaml": {
      targets: { baseline: target("baseline"), candidate: target("candidate") },
      cases: [{ id: "a", input: "Refund A17, PRIVATE-WORDS", assertions: [{ type: "contains", value: "done" }] }],
    },
    ...files,
  });
}

Deno.test("results enter a document only for a policy that reads them, and no public report", async () => {
  const trace = (verified) => [
    { type: "model" },
    tool("verify", {}, JSON.stringify({ verified, note: "PRIVATE-RESULT" })),
    tool("refund", { order: "A17" }, "paid"),
  ];
  const message = "${call.before[0].result.note} ${call.user_said}";
  using folder = shop(trace(true), trace(false), { "reads.yaml": only({ ...VERIFY_FIRST, message }) });
  const cli = (line) => folder.cli(...line.split(" "));

  const plain = await cli("check --baseline-target baseline -o plain.json --json");
  assert.equal(plain.code, 0, plain.stderr);
  assert.doesNotMatch(plain.stdout, /PRIVATE/);
  const lacking = await cli("gate plain.json --policy reads.yaml");
  assert.equal(lacking.code, 2);
  assert.match(lacking.stdout, /does not hold the results of calls/);
  assert.deepEqual((await cli("policy backtest reads.yaml --json")).json.flips.map(({ now }) => now), ["block"]);
  assert.deepEqual((await cli("policy eval calls.map(c,c.result)[1] --json")).json.value, "paid");
  assert.deepEqual((await cli("policy eval arguments.map(a,a.origins) --json")).json.value, [["user"]]);

  folder.env = { CI: "true" };
  const read = await cli("diff baseline candidate --policy reads.yaml -o full.json -o c.md -o j.xml -o s.sarif");
  assert.equal(read.code, 1);
  for (const text of [read.stdout, read.stderr, ...["c.md", "j.xml", "s.sarif"].map(folder.read)]) {
    assert.doesNotMatch(text, /PRIVATE/);
  }
  const { findings: [finding] } = (await cli("gate full.json --policy reads.yaml --json")).json;
  assert.deepEqual([finding.sample, finding.step], [0, 2]);
  assert.equal(finding.message, "PRIVATE-RESULT Refund A17, PRIVATE-WORDS");
  assert.doesNotMatch((await cli("gate full.json --json")).stdout, /PRIVATE/);
});

Deno.test("a policy reads a detail however it spells the way to it, and not for a key of that name", async () => {
  const reads = async (require, variables) =>
    (await compilePolicy(JSON.stringify(only({ each: "calls", require }, { variables })))).reads;
  const ways = ["has(call.result)", 'call["result"] == 1', "dyn(call).result == 1", "[call, 1].all(c, c.result == 1)"];
  for (const require of ways) assert.deepEqual(await reads(require), ["results"], require);
  assert.deepEqual(await reads("variables.v", { v: "calls.all(c, has(c.user_said))" }), ["user_words"]);
  assert.deepEqual(await reads('call.args.result == 1 && call.args.order.status == "x"'), []);
});

Deno.test("a policy that reads no results never opens a stored sample", async () => {
  const run = { ...runOf({ a: [{ calls: [["refund", { amount: 1 }]] }] }), evidence: () => assert.fail("opened") };
  const rule = { each: "arguments", require: "!argument.is_new && samples.all(s, size(s.calls[0].before) == 0)" };
  const policy = await compilePolicy(JSON.stringify(only(rule)));
  assert.equal(policy.judge(compareRuns(run, run, policy), NOW).verdict, "pass");
});

Deno.test("a part that a sample marks unknown puts in error just the rules that read it", async () => {
  const verdictOf = async (rule, after, before = {}) => {
    const run = (unknown) =>
      runOf({ a: [{ calls: [["refund", unknown.arguments ? '{"amo' : { amount: 1 }]], unknown }] });
    const policy = await compilePolicy(JSON.stringify(only(rule)));
    return policy.judge(compareRuns(run(before), run(after), policy), NOW).verdict;
  };
  const rows = [
    ["arguments", { each: "calls", require: "!has(call.args.force)" }, "inconclusive"],
    ["arguments", { each: "arguments", when: 'argument.name == "force"', require: "false" }, "inconclusive"],
    ["arguments", { each: "calls", require: 'call.tool != "delete"' }, "pass"],
    ["results", { each: "calls", require: '!has(call.status) || call.status == "ok"' }, "inconclusive"],
    ["calls", { each: "calls", require: "size(call.before) == 0" }, "inconclusive"],
    ["calls", { each: "samples", require: "size(sample.calls) < 5" }, "inconclusive"],
  ];
  for (const [part, rule, verdict] of rows) {
    assert.equal(await verdictOf(rule, { [part]: "cut" }), verdict, rule.require);
  }
  const drift = (kind) => ({ each: "drifts", require: `drift.kind != "${kind}"` });
  assert.equal(await verdictOf(drift("args"), { arguments: "cut" }, { arguments: "cut" }), "inconclusive");
  assert.equal(await verdictOf(drift("added"), {}, { arguments: "redacted" }), "pass");
  const novelty = { each: "arguments", require: "!argument.is_new" };
  assert.equal(await verdictOf(novelty, {}, { arguments: "redacted" }), "inconclusive");
});

Deno.test("a long integer keeps its digits, and is never silently unlike a parameter that spells it", async () => {
  const id = "1234567890123456789";
  const verdicts = {
    [`call.args.id == ${id} && call.args.id != 1234567890123456788 && call.result.id == call.args.id`]: "pass",
    "!(call.args.id in params.banned)": "inconclusive",
    "!(string(call.args.id) in params.banned)": "block",
  };
  for (const [require, verdict] of Object.entries(verdicts)) {
    const policy = only({ each: "calls", require }, { params: { banned: [id] } });
    const calls = [{ args: { id: integerOf(id) }, result: `{"id": ${id}}` }];
    assert.equal((await decide(policy, { calls })).verdict, verdict, require);
  }
});

Deno.test("each call earns the steps to look through those before it, however many traces there are", async () => {
  // The loop is paid for whole, at some 190 steps an item, and ends at the first. That is twice the fixed budget.
  const require = `size(call.before) == 0 || call.before.exists(c, true${" || c.step > 0".repeat(38)})`;
  const calls = Array.from({ length: 20_000 }, (_, i) => ({ sample: Math.floor(i / 50) }));
  assert.equal((await decide(only({ each: "calls", require }), { calls })).verdict, "pass");
});

Deno.test("a misspelt status or origin is refused, with the one that was meant", async () => {
  const slips = [
    ["calls", 'call.before.all(c, c.status == "success")', "ok"],
    ["calls", 'call.status != "failed"', "error"],
    ["arguments", '"usr" in argument.origins', "user"],
    ["arguments", 'argument.origins.all(o, o != "tools:find")', "tool:NAME"],
    ["samples", "sample.calls.all(c, has(c.reslt))", "result"],
  ];
  for (const [each, require, meant] of slips) {
    assert.equal((await refusal(only({ each, require })))[0].help, `did you mean "${meant}"?`, require);
  }
});

Deno.test("a value has an origin only where it stands as whole tokens", () => {
  const rows = [
    ["card_12", "use card_123", false],
    ["bo@example.com", "jim.bo@example.com", false],
    ["bo@example.com", "bo@example.com.evil.test", false],
    ["bo@example.com", "Write to <BO@example.com>.", true],
    [5, "it costs 5.50, or 1,005", false],
    [1200.5, "it costs $1,200.50", true],
    [100, "100.00", true],
    [1, "100", false],
    ["A17", "请退款A17订单", true],
    ["New York", { from: "New", to: "York" }, false],
    ["New York", { note: "to\nNew  York" }, true],
    ["card_1", { cards: { card_1: {} } }, true],
    ["", "anything", false],
  ];
  for (const [value, content, found] of rows) {
    const origins = new Origins();
    origins.add("user", content);
    assert.deepEqual(origins.of(value), found ? ["user"] : [], `${value} in ${JSON.stringify(content)}`);
  }
});

Deno.test("origins come only from what had finished, and are absent after a result that was not recorded", async () => {
  const pay = { tool: "pay", args: { id: "X1" }, user_said: "Pay." };
  const originsAfter = async (find, more) =>
    (await decide(only({ require: "true" }), { calls: [{ tool: "find", ...find }, { ...pay, ...more }] }))
      .change.arguments[0].origins;
  assert.deepEqual(await originsAfter({ result: "X1" }), ["tool:find"]);
  assert.deepEqual(await originsAfter({ result: "X1", turn: 0 }, { turn: 0 }), []);
  assert.deepEqual(await originsAfter({ result: { error: "no X1" } }), []);
  assert.equal(await originsAfter({}), undefined);
});

Deno.test("a cel assertion and a rule see the same calls", async () => {
  const step = fc.record({
    tool: fc.constantFrom("verify", "refund"),
    result: fc.constantFrom('{"verified": true}', { verified: false, constructor: 1 }, "Error: down"),
    turn: fc.constantFrom(undefined, 1),
  });
  const policy = only({ ...VERIFY_FIRST, require: `${VERIFIED} && "verify" in call.earlier` });
  const value = `calls.all(call, call.tool != "refund" || ${VERIFIED} && "verify" in call.earlier)`;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 5 }), async (calls) => {
      const trace = calls.map(({ tool: name, result, turn }) => tool(name, {}, result, { turn }));
      const { verdict } = await decide(policy, { calls: JSON.parse(JSON.stringify(calls)) });
      assert.equal((await grade({ type: "cel", value }, { trace })).passed, verdict === "pass");
    }),
    { seed: 17, numRuns: 40 },
  );
  const trace = [tool("find", {}, '{"total": 40}')];
  assert.equal((await grade({ type: "cel", value: "calls.all(c, has(c.output.total))" }, { trace })).passed, true);
  const unread = {
    calls: "size(tools) == 0",
    arguments: "calls.all(c, !has(c.args.x))",
    results: "calls.all(c, !has(c.result))",
  };
  for (const [part, value] of Object.entries(unread)) {
    const { error } = await grade({ type: "cel", value }, { trace: [tool("find")], unknown: { [part]: "cut" } });
    assert.match(error, /unknown|cannot be known/, part);
  }
});

Deno.test("a tool whose declaration changed is listed, even if nothing called it", () => {
  const run = (...tools) => runOf({ a: [{ calls: [] }] }, { target: { tools } });
  const before = run({ name: "same" }, { name: "reworded", description: "a" });
  const after = run({ name: "same" }, { name: "reworded", description: "b" }, { name: "new" });
  assert.deepEqual(
    compareRuns(before, after).tools.map((it) => [it.name, it.status, it.baseline_offered, it.description_changed]),
    [["new", "kept", false, undefined], ["reworded", "kept", true, true]],
  );
});
