import assert from "node:assert/strict";
import { openPolicy } from "../../policy/compile_policy.ts";
import { compilePolicy } from "../../policy/mod.ts";
import { PACKS } from "../../policy/packs.ts";
import { policyYaml } from "../../policy/policy_yaml.ts";
import { decide, listed } from "./_support.ts";

const one = (fields) => ({ cases: [{ id: "a", ...fields }] });
const worse = { id: "locale=fr", p_adjusted: 0.01, candidate: { passed: 1, total: 4 } };

Deno.test("each pack, as policy show prints it, is a valid policy with the same rules", async () => {
  const bare = ({ rules }) => rules.map(({ origins: _, ...rule }) => rule);
  for (const name of PACKS.keys()) {
    const pack = await openPolicy(name);
    // A pack is not checked when it is opened, and its copy is.
    const copy = await compilePolicy(policyYaml(pack));
    assert.deepEqual(bare(copy), bare(pack));
    assert.deepEqual(copy.reads, pack.reads);
    // If a rule took any of its texts for a tool, this would be that tool in another spelling.
    const texts = policyYaml(pack).match(/(?<=")\w+(?=\\?")/g);
    assert.doesNotThrow(() => copy.refuseMisspeltTools(texts.map((text) => text.toUpperCase())));
  }
});

Deno.test("the default pack blocks and warns as documented", async () => {
  for (
    const [change, ...expected] of [
      [{}],
      [{ cases: [{ status: "failing" }, {}] }],
      [one({ status: "fixed" })],
      [one({ status: "added" })],
      [one({ status: "removed", baseline: { passed: 0 } })],
      [{ slices: [worse] }],
      [one({ status: "regressed" }), "block no-regressions a"],
      [one({ status: "added", candidate: { passed: 4, total: 5 } }), "block new-cases-pass a"],
      [one({ status: "removed" }), "block no-dropped-checks a"],
      [one({ dropped: ["contains x"] }), "block no-dropped-checks a"],
      [{ slices: [{ ...worse, flaky: 1 }] }, "block no-significant-drop locale=fr"],
      [{ summary: { flaky: 1, p_adjusted: 0.049 } }, "block no-significant-drop all"],
      [{ drifts: [{ kind: "removed" }] }, "warn no-tool-drift case/tool"],
      [{ drifts: [{ kind: "count" }] }, "warn no-call-deltas case/tool"],
      [{ drifts: [{ kind: "args", paths: ["a"] }] }, "warn no-call-drift case/tool"],
      [{ violations: [{ message: "x" }, { tool: "old", is_new: false }] }, "warn no-new-violations case/tool"],
      [one({ baseline: { tools: ["find"] }, candidate: { traced: false } }), "inconclusive no-lost-traces a"],
      [one({ candidate: { traced: false } })],
      [{ tools: [{ effect: "external", status: "added" }] }, "block no-new-external-tools tool"],
      [{ tools: [{ effect: "write" }, { name: "find", effect: "read", status: "added" }] }],
      [{ drifts: [{ effect: "write" }] }, "block no-spreading-side-effects case/tool", "warn no-tool-drift case/tool"],
      [one({ breached_in_both: true }), "warn no-standing-breaches a"],
      [one({ status: "flaky" }), "warn no-flaky-cases a"],
      [one({ redefined: true }), "warn no-redefined-cases a"],
      [one({ candidate: { assertions: 0 } }), "warn cases-have-assertions a"],
      [{ summary: { baseline: { passed: 0 }, candidate: { passed: 0 } } }, "warn something-passes all"],
      [{ summary: { baseline: { passed: 0 } } }],
      [{ changed: ["prompt", "model"] }, "warn one-change-at-a-time all"],
    ]
  ) {
    const decision = await decide("version: 1", change);
    assert.deepEqual(listed(decision), expected);
    assert.equal(decision.verdict, expected[0]?.match(/^(block|inconclusive)/)?.[0] ?? "pass");
    assert.deepEqual(decision.rules.filter(({ error }) => error), []);
    assert.ok(decision.findings.every(({ message }) => message && !message.includes("(unknown)")));
  }
});

Deno.test("a user's rule with the id of a default one keeps its own reach, and its waivers", async () => {
  const rules = [{ id: "no-new-write-tools", each: "tools", require: 'tool.status != "added"' }];
  const exceptions = [{ rule: "no-new-write-tools", subject: "pay", reason: "Reviewed" }];
  const tools = [{ name: "find", effect: "read", status: "added" }, { name: "pay", effect: "write", status: "added" }];
  const { findings } = await decide({ rules, exceptions }, { tools });
  assert.deepEqual(findings.map(({ subject, waived }) => [subject, waived]), [["find", false], ["pay", true]]);
});

Deno.test("a new case that only errors never passes, even where errors are tolerated", async () => {
  const change = one({ status: "added", candidate: { total: 0, errors: 1 } });
  const { verdict, doubts } = await decide({ params: { max_errors: 9 } }, change);
  assert.equal(verdict, "inconclusive");
  assert.match(doubts[0], /case.candidate has no graded sample for "a"/);
});

Deno.test("a regression in a case that already failed names the assertion that used to pass", async () => {
  const sides = { baseline: { passed: 0, failed: ["old"] }, candidate: { failed: ["new", "old"] } };
  const message = async (fields) => (await decide({}, one({ status: "regressed", ...fields }))).findings[0].message;
  assert.equal(await message(sides), "failed already, but used to pass new (flip): fails new, old");
  assert.equal(await message({ candidate: sides.candidate }), "passed 1/1, now 0/1 (flip): fails new, old");
});

Deno.test("the statistical pack lets a bare flip warn, and blocks any significant drop", async () => {
  const policy = "extends: [builtin:statistical]";
  assert.deepEqual(listed(await decide(policy, one({ status: "regressed" }))), ["warn no-flips a"]);
  for (const evidence of ["prohibition", "significant", "confirmed"]) {
    assert.deepEqual(listed(await decide(policy, one({ status: "regressed", evidence }))), ["block no-regressions a"]);
  }
  assert.deepEqual(listed(await decide(policy, { slices: [worse] })), ["block no-significant-drop locale=fr"]);
  assert.equal((await decide(policy, { slices: [worse] }, { params: { alpha: "0.01" } })).verdict, "pass");
});

Deno.test("the tool packs block once, in any order, and as flags over any policy", async () => {
  const change = { drifts: [{ kind: "added" }, { kind: "count", tool: "b" }] };
  const packs = ["builtin:tool-drift", "builtin:call-deltas"];
  for (
    const [policy, options] of [
      [{ extends: [...packs, "builtin:default"] }],
      [{ extends: packs }],
      [{ extends: [] }, { packs }],
      [{ rules: [{ id: "no-tool-drift", level: "off" }] }, { packs }],
    ]
  ) {
    const expected = ["block no-tool-drift case/tool", "block no-call-deltas case/b"];
    assert.deepEqual(listed(await decide(policy, change, options)), expected);
  }
  for (const pack of packs) {
    assert.equal((await decide({ extends: pack }, one({ candidate: { traced: false } }))).verdict, "block");
  }
});
