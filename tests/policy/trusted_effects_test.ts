import assert from "node:assert/strict";
import { judgeUnvouched, trustedEffects } from "../../gate/trusted_effects.ts";
import { compilePolicy, exampleChange } from "../../policy/mod.ts";
import { NOW, only } from "./_support.ts";

const pay = (effect) => [{ name: "pay", effect }];

/** The verdict on a change that starts to call "pay", and claims that it is declared and only reads. */
async function verdictOf(rule, declarations) {
  const claim = [{ tool: "pay", effect: "read" }];
  const tools = [{ name: "pay", effect: "read", declared: true, status: "added" }];
  const change = exampleChange({ tools, calls: claim, drifts: claim });
  const policy = await compilePolicy(JSON.stringify(only(rule)));
  const effects = trustedEffects(Object.values(declarations).flat());
  return judgeUnvouched(change, effects, (judged) => policy.judge(judged, NOW)).verdict;
}

Deno.test("calls and drifts have the trusted commit's effect, as tools do", async () => {
  for (const item of ["tool", "call", "drift"]) {
    const rule = { each: `${item}s`, require: `${item}.effect != "write"` };
    assert.equal(await verdictOf(rule, { candidate: pay("read") }), "pass", item);
    assert.equal(await verdictOf(rule, { candidate: pay("write") }), "block", item);
  }
});

Deno.test("a tool that only the change declares is undeclared", async () => {
  assert.equal(await verdictOf({ each: "tools", require: "tool.declared" }, {}), "block");
});

Deno.test("where the commit's targets disagree, read loses", async () => {
  const rule = { each: "tools", require: 'tool.effect != "write"' };
  assert.equal(await verdictOf(rule, { candidate: pay("read"), other: pay("write") }), "block");
});

Deno.test("an undeclared tool on which a rule about external ones cannot be evaluated does not pass", async () => {
  const rule = { each: "calls", when: 'call.effect == "external"', require: "call.args.approved" };
  assert.equal(await verdictOf(rule, {}), "inconclusive");
});
