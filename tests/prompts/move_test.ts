import assert from "node:assert/strict";
import { promotePrompt, recordEval, rollbackPrompt } from "../../prompts/mod.ts";
import { resolvePrompt } from "../../prompts/resolve.ts";
import { registryOf } from "./support.ts";

const FORCE = ["--force", "--reason", "incident"];

/** Runs a move that must be refused with nothing changed, and returns the error. */
async function refused(folder, action, to, ...flags) {
  const before = await folder.registry.aliases.history("triage");
  const { code, json } = await folder.main(action, "triage", "--to", `${to}`, "--by", "ops", "--json", ...flags);
  assert.equal(code, 1);
  assert.deepEqual(await folder.registry.aliases.history("triage"), before);
  return json.error;
}

Deno.test("a rollback records who, when, from, to and why", async () => {
  using folder = await registryOf("one ${a}", "two ${a}");
  await folder.evaluate(1, "pass");
  await folder.evaluate(2, "pass");
  await promotePrompt(folder.registry, "triage", { to: 2, by: "ci" });
  const { code } = await folder.main("rollback", "triage", "--to", "1", "--by", "ops", "--reason", "rude replies");
  assert.equal(code, 0);
  assert.equal(await folder.served(), 1);
  const { moves } = (await folder.main("show", "triage", "--version", "2", "--json")).json;
  assert.deepEqual(moves.map(({ action, from, to, by, reason, forced }) => [action, from, to, by, reason, forced]), [
    ["promote", 1, 2, "ci", null, false],
    ["rollback", 2, 1, "ops", "rude replies", false],
  ]);
  assert.ok(Date.parse(moves[1].at) >= Date.parse(moves[0].at));
});

Deno.test("other variables stop a rollback, even by force, and a promotion prints them", async () => {
  using folder = await registryOf("${a} ${tier}", "${a} ${plan}");
  await folder.evaluate(1, "pass");
  const promoted = await folder.main("promote", "triage", "--to", "2", "--by", "ops", ...FORCE);
  assert.match(promoted.stdout, /forced: incident\nVariables: version 2 adds "plan" and removes "tier"/);
  for (const flags of [[], ["--force"], FORCE]) {
    const { name, added, removed, message } = await refused(folder, "rollback", 1, ...flags);
    assert.deepEqual([name, added, removed], ["IncompatiblePromptVersionError", ["tier"], ["plan"]]);
    assert.match(message, /"tier".*"plan"/);
  }
});

for (const action of ["promote", "rollback"]) {
  Deno.test(`${action} needs a standing pass, or both --force and --reason`, async () => {
    for (const verdicts of [[], ["block"], ["inconclusive"], ["pass", "block"], ["pass", "block", "inconclusive"]]) {
      using folder = await registryOf("one", "two");
      for (const verdict of verdicts) await folder.evaluate(2, verdict);
      assert.equal((await refused(folder, action, 2)).name, "UnevaluatedPromptVersionError");
      assert.equal((await refused(folder, action, 2, "--reason", "why")).name, "UnevaluatedPromptVersionError");
      assert.match((await refused(folder, action, 2, "--force")).message, /needs a reason/);
      assert.match((await refused(folder, action, 2, "--force", "--reason", " ")).message, /needs a reason/);
      assert.equal(
        (await folder.main(action, "triage", "--to", "2", "--by", "ops", "--json", ...FORCE)).json.forced,
        true,
      );
      assert.equal(await folder.served(), 2);
    }
    for (const verdicts of [["block", "pass"], ["pass", "inconclusive"]]) {
      using folder = await registryOf("one", "two");
      for (const verdict of verdicts) await folder.evaluate(2, verdict);
      assert.equal((await folder.main(action, "triage", "--to", "2", "--by", "ops")).code, 0);
    }
  });

  Deno.test(`${action} refuses a mistyped alias, an unknown version and a stale expectation`, async () => {
    using folder = await registryOf("one", "two");
    assert.match((await refused(folder, action, 2, "--alias", "curent", ...FORCE)).help, /did you mean "current"/);
    assert.match((await refused(folder, action, 3, ...FORCE)).help, /the newest is 2/);
    assert.match((await refused(folder, action, 1, ...FORCE)).message, /there already/);
    assert.equal((await refused(folder, action, 2, "--expect", "3", ...FORCE)).name, "AliasConflictError");
  });
}

Deno.test("--create declares an alias, unless it looks like a version or a path", async () => {
  using folder = await registryOf("one", "two");
  for (const alias of ["3", "v3", "V3", "1.2", "latest", "../x", "Current"]) {
    await refused(folder, "promote", 2, "--alias", alias, "--create", ...FORCE);
  }
  await refused(folder, "promote", 2, "--alias", "staging", "--create");
  await folder.main("promote", "triage", "--to", "2", "--by", "ops", "--alias", "staging", "--create", ...FORCE);
  assert.equal((await resolvePrompt(folder.registry, "triage@staging")).version, 2);
  assert.equal(await folder.served(), 1);
});

Deno.test("a move that is overtaken while its checks run loses", async () => {
  using folder = await registryOf("one", "two", "three");
  const { prompts, aliases } = folder.registry;
  const options = { by: "ops", force: true, reason: "race" };
  const evals = async (...args) => {
    await promotePrompt(folder.registry, "triage", { ...options, to: 3 });
    return prompts.evals(...args);
  };
  const slow = { prompts: { ...prompts, evals }, aliases };
  await assert.rejects(rollbackPrompt(slow, "triage", { ...options, to: 2 }), { name: "AliasConflictError" });
  assert.equal(await folder.served(), 3);
});

Deno.test("a result counts only for the text that was run, and a tie goes to the block", async () => {
  using folder = await registryOf("one", "two");
  const result = { verdict: "pass", run_id: "r", at: "2027-01-01T00:00:00.000Z" };
  const other = { name: "triage", version: 2, digest: "another" };
  await assert.rejects(recordEval(folder.registry, other, result), /not the text that run r evaluated/);
  await folder.registry.prompts.addEval({ ...other, ...result });
  assert.match((await refused(folder, "promote", 2)).message, /no eval result/);
  const version = await resolvePrompt(folder.registry, "triage@2");
  for (const verdict of ["pass", "block", "pass"]) await recordEval(folder.registry, version, { ...result, verdict });
  assert.match((await refused(folder, "promote", 2)).message, /last eval failed/);
});

Deno.test("a rollback without --to steps back through what was served, and never to what it took away", async () => {
  using folder = await registryOf("One", "Two", "Three", "Four", "Five ${more}");
  for (const version of [1, 2, 3, 4, 5]) await folder.evaluate(version, "pass");
  const move = (line) => folder.main(...`${line} triage --by ops`.split(" "));
  async function servedAfter(...lines) {
    for (const line of lines) assert.equal((await move(line)).code, 0, line);
    return await folder.served();
  }
  assert.equal(await servedAfter("promote --to 4", "promote --to 2", "promote --to 3 --alias b --create"), 2);
  assert.equal((await move("rollback --expect 3")).code, 1);
  assert.deepEqual([await servedAfter("rollback"), await servedAfter("rollback")], [4, 1]);
  assert.match((await move("rollback")).stderr, /no earlier version is left/);
  assert.equal(await servedAfter("promote --to 2", "promote --to 3", "rollback --to 4", "rollback"), 2);
  await servedAfter("promote --to 5");
  assert.match((await move("rollback")).stderr, /IncompatiblePromptVersionError/);
  assert.match((await move("rollback --alias c")).stderr, /never declared/);
});
