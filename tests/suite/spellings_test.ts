import assert from "node:assert/strict";
import { loadSuite } from "../../suite/load_suite.ts";
import { project } from "../support/cli.ts";

const cases = [{ id: "a", input: "x", assertions: [{ type: "contains", value: "x" }] }];
const prompted = { targets: { one: { kind: "prompt", file: "prompt.txt", provider: { type: "mock" } } }, cases };

Deno.test("a prompt file reads the same with any line ends", async () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    using folder = project({ "driftgate.yaml": prompted, "prompt.txt": `one${end}two` });
    assert.equal((await loadSuite(folder.path("driftgate.yaml"))).targets[0].prompt.text, "one\ntwo");
  }
});

Deno.test("a misspelt pack in a suite is not taken for a path", async () => {
  using folder = project({ "driftgate.yaml": { ...prompted, policy: "built-in:default" }, "prompt.txt": "Hello" });
  const { code, stderr } = await folder.cli("policy", "show");
  assert.equal(code, 2);
  assert.match(stderr, /did you mean "builtin:default"/);
});

Deno.test("a trace target takes the same globs as a dataset", async () => {
  for (const file of ["day-?.json", "day-[12].json"]) {
    using folder = project({
      "driftgate.yaml": { targets: { one: { kind: "trace", file } }, cases },
      "day-1.json": { output: "x", trace: [] },
    });
    assert.equal((await folder.cli("run", "--json")).json.runs[0].passed, 1, file);
  }
});

Deno.test("a credential in a promptfoo request stays out of the target, under any usual name", async () => {
  const names = ["pwd", "db_passwd", "auth", "sig", "credentials"];
  const body = { author: "Ada", ...Object.fromEntries(names.map((name) => [name, `hidden-${name}`])) };
  using folder = project({
    "promptfooconfig.yaml": {
      prompts: ["{{q}}"],
      providers: [{ id: "http://127.0.0.1:1/", config: { body } }],
      tests: [{ vars: { q: "x" } }],
    },
  });
  const [target] = (await loadSuite(folder.path("promptfooconfig.yaml"))).targets;
  assert.doesNotMatch(JSON.stringify(target), /hidden-/);
  assert.equal(target.body.author, "Ada");
});
