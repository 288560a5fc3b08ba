import assert from "node:assert/strict";
import { compareRuns } from "../../change/mod.ts";
import { calling, runOf } from "../support/runs.ts";

const compare = (before, after, header = {}) => compareRuns(runOf({ a: before }), runOf({ a: after }, header));
const describe = ({ drifts }) => drifts.map(({ tool, kind, paths }) => [tool, kind, ...paths].join(" "));
const drifts = (before, after, header) => describe(compare([calling(...before)], [calling(...after)], header));
const argDrifts = (before, after, header) => drifts([["f", before]], [["f", after]], header);

Deno.test("the five kinds of drift", () => {
  assert.deepEqual(drifts(["f", "g"], ["h", "f"]), ["g removed", "h added"]);
  assert.deepEqual(drifts([["f", { x: 1 }], "g"], ["g", ["f", { x: 2 }], "f"]), ["f count"]);
  assert.deepEqual(drifts(["f", "g", "h"], ["g", "f", "h"]), ["f order", "g order"]);
  assert.deepEqual(argDrifts({ card: { number: 1, kind: "x" } }, { card: { number: 2, kind: "x" }, note: null }), [
    "f args card.number note",
  ]);
  assert.deepEqual(drifts([["f", { x: 1 }], "g"], ["g", ["f", { x: "1" }]]), ["f order", "f args x", "g order"]);
});

Deno.test("calls of one tool are matched by content before position", () => {
  const [one, two, three] = [["f", { x: 1 }], ["f", { y: 2 }], ["f", { x: 3 }]];
  assert.deepEqual(drifts([one, two], [two, one]), ["f order"]);
  assert.deepEqual(drifts([one, two], [two, three]), ["f args x"]);
});

Deno.test("the order of argument keys is no drift, but that of a list is", () => {
  assert.deepEqual(argDrifts({ a: 1, b: { c: 1, d: 2 } }, { b: { d: 2, c: 1 }, a: 1 }), []);
  assert.deepEqual(argDrifts(undefined, {}), []);
  assert.deepEqual(argDrifts({ ids: [1, 2] }, { ids: [2, 1] }), ["f args ids.0 ids.1"]);
  assert.deepEqual(argDrifts({ ids: [] }, { ids: {} }), ["f args ids"]);
  assert.deepEqual(argDrifts(JSON.parse('{"__proto__": {}}'), { constructor: {} }), ["f args __proto__ constructor"]);
});

Deno.test("ignore_args works for the suite and for one tool", () => {
  const args = (n) => ({ id: n, meta: { at: n }, items: [{ key: n, sku: "x" }] });
  const ignore_args = ["id", "meta", "items[*].key"];
  assert.deepEqual(argDrifts(args(1), args(2), { ignore_args }), []);
  assert.deepEqual(argDrifts({ ids: 1, of: { id: 1 } }, { ids: 2, of: { id: 2 } }, { ignore_args }), [
    "f args ids of.id",
  ]);
  const target = { tools: [{ name: "f", ignore_args: ["id"] }] };
  const calls = (id) => [["f", { id }], ["g", { id }]];
  assert.deepEqual(drifts(calls(1), calls(2), { target }), ["g args id"]);
});

Deno.test("an ignored argument hides nothing else", () => {
  const header = { ignore_args: ["meta.at", "pair.0"] };
  assert.deepEqual(argDrifts({}, { meta: { at: 1 } }, header), []);
  assert.deepEqual(argDrifts({ pair: [1, 1] }, { pair: [2, 2] }, header), ["f args pair.1"]);
});

Deno.test("with repeats, drift is what one side does and the other never", () => {
  const [one, two, three] = [1, 2, 3].map((x) => calling(["f", { x, y: x === 2 }]));
  assert.deepEqual(describe(compare([one, two, one], [two, one, two])), []);
  assert.deepEqual(describe(compare([two, one], [one, two, three])), ["f args x"]);
  assert.deepEqual(describe(compare([one, one], [one, calling(["f", { x: 1, y: false }], "g")])), ["g added"]);
  assert.deepEqual(describe(compare([one, one], [one, calling()])), ["f count"]);
});

Deno.test("no trace is not the same as no calls, except from a prompt", () => {
  const lost = compare([calling("f")], "P");
  assert.deepEqual([lost.drifts, lost.tools, lost.cases[0].candidate.traced], [[], [], false]);
  assert.deepEqual(compare("P", [calling("f")]).drifts, []);
  assert.deepEqual(compare([calling("f")], [{ passed: undefined, calls: [] }]).drifts, []);
  assert.equal(compare([calling("f")], [calling()]).tools[0].status, "removed");
  const replaced = compareRuns(runOf({ a: "P" }, { target: { kind: "prompt" } }), runOf({ a: [calling("f")] }));
  assert.deepEqual([describe(replaced), replaced.tools[0].status], [["f added"], "added"]);
});

Deno.test("a tool's status follows calls, not declarations", () => {
  const target = { tools: [{ name: "refund", effect: "write" }, { name: "idle" }] };
  assert.deepEqual(compare([calling("find")], [calling("find", "refund", "refund")], { target }).tools, [
    {
      name: "find",
      effect: "unknown",
      declared: false,
      status: "kept",
      baseline_calls: 1,
      candidate_calls: 1,
      offered: false,
    },
    {
      name: "refund",
      effect: "write",
      declared: true,
      status: "added",
      baseline_calls: 0,
      candidate_calls: 2,
      offered: true,
    },
  ]);
});

Deno.test("confirming samples do not swell the counts, and hide no tool", () => {
  const { tools, calls } = compare([calling("f")], [calling("f"), { confirming: true, calls: ["f", "g"] }]);
  assert.deepEqual(tools.map((tool) => `${tool.name} ${tool.status} ${tool.candidate_calls}`), [
    "f kept 1",
    "g added 1",
  ]);
  assert.equal(calls.length, 3);
});

Deno.test("calls show any arguments, and the tools called earlier in the same sample", () => {
  const { calls } = compare("P", [calling(["f", "rm -rf"], ["g", [1]], ["f", 0], "h"), calling("h")]);
  assert.deepEqual(calls.map(({ sample, args, earlier }) => [sample, args, earlier]), [
    [0, { value: "rm -rf" }, []],
    [0, { value: [1] }, ["f"]],
    [0, { value: 0 }, ["f", "g"]],
    [0, {}, ["f", "g"]],
    [1, {}, []],
  ]);
});

Deno.test("a violation is listed once, and is new unless the baseline had one like it", () => {
  const [old, fresh] = ["invalid_args", "undeclared_tool"].map((kind) => ({ tool: "f", kind, message: kind }));
  const { violations } = compare([{ violations: [old] }], [{ violations: [fresh, old] }, { violations: [old] }]);
  assert.deepEqual(violations, [{ case_id: "a", ...old, is_new: false }, { case_id: "a", ...fresh, is_new: true }]);
});
