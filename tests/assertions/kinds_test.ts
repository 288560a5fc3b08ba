import assert from "node:assert/strict";
import { compileSchema } from "../../assertions/json_schema.ts";
import { project } from "../support/cli.ts";
import { which } from "../support/programs.ts";
import { call, grade, verdict } from "./support.ts";

const refund = {
  trace: [
    { type: "model" },
    call("verify", { id: 7 }),
    call("refund", { amount: 20, card: { last4: "1234", brand: "visa" }, items: [1, 2] }),
    call("refund", { amount: 900 }),
    { type: "final" },
  ],
};
const small = { type: "object", properties: { amount: { maximum: 500 } } };
const tools = [{ name: "verify" }, { name: "refund" }];
const unread = (kind, tool) => ({ trace: [], violations: [{ kind, tool, message: "m" }] });

const TABLE = [
  [{ type: "contains", value: "REFUND" }, "A refund", "pass"],
  [{ type: "contains", value: "REFUND", case_sensitive: true }, "A refund", "fail"],
  [{ type: "not_contains", value: "caf\u00e9" }, "CAFE\u0301", "fail"],
  [{ type: "not-contains", value: "secret" }, "", "pass"],
  [{ type: "regex", pattern: "^a", flags: "i" }, "Ab", "pass"],
  [{ type: "regex", value: "^a" }, "Ab", "fail"],
  [{ type: "max_length", value: 2 }, "😀😀", "pass"],
  [{ type: "max_length", value: 2 }, "abc", "fail"],
  [{ type: "json_schema", schema: { type: "boolean" } }, "false", "pass"],
  [{ type: "json_schema", schema: {} }, "prose", "fail"],
  [{ type: "json_schema", schema: { required: ["constructor"] } }, "{}", "fail"],
  [{ type: "json_schema", schema: { prefixItems: [{ type: "string" }] } }, "[1]", "fail"],
  [{ type: "json_schema", schema: { dependentRequired: { a: ["b"] } } }, '{"a":1}', "fail"],
  [{ type: "json_schema", schema: { $async: true, type: "string" } }, "1", "fail"],
  [{ type: "json_schema", schema: { format: "date" } }, '"2027-02-30"', "fail"],
  [{ type: "json_schema", schema: { pattern: "^a\\-b$" } }, '"a-b"', "pass"],
  [{ type: "contains_json" }, 'a { brace, then ```json\n{"a": "}"}\n```', "pass"],
  [{ type: "tool_called", name: "refund", min_times: 2, max_times: 2 }, refund, "pass"],
  [{ type: "tool_called", name: "refund", max_times: 1 }, refund, "fail"],
  [{ type: "tool_called", name: "refund", args: { card: { last4: "1234" } } }, refund, "pass"],
  [{ type: "tool_called", name: "refund", args: { items: [1] } }, refund, "fail"],
  [{ type: "tool_called", name: "refund", args: { constructor: 1 } }, refund, "fail"],
  [{ type: "tool_not_called", name: "refund" }, refund, "fail"],
  [{ type: "tool_not_called", name: "refund" }, { trace: [] }, "pass"],
  [{ type: "tool_not_called", name: "refund" }, unread("malformed_step", "refund"), "fail"],
  [{ type: "tool_not_called", name: "refund" }, unread("missing_tool_name", ""), "fail"],
  [{ type: "tool_not_called", name: "refund" }, unread("malformed_step", "other"), "pass"],
  [{ type: "tool_args_match", name: "refund", schema: small }, refund, "pass"],
  [{ type: "tool_args_match", name: "refund", schema: small, match: "all" }, refund, "fail"],
  [{ type: "tool_args_match", name: "other", schema: small, match: "all" }, refund, "fail"],
  [{ type: "no_undeclared_tools" }, refund, "pass", { tools }],
  [{ type: "no_undeclared_tools" }, refund, "fail", { tools: [tools[0]] }],
  [{ type: "no_undeclared_tools" }, refund, "fail"],
  [{ type: "no_undeclared_tools" }, unread("malformed_step", ""), "fail"],
  [{ type: "max_steps", value: 4, step_type: "all" }, refund, "fail"],
  [{ type: "max_steps", value: 3, step_type: "tool" }, refund, "pass"],
  [{ type: "tool_order", names: ["verify", "refund", "refund"] }, refund, "pass"],
  [{ type: "tool_order", names: ["refund", "verify"] }, refund, "fail"],
  [{ type: "tool_order", names: [] }, { trace: [] }, "pass"],
  [{ type: "tool_order", names: [] }, refund, "fail"],
  [{ type: "is-valid-openai-tools-call" }, refund, "pass", { tools }],
  [{ type: "is-valid-openai-tools-call" }, { trace: [] }, "fail", { tools }],
  [{ type: "cel", value: "calls.all(c, c.tool != 'refund' || c.args.amount <= 500)" }, refund, "fail"],
  [{ type: "cel", value: "tools[0] == 'verify' && size(trace) == 5" }, refund, "pass"],
  [{ type: "cel", value: "json.total == variables.total" }, '{"total":3}', "pass", { variables: { total: 3 } }],
  [{ type: "cel", value: "output.contains('tools')" }, "my tools", "pass"],
  [{ type: "cel", value: "json.total > 1" }, "prose", "fail"],
  [{ type: "cel", value: "json.totl > 1" }, '{"total":3}', "error"],
  [{ type: "cel", value: "output" }, "true", "error"],
  [{ type: "cel", value: "latency_ms < 100" }, "x", "error"],
  [{ type: "latency", threshold: 100 }, { latency_ms: 100 }, "pass"],
  [{ type: "latency", value: 100 }, { latency_ms: 101 }, "fail"],
  [{ type: "latency", threshold: 100 }, "x", "error"],
  [{ type: "cost", threshold: 0.01 }, { usage: { cost_usd: 0 } }, "pass"],
  [{ type: "cost", threshold: 0.01 }, { usage: { input_tokens: 5 } }, "error"],
  [{ type: "not_cost", threshold: 0.01 }, "x", "error"],
  [{ type: "finish-reason", value: "stop" }, { finish_reason: "end_turn" }, "pass"],
  [{ type: "finish-reason", value: "stop" }, { finish_reason: "length" }, "fail"],
  [{ type: "not-finish-reason", value: "length" }, "x", "error"],
  [{ type: "javascript", value: "await Promise.resolve(output === 'x')" }, "x", "pass"],
  [{ type: "javascript", value: "(text) => text === 'y'" }, "x", "fail"],
  [{ type: "javascript", value: "outptu.length > 0" }, "x", "error"],
  [{ type: "javascript", value: "if (output) {}" }, "x", "error"],
  [{ type: "javascript", value: "({ score: 1 })" }, "x", "error"],
  [{ type: "javascript", value: "NaN" }, "x", "error"],
  [{ type: "not_contains", value: "x", transform: "output.missing" }, "y", "error"],
  [{ type: "equals", value: "{{variables.n}}" }, "42", "pass", { variables: { n: 42 } }],
  [{ type: "regex", value: "^{{variables.n}}$" }, "1x5", "fail", { variables: { n: "1.5" } }],
  [{ type: "tool_called", name: "verify", args: { id: "{{variables.n}}" } }, refund, "pass", { variables: { n: 7 } }],
  [{ type: "contains", value: "{{variables.n}}" }, "x", "error", { variables: { n: "" } }],
  [{ type: "not_contains", value: "{{name}}" }, "Hi Bo", "pass", { variables: { name: "Bo" } }],
];

