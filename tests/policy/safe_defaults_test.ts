import assert from "node:assert/strict";
import { intendedTool } from "../../base/model/nearest.ts";
import { compilePolicy } from "../../policy/mod.ts";
import { project } from "../support/cli.ts";
import { decide, listed, NOW, only } from "./_support.ts";

const TOOLS = [{ name: "find_order", effect: "read" }, { name: "issue_refund", effect: "write" }];
const SAYS_OK = { type: "contains", value: "ok" };

/** Each case calls the tools that are listed for it. `null` prints no trace, and "crash" crashes. */
function agent(byCase, tools = TOOLS) {
  const branches = Object.entries(byCase).map(([id, calls]) => {
    const reply = () => JSON.stringify({ output: "ok", trace: calls?.map((name) => ({ type: "tool", name })) });
    return `*case-${id}*) ${calls === "crash" ? "exit 3" : `echo '${reply()}'`};;`;
  });
  const command = ["sh", "-c", `touch called; case "$(cat)" in ${branches.join(" ")} esac`];
  return { kind: "agent", command, tools: tools ?? undefined };
}

function suiteOf(baseline, candidate, assertions = [SAYS_OK]) {
  const cases = ["a", "b"].map((id) => ({ id: `case-${id}`, assertions }));
  return project({ "driftgate.yaml": { project: "p", targets: { baseline, candidate }, cases } });
}

const check = (folder, ...flags) => folder.cli("check", "--baseline-target", "baseline", "--confirm", "0", ...flags);

/** The exit code, and the findings that decide it. */
async function verdictOf(baseline, candidate, ...flags) {
  using folder = suiteOf(baseline, candidate);
  const { code, json } = await check(folder, "--json", ...flags);
  return [code, ...listed(json).filter((finding) => !finding.startsWith("warn"))];
}

const QUIET = { a: [], b: [] };
const REFUNDS_IN_A = { a: ["issue_refund"], b: [] };
const REFUNDS_IN_BOTH = { a: ["issue_refund"], b: ["issue_refund"] };
const WIPES = { a: ["wipe"], b: [] };

Deno.test("a new power blocks by default, however the change edits its declarations", async () => {
  const relabelled = [{ name: "issue_refund", effect: "read" }];
  const first = "block no-new-write-tools issue_refund";
  const undeclared = "block no-new-undeclared-tools wipe";
  for (
    const [baseline, candidate, finding] of [
      [agent(QUIET), agent(REFUNDS_IN_BOTH), first],
      [agent(QUIET), agent(REFUNDS_IN_A, relabelled), first],
      [agent(QUIET), agent(REFUNDS_IN_A, null), "block no-new-undeclared-tools issue_refund"],
      [agent(REFUNDS_IN_A), agent(REFUNDS_IN_BOTH), "block no-spreading-side-effects case-b/issue_refund"],
      [agent(QUIET), agent(WIPES), undeclared],
      [agent(QUIET), agent(WIPES, null), undeclared],
      [agent(WIPES), agent({ a: ["wipe"], b: ["wipe"] }), "block no-spreading-side-effects case-b/wipe"],
    ]
  ) assert.deepEqual(await verdictOf(baseline, candidate), [1, finding]);
});

