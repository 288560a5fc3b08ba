import assert from "node:assert/strict";
import { compileSchema } from "../../assertions/json_schema.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { project } from "../support/cli.ts";

Deno.test("init writes a project in which the commands that it prints do what it says", async () => {
  using folder = project();
  const { stdout } = await folder.cli("init");
  const commands = Array.from(stdout.matchAll(/^ {2}driftgate (.*?) {2}/gm), (found) => found[1].split(" "));
  assert.equal(commands.length, 2);
  for (const args of commands) assert.equal((await folder.cli(...args)).code, 0);
  folder.write({ "prompts/candidate.md": folder.read("prompts/candidate.md").replace(/.*30 days.*/, "") });
  assert.equal((await folder.cli(...commands[0])).code, 1);

  for (const name of ["driftgate.yaml", "release.policy.yaml"]) {
    const text = folder.read(name);
    const validate = await compileSchema(JSON.parse(folder.read(/\$schema=(.*)/.exec(text)[1])));
    assert.equal(validate(parseYaml(text, name).value), undefined);
    assert.notEqual(validate(parseYaml(`${text}typo: 1`, name).value), undefined);
  }
});

Deno.test("init overwrites nothing, and hides no other tool's suite", async () => {
  using folder = project({ "new/prompts/baseline.md": "mine", "promptfooconfig.yaml": "tests: []" });
  assert.deepEqual((await folder.cli("init", "new", "--json")).json.kept, ["new/prompts/baseline.md"]);
  assert.equal(folder.read("new/prompts/baseline.md"), "mine");
  assert.equal((await folder.cli("init")).code, 1);
  assert.throws(() => folder.read("driftgate.yaml"));
});
