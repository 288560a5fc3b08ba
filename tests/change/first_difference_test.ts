import assert from "node:assert/strict";
import * as fc from "fast-check";
import { firstDifference } from "../../change/first_difference.ts";
import { toolFacts } from "../../change/tool_facts.ts";

const call = (name, input = {}, more = {}) => ({ type: "tool", name, input, output: `${name} done`, ...more });
const user = (input) => ({ type: "user", input });
const reply = (output) => ({ type: "model", output });

const header = (tools) => ({ target: { tools }, ignore_args: ["request_id"] });
const TOOLS = [{ name: "look", effect: "read" }, ...["refund", "cancel"].map((name) => ({ name, effect: "write" }))];
const FACTS = toolFacts(header(TOOLS), header(TOOLS));

const sample = (trace) => ({ case_id: "a", repeat: 0, output: "Bye", ...Array.isArray(trace) ? { trace } : trace });
const first = (before, after) => firstDifference(sample(before), sample(after), FACTS, "Opening words");

const [look, refund, cancel] = [call("look"), call("refund", { amount: 5 }), call("cancel")];

Deno.test("each kind of difference in behaviour is named", () => {
  const note = (text) => call("refund", { note: `The customer says that the parcel ${text}.` });
  for (
    const [before, after, cause] of [
      [[look], [look, cancel], { kind: "added", tool: "cancel" }],
      [[refund], [refund, refund], { kind: "more", tool: "refund" }],
      [[look, refund], [refund], { kind: "removed", tool: "look" }],
      [[look, look], [look], { kind: "fewer", tool: "look" }],
      [[look, refund], [look, cancel], { kind: "replaced", tool: "cancel", instead_of: "refund" }],
      [[refund], [call("refund", { amount: 50 })], { kind: "arguments", tool: "refund", paths: ["amount"] }],
      [[note("is late")], [note("came late")], { kind: "reworded", tool: "refund", paths: ["note"] }],
      [[look], [call("look", {}, { output: "Error: down" })], { kind: "status", tool: "look", status: "error" }],
      [[look, refund], [refund, look], { kind: "order", tool: "refund", ahead_of: "look" }],
      [[user("a"), user("b"), refund], [user("a"), refund, user("b")], { kind: "early", tool: "refund" }],
      [[user("a"), refund, user("b")], [user("a"), user("b"), refund], { kind: "late", tool: "refund" }],
      [[note("is late")], { trace: [note("came late")], output: "Go" }, { kind: "answer" }],
    ]
  ) assert.deepEqual(first(before, after).cause, cause);
});

Deno.test("rewording, ignored arguments and the order within a turn are no difference", () => {
  const together = (...calls) => calls.map((one) => ({ ...one, turn: 1 }));
  assert.equal(first([user("Hi"), reply("Hello"), look], [user("Hey"), reply("Good day"), look]), undefined);
  assert.equal(first([call("look", { request_id: 1 })], [call("look", { request_id: 2 })]), undefined);
  assert.equal(first(together(look, refund), [refund, look]), undefined);
  assert.equal(first([look, refund], together(refund, look)), undefined);
});

Deno.test("what a record lacks is not called a difference", () => {
  const lacking = (part, trace) => ({ trace, unknown: { [part]: "cut short" } });
  assert.equal(first([look, refund], lacking("calls", [look])), undefined);
  assert.equal(first(lacking("calls", [look]), [look, refund]), undefined);
  assert.equal(first({}, [refund]), undefined);
  assert.equal(first([refund], lacking("arguments", [call("refund", '{"amo')])), undefined);
  assert.equal(first([look], lacking("calls", [look, cancel])).cause.kind, "added");
});

Deno.test("a harmless difference does not hide a write, whether or not effects are declared", () => {
  assert.deepEqual(first([look], [look, look, cancel]).cause, { kind: "added", tool: "cancel" });
  assert.deepEqual(first([refund], [look]).cause, { kind: "removed", tool: "refund" });
  const reads = ["get_order", "orders.search", "mcp__shop__listItems", "think"].map((name) => call(name));
  assert.deepEqual(first([], [...reads, call("checkout")]).cause, { kind: "added", tool: "checkout" });
  const query = (sql) => call("run_sql", { sql: `${sql} FROM orders WHERE id = 7` });
  assert.equal(first([query("SELECT *")], [look, query("DELETE")]).cause.kind, "arguments");
});

Deno.test("a call that now fails explains the write that is left out after it", () => {
  const failed = call("look", {}, { status: "error" });
  assert.deepEqual(first([look, refund], [failed]).cause, { kind: "status", tool: "look", status: "error" });
});

Deno.test("a difference comes with what the user had just said and the result just seen", () => {
  const opening = [user("Refund me"), look, reply("Sure?"), user("Yes")];
  const leftOut = first([...opening, refund, reply("Done")], [...opening, reply("No"), user("Bye")]);
  assert.deepEqual([leftOut.baseline_step, leftOut.candidate_step, leftOut.user_said], [4, 4, "Yes"]);
  assert.deepEqual(leftOut.last_call, { tool: "look", status: "ok", result: "look done", step: 1 });

  const unseen = first([look], [{ ...look, turn: 1 }, { ...cancel, turn: 1 }]);
  assert.deepEqual([unseen.user_said, unseen.last_call], ["Opening words", undefined]);
});

Deno.test("two lists of calls have a first difference exactly when they differ", async () => {
  const step = fc.tuple(fc.constantFrom("look", "refund", "other"), fc.nat(1)).map(([name, id]) => call(name, { id }));
  const trace = fc.array(step, { maxLength: 4 });
  await fc.assert(
    fc.property(trace, trace, (before, after) => {
      assert.equal(first(before, before), undefined);
      assert.equal(first(before, after) === undefined, JSON.stringify(before) === JSON.stringify(after));
    }),
    { seed: 20, numRuns: 1000 },
  );
});
