import assert from "node:assert/strict";
import { promotePrompt } from "../../prompts/mod.ts";
import { registryOf } from "./support.ts";

const BACK = ["rollback", "triage", "--to", "1", "--by", "me"];
const FORCE = ["--force", "--reason", "edited"];

/** Version 2 is served, and then edited. */
async function edited(second, edit) {
  const folder = await registryOf("30 days ${a}", second);
  for (const version of [1, 2]) await folder.evaluate(version, "pass");
  await promotePrompt(folder.registry, "triage", { to: 2, by: "ops" });
  folder.edit("versions/2.txt", edit);
  return folder;
}

Deno.test("an edited version is named, can be compared, and is left only by force", async () => {
  using folder = await edited("90 days ${a}", (text) => text.replace("90 days ${a}", "900 days ${b}"));
  const refused = await folder.main(...BACK);
  assert.deepEqual([refused.code, /body was edited.*versions.2\.txt/.test(refused.stderr)], [1, true]);
  const diff = await folder.main("diff", "triage", "1", "current");
  assert.deepEqual([diff.code, /was edited[^]*\+900 days/.test(diff.stdout)], [1, true]);
  assert.equal((await folder.main(...BACK, "--force")).code, 1);
  assert.equal((await folder.main(...BACK, ...FORCE, "--json")).json.forced, true);
  assert.equal(await folder.served(), 1);
});

Deno.test("no edit gets a rollback past the check of the variables", async () => {
  for (
    const [edit, reason] of [
      [(text) => text.replace("${b}", "${a}"), /variables differ/],
      [(text) => text.replace('"b"', '"a"'), /variables differ/],
      [(text) => text.replace("${b}", "${a}").replace('"b"', '"a"'), /variables are unknown.*2\.txt/],
    ]
  ) {
    using folder = await edited("90 days ${b}", edit);
    const { code, stderr } = await folder.main(...BACK, ...FORCE);
    assert.deepEqual([code, reason.test(stderr)], [1, true], stderr);
  }
});