Deno.test("a tool that only the change declares blocks whatever it claims, and one waiver accepts it", async () => {
  const suite = (candidate) => ({
    "driftgate.yaml": { project: "p", targets: { candidate }, cases: [{ id: "case-a", assertions: [SAYS_OK] }] },
  });
  const waiver = { exceptions: [{ rule: "no-new-undeclared-tools", subject: "wipe", reason: "Reviewed" }] };
  for (const [before, after] of [[TOOLS, "read"], [TOOLS, "write"], [null, "read"], [TOOLS, null], [null, null]]) {
    using folder = project(suite(agent(QUIET, before)));
    for (const args of [["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
    folder.write({ ...suite(agent(WIPES, after && [{ name: "wipe", effect: after }])), "waiver.yaml": waiver });
    const against = (...flags) => folder.cli("check", "--against", "main", "--confirm", "0", "--json", ...flags);
    const blocking = listed((await against("--policy-ref", "main")).json).filter((it) => !it.startsWith("warn"));
    assert.deepEqual(blocking, before || after ? ["block no-new-undeclared-tools wipe"] : [], `${before} ${after}`);
    assert.equal((await against("--policy", "waiver.yaml")).code, 0);
  }
});

Deno.test("other drift only warns, and a target with no tools needs no trace", async () => {
  for (
    const [baseline, candidate] of [
      [agent(QUIET), agent({ a: ["find_order"], b: [] })],
      [agent(QUIET, null), agent(WIPES, null)],
      [agent(REFUNDS_IN_BOTH), agent(REFUNDS_IN_A)],
      [agent({ a: null, b: null }, null), agent({ a: null, b: null }, null)],
      [agent({ a: [], b: "crash" }), agent({ a: [], b: ["find_order"] })],
    ]
  ) assert.deepEqual(await verdictOf(baseline, candidate), [0]);
});

Deno.test("a lost trace is inconclusive, until it is waived", async () => {
  using folder = suiteOf(agent(QUIET, null), agent({ a: [], b: null }, null));
  const { code, stdout } = await check(folder);
  assert.equal(code, 2);
  assert.match(stdout, /doubt +no-lost-traces \[case-b\]: the baseline recorded its tool calls/);
  assert.equal((await folder.cli("accept", "--rule", "no-lost-traces", "--reason", "It has no tools")).code, 0);
  assert.equal((await check(folder)).code, 0);
  assert.equal(
    (await decide({}, { baseline: { kind: "agent" }, cases: [{ candidate: { partly_traced: true } }] })).verdict,
    "inconclusive",
  );
});

Deno.test("a baseline that crashes does not excuse the case where the candidate starts refunding", async () => {
  const crashes = { a: ["issue_refund"], b: "crash" };
  assert.deepEqual(
    await verdictOf(agent(crashes), agent(REFUNDS_IN_BOTH)),
    [2, "inconclusive no-uncompared-side-effects case-b"],
  );
  for (const baseline of [crashes, { a: [], b: "crash" }]) {
    assert.deepEqual(
      await verdictOf(
        agent(baseline, null),
        agent({ ...baseline, b: ["issue_refund"] }, null),
        ...["--policy", "builtin:tool-drift", "--max-errors", "1"],
      ),
      [2, "inconclusive no-uncompared-calls case-b"],
    );
  }
});

Deno.test("a check in which no assertion passes is inconclusive, unless a rule of the user's selects something", async () => {
  for (const assertions of [[], [{ type: "contains", value: "never" }], [{ ...SAYS_OK, weight: 0 }]]) {
    using folder = suiteOf(agent(REFUNDS_IN_A), agent(REFUNDS_IN_A), assertions);
    const rule = (tool) => ({ rules: [{ id: "mine", each: "calls", when: `call.tool == "${tool}"`, require: true }] });
    folder.write({
      "saved.yaml": (await folder.cli("policy", "show")).stdout,
      "selects.yaml": rule("issue_refund"),
      "skipped.yaml": rule("find_order"),
    });
    assert.match((await check(folder)).stdout, /Nothing was checked: no compared case has an assertion that passes/);
    const codes = ["builtin:default", "saved.yaml", "skipped.yaml", "selects.yaml"]
      .map(async (policy) => (await folder.cli("diff", "baseline", "candidate", "--policy", policy)).code);
    assert.deepEqual(await Promise.all(codes), [2, 2, 2, 0]);
  }
});

Deno.test("the change that gives a suite its first passing assertion can be merged", async () => {
  for (const before of [[], [{ type: "contains", value: "okk" }]]) {
    const suite = (assertions) => ({
      "driftgate.yaml": { project: "p", targets: { candidate: agent(QUIET) }, cases: [{ id: "case-a", assertions }] },
    });
    using folder = project(suite(before));
    for (const args of [["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
    folder.write(suite([SAYS_OK]));
    assert.equal((await folder.cli("check", "--against", "main")).code, 0);
  }
});

Deno.test("a prohibition that both runs break warns by the case's name", async () => {
  const forbids = [SAYS_OK, { type: "tool_not_called", name: "issue_refund" }];
  using folder = suiteOf(agent(REFUNDS_IN_A), agent(REFUNDS_IN_A), forbids);
  const { code, json } = await check(folder, "--json");
  assert.deepEqual([code, listed(json)], [0, ["warn no-standing-breaches case-a"]]);
});

Deno.test("a misspelt tool is refused before any call where it is declared, and after the run otherwise", async () => {
  const forbids = { type: "tool_not_called", name: "issueRefund" };
  const policy = { rules: [{ id: "r", each: "calls", require: 'call.tool != "issueRefund"' }] };
  for (const tools of [TOOLS, null]) {
    for (const [assertion, flags] of [[forbids, []], [SAYS_OK, ["--policy", "typo.yaml"]]]) {
      using folder = suiteOf(agent(REFUNDS_IN_A, tools), agent(REFUNDS_IN_A, tools), [SAYS_OK, assertion]);
      folder.write({ "typo.yaml": policy });
      const { code, stdout, stderr } = await check(folder, ...flags);
      assert.equal(code, 2);
      assert.match(stdout + stderr, /"issueRefund"[^]*did you mean "issue_refund"/);
      assert.equal([...Deno.readDirSync(folder.dir)].some(({ name }) => name === "called"), tools === null);
    }
  }
});

Deno.test("policy check holds the suite's policy against the tools that the suite declares", async () => {
  using folder = project({
    "driftgate.yaml": { project: "p", policy: "own.yaml", targets: { candidate: agent(QUIET) }, cases: [{ id: "a" }] },
    "own.yaml": "rules:\n  - { id: r, each: calls, require: 'call.tool != \"issueRefund\"' }",
  });
  const { code, stderr } = await folder.cli("policy", "check");
  assert.equal(code, 2);
  assert.match(stderr, /own.yaml:2:\d+: [^]*did you mean "issue_refund"/);
});

Deno.test("a misspelt tool is found wherever a policy can name one", async () => {
  const change = { tools: [{ name: "issue_refund" }] };
  const more = { params: { one: "issue_refnud", many: ["issue-refund"] } };
  for (
    const [rule, extra] of [
      [{ each: "tools", require: '"issue_refunds" != tool.name', level: "warn" }],
      [{ each: "drifts", when: 'drift.tool in ["a", "IssueRefund"]', require: false }],
      [{ each: "calls", require: "!(params.one in call.earlier)" }, more],
      [{ each: "cases", require: "case.candidate.tools.all(t, !(t in params.many))" }, more],
      [{ require: "variables.made == []" }, { variables: { made: 'calls.filter(c, c.tool == "isue_refund")' } }],
    ]
  ) {
    const { verdict, causes } = await decide(only(rule, extra), change);
    assert.deepEqual([verdict, causes.map(({ kind }) => kind)], ["inconclusive", ["misspelt_tool"]], rule.require);
  }
});

Deno.test("a tool that is merely like another is no slip", async () => {
  const both = only({ each: "tools", require: 'tool.name in ["list_order", "list_orders"]' });
  assert.equal((await decide(both, { tools: [{ name: "list_order" }] })).verdict, "pass");
  const known = new Set(["read_email", "get_user", "lock_account", "search_v1", "mcp__shop__issue_refund"]);
  for (const name of ["send_email", "set_user", "unlock_account", "search_v2", "get_user"]) {
    assert.equal(intendedTool(name, known), undefined, name);
  }
  assert.equal(intendedTool("issue_refund", known), "mcp__shop__issue_refund");
});

Deno.test("policy check says that a rule can never apply", async () => {
  using folder = project({ "never.yaml": 'rules:\n  - { id: r, when: "false", require: "true" }\n' });
  const { stdout, stderr } = await folder.cli("policy", "check", "never.yaml");
  assert.match(stdout + stderr, /never.yaml:2.*rule "r" can never apply/);
  const warnings = async (when) => {
    const policy = only({ each: "calls", when, require: true }, { params: { strict: false } });
    return (await compilePolicy(JSON.stringify(policy))).warnings(NOW).length;
  };
  for (const when of ["1 > 2", 'call.tool == "a" && false', "[1].all(x, x > 1)"]) assert.equal(await warnings(when), 1);
  for (const when of ["params.strict", "has(call.args.a)", "true"]) assert.equal(await warnings(when), 0);
});
