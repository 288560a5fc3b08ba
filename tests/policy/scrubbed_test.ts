import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { decide, only } from "./_support.ts";

Deno.test("a rule that reads a scrubbed value is in error, and one that does not is judged", async () => {
  const db = "[redacted PROD_DB]";
  const args = { db, url: `postgres://${db}/x`, all: [db], by: { [db]: 1 }, amount: 5 };
  const verdicts = {
    'call.args.db != "prod"': "inconclusive",
    'call.args["db"] != "prod"': "inconclusive",
    '!call.args.url.contains("prod")': "inconclusive",
    '!("prod" in call.args.all)': "inconclusive",
    '!("prod" in call.args.by)': "inconclusive",
    'call.args.all != ["prod"]': "inconclusive",
    'call.args.all.all(name, name != "prod")': "inconclusive",
    'call.args.by.all(name, name != "prod")': "inconclusive",
    '!call.args.all.join(",").contains("prod")': "inconclusive",
    'has(call.args.db) && "db" in call.args && call.args.amount < 9': "pass",
    'call.args.db != "prod" && call.args.amount > 9': "block",
    'int("") == 0': "inconclusive",
  };
  for (const [require, verdict] of Object.entries(verdicts)) {
    assert.equal((await decide(only({ each: "calls", require }), { calls: [{ args }] })).verdict, verdict, require);
  }
});

Deno.test("check, diff and gate do not pass a rule whose value was scrubbed", async () => {
  const trace = [{ type: "tool", name: "query", input: { db: "orders-prod-eu1" } }];
  using folder = project({
    ".env": "PROD_DB=orders-prod-eu1\n",
    "a.json": { output: "done", trace },
    "b.json": { output: "done", trace },
    "policy.yaml": only({ each: "calls", require: 'call.args.db != "orders-prod-eu1"' }),
    "driftgate.yaml": {
      policy: "policy.yaml",
      targets: { baseline: { kind: "trace", file: "a.json" }, candidate: { kind: "trace", file: "b.json" } },
      cases: [{ id: "a", assertions: [{ type: "contains", value: "done" }] }],
    },
  });
  const commands = ["check --baseline-target baseline -o saved.json", "diff baseline candidate", "gate saved.json"];
  for (const command of commands) {
    const { code, stdout, stderr } = await folder.cli(...command.split(" "));
    assert.equal(code, 2, stdout + stderr);
    assert.match(stdout, /call\.args\.db holds a value that was scrubbed/);
  }
});
