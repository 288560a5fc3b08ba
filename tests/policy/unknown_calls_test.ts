import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { decide, only } from "./_support.ts";

const LOST = { cases: [{ id: "a", candidate: { traced: false } }, { id: "b" }] };
const DECLARES = { candidate: { declared_tools: ["refund"] } };
const NO_REFUND = { each: "cases", require: '!("refund" in case.candidate.tools)' };
const NO_NEW_TOOLS = { each: "tools", require: 'tool.status != "added"' };

Deno.test("a blocking rule that reads what traces show is in error when a case lost its trace", async () => {
  const variables = { made: "size(calls)", few: "variables.made < 5" };
  for (
    const rule of [
      ...["tools", "calls", "drifts", "violations"].map((each) => ({ each, require: false })),
      { require: "size(calls) == 0" },
      { when: "drifts != []", require: false },
      { require: "variables.few" },
    ]
  ) {
    const { verdict, rules: [{ status, error }] } = await decide(only(rule, { variables }), LOST);
    assert.deepEqual([verdict, status], ["inconclusive", "error"]);
    assert.match(`${error.message}; ${error.help}`, /no trace.* for "a".*"trace".*"capture"/);
  }
});

Deno.test("what is known still blocks, and other rules and documents are judged as they are", async () => {
  const untraced = { traced: false };
  const agent = { kind: "agent" };
  for (
    const [policy, change, verdict] of [
      [only(NO_NEW_TOOLS), { ...LOST, tools: [{ status: "added" }] }, "block"],
      [only(NO_NEW_TOOLS), {}, "pass"],
      [only(NO_NEW_TOOLS), { cases: [{ baseline: untraced }] }, "pass"],
      [only(NO_NEW_TOOLS), { cases: [{ baseline: untraced, candidate: untraced }] }, "inconclusive"],
      [only(NO_NEW_TOOLS), { candidate: agent, cases: [{ candidate: untraced }] }, "inconclusive"],
      [only(NO_NEW_TOOLS), { baseline: agent, candidate: agent, cases: [{ candidate: untraced }] }, "inconclusive"],
      [only({ ...NO_NEW_TOOLS, level: "warn" }), LOST, "pass"],
      [only({ require: '!("tools" in changed)' }, { variables: { unread: "size(calls)" } }), LOST, "pass"],
      [only({ ...NO_NEW_TOOLS, when: 'tool.effect == "write"' }), LOST, "pass"],
      [only({ ...NO_NEW_TOOLS, when: 'tool.effect == "write"' }), { ...LOST, ...DECLARES }, "inconclusive"],
      [only({ each: "calls", when: "has(call.args.to)", require: false }), LOST, "inconclusive"],
      [only(NO_NEW_TOOLS), { cases: [{ candidate: { partly_traced: true } }] }, "inconclusive"],
      [only(NO_REFUND), LOST, "inconclusive"],
      [only({ ...NO_REFUND, when: 'case.id == "b"' }), LOST, "pass"],
    ]
  ) assert.equal((await decide(policy, change)).verdict, verdict, JSON.stringify([policy, change]));
});

Deno.test("an agent that prints no trace gets no pass from a rule on tools, then or from the saved decision", async () => {
  const agent = (reply, tools) => ({ kind: "agent", command: ["echo", JSON.stringify(reply)], tools });
  const [silent, traced] = [{ output: "ok" }, { output: "ok", trace: [] }];
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      policy: "own.yaml",
      targets: {
        baseline: agent(silent),
        declares: agent(silent, ["refund"]),
        plain: agent(silent),
        traces: agent(traced, ["refund"]),
      },
      cases: [{ id: "a", assertions: [{ type: "contains", value: "ok" }] }],
    },
    "own.yaml": { rules: [{ id: "no-new-tools", ...NO_NEW_TOOLS }] },
  });
  const [declares, plain, traces] = await Promise.all(
    ["declares", "plain", "traces"].map((it) =>
      folder.cli("check", "--baseline-target", "baseline", "-t", it, "-o", `${it}.json`)
    ),
  );
  assert.deepEqual([declares.code, plain.code, traces.code], [2, 2, 0]);
  assert.match(declares.stdout, /no-new-tools .*recorded no trace.*print "trace".*"capture"/);
  assert.equal((await folder.cli("gate", "declares.json", "--policy", "own.yaml")).code, 2);
});
