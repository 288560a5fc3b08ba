import assert from "node:assert/strict";
import { compareRuns } from "../../change/mod.ts";
import { calling, runOf } from "../support/runs.ts";

const declaring = (...tools) => runOf({ a: [calling("pay")] }, { target: { tools } });
const pay = (effect) => ({ name: "pay", effect });

Deno.test("a tool has today's effect, and editing its declaration is a change of tools", () => {
  const { tools, changed } = compareRuns(declaring(pay("read")), declaring(pay("write")));
  assert.deepEqual([tools[0].effect, changed], ["write", ["tools"]]);
});

Deno.test("deleting a declaration keeps the tool's effect, and leaves it undeclared", () => {
  const [{ effect, declared }] = compareRuns(declaring(pay("write")), declaring()).tools;
  assert.deepEqual([effect, declared], ["write", false]);
});

Deno.test("an argument is compared once the suite stops ignoring it, and an empty path ignores nothing", () => {
  const paying = (amount, ignore_args) => runOf({ a: [calling(["pay", { amount }])] }, { ignore_args });
  for (const [before, after] of [[["amount"], []], [[], ["."]]]) {
    const { drifts } = compareRuns(paying(1, before), paying(2, after));
    assert.deepEqual(drifts.map(({ paths }) => paths), [["amount"]]);
  }
});

Deno.test("a violation is new although the baseline had its kind with another tool", () => {
  const violating = (tool) => runOf({ a: [{ violations: [{ tool, kind: "undeclared_tool", message: "" }] }] });
  assert.equal(compareRuns(violating("look"), violating("pay")).violations[0].is_new, true);
});