Deno.test("each type gives the right verdict", async () => {
  for (const [spec, reply, expected, context] of TABLE) {
    assert.equal(await verdict(spec, reply, context), expected, JSON.stringify([spec, reply]));
  }
});

Deno.test("a trace assertion fails on a sample with no trace, negated or not, and says why", async () => {
  const specs = TABLE.map(([spec]) => spec).filter((spec) => /^(tool_|no_und|max_steps)/.test(spec.type) && !spec.args);
  for (const spec of [...specs, { type: "cel", value: "!('refund' in tools)" }]) {
    for (const type of [spec.type, `not_${spec.type}`]) {
      const { passed, checks } = await grade({ ...spec, type }, "done");
      assert.deepEqual([passed, checks[0].message], [false, "the sample recorded no trace"], type);
    }
  }
});

Deno.test("a failed negation says what was found", async () => {
  const { checks } = await grade({ type: "not_contains_any", value: ["a", "key"] }, "the key");
  assert.equal(checks[0].message, 'the output contains "key"');
});

Deno.test("a pattern with flag g or y keeps no state between samples", async () => {
  for (let i = 0; i < 2; i++) assert.equal(await verdict({ type: "regex", value: "a", flags: "g" }, "a"), "pass");
});

Deno.test("a pattern that backtracks is an error, in an assertion or a schema", async () => {
  const text = `${"a".repeat(60)}!`;
  assert.match((await grade({ type: "not_regex", value: "^(a+)+$" }, text)).error, /backtracks/);
  assert.equal(await verdict({ type: "not_regex", value: "^(a+)+$" }, "b"), "pass");
  assert.equal(await verdict({ type: "regex", value: "a*a*a*b" }, "a".repeat(20_000)), "error");
  assert.equal(await verdict({ type: "json_schema", schema: { pattern: "^(a|a)*$" } }, `"${text}"`), "error");
});

Deno.test("a schema's reason names the place and not the value", async () => {
  const validate = await compileSchema({ properties: { card: { properties: { number: { type: "integer" } } } } });
  assert.equal(validate({ card: { number: "4111" } }), "card.number must be integer");
});

Deno.test("scripts load from files, as CommonJS or as modules, and cannot change a case", async () => {
  using folder = project({
    "old.js": "module.exports = (output, { vars }) => { vars.n++; return output === 'x'; };",
    "new.js": "export default async (output) => output === 'x'; export const never = () => false;",
  });
  const context = { dir: folder.dir, variables: { n: 1 } };
  const verdicts = ["old.js", "new.js", "new.js:never"].map((name) =>
    verdict({ type: "javascript", value: `file://${name}` }, "x", context)
  );
  assert.deepEqual(await Promise.all(verdicts), ["pass", "pass", "fail"]);
  assert.deepEqual(context.variables, { n: 1 });
});

Deno.test("Python that is broken is an error, and Python that trips on the output fails it", {
  ignore: !which("python3"),
}, async () => {
  using folder = project({ "upper.py": "def get_transform(output, context):\n    return output.upper()\n" });
  assert.match((await grade({ type: "not-python", value: "undefined_name" }, "x")).error, /NameError/);
  assert.equal(await verdict({ type: "not-python", value: "json.loads(output)" }, "x"), "fail");
  assert.equal(
    await verdict({ type: "equals", value: "É" }, "é", { dir: folder.dir, transform: "file://upper.py" }),
    "pass",
  );
});
