import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { project } from "../support/cli.ts";

const leavesMark = (name, result) =>
  `require("node:fs").writeFileSync(__dirname + "/${name}.ran", ""); module.exports = ${result};`;

Deno.test("plan runs no script of a suite, and a run does", async () => {
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("Hello Ada"));
  const scripts = {
    check: "() => true",
    transform: "(output) => output",
    vars: '() => ({ name: "Ada" })',
    status: "(status) => status < 400",
  };
  using folder = project({
    ...Object.fromEntries(Object.entries(scripts).map(([name, code]) => [`${name}.cjs`, leavesMark(name, code)])),
    "promptfooconfig.yaml": {
      prompts: ["Hello {{name}}"],
      providers: [{
        id: `http://127.0.0.1:${server.addr.port}`,
        config: { body: { text: "{{prompt}}" }, validateStatus: "file://status.cjs" },
      }],
      defaultTest: { options: { transformVars: "file://vars.cjs", transform: "file://transform.cjs" } },
      tests: [{
        vars: { q: "Hi" },
        assert: [{ type: "javascript", value: "file://check.cjs" }, { type: "contains", value: "{{name}}" }],
      }],
    },
  });
  const ran = () => Object.keys(scripts).filter((name) => existsSync(folder.path(`${name}.ran`)));

  const plan = await folder.cli("plan");
  assert.equal(plan.code, 0, plan.stderr);
  assert.match(plan.stdout, /1 case × 1 repeat = 1 call/);
  assert.match(plan.stderr, /"transformVars" is left out/);
  assert.deepEqual(ran(), []);

  const run = await folder.cli("run");
  assert.equal(run.code, 0, run.stderr);
  assert.deepEqual(ran(), Object.keys(scripts));
});
