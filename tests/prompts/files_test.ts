import assert from "node:assert/strict";
import { join } from "node:path";
import { addVersion, listVersions, openRegistry, promotePrompt, renderPrompt, showVersion } from "../../prompts/mod.ts";
import { resolvePrompt } from "../../prompts/resolve.ts";
import { CLI, ROOT, testEnv } from "../support/cli.ts";
import { registryOf } from "./support.ts";

const FORCED = { by: "ops", force: true, reason: "trial" };

async function commit(folder) {
  await folder.git("add", ".");
  assert.equal((await folder.git("commit", "-m", "step")).code, 0);
}

Deno.test("a registry of format 1 still opens", async () => {
  const registry = openRegistry(join(ROOT, "tests/fixtures/format-1/registry"));
  const { versions } = await listVersions(registry, "triage");
  assert.deepEqual(versions.map((version) => [version.aliases, version.eval.verdict]), [[["current"], "pass"], [[
    "staging",
  ], "block"]]);
  assert.equal(
    (await renderPrompt(registry, "triage", { team: "Zoë's" })).text,
    "Route tickets for Zoë's.\n---\nKeep ${id} as it is.\n",
  );
  assert.deepEqual((await showVersion(registry, "triage")).moves.map(({ action }) => action), [
    "add",
    "promote",
    "rollback",
  ]);
});

Deno.test("a newer format is refused by name, in each kind of file", async () => {
  for (const part of ["versions", "aliases", "evals"]) {
    using folder = await registryOf("one");
    await folder.evaluate(1, "pass");
    const [{ name }] = Deno.readDirSync(folder.path(`prompt-registry/triage/${part}`));
    folder.edit(`${part}/${name}`, (text) => text.replace(/"format": ?1/, '"format":3'));
    const { code, stderr } = await folder.main("list", "triage");
    assert.equal(code, 2);
    assert.match(stderr, new RegExp(`${name}.*format 3 is newer than this driftgate, which knows format 2`));
  }
});

Deno.test("every edit of a version is refused, and list still shows the others", async () => {
  for (
    const change of [
      (text) => text.replace("two", "Two"),
      (text) => `${text}\n`,
      (text) => text.replace('"a"', '"b"'),
      (text) => text.replace('"metadata": {}', '"metadata": {"approved": "yes"}'),
      (text) => text.replace('"name"', '"note": "x", "name"'),
      (text) => text.replace(/"created_at": "\d/, '"created_at": "1'),
      (text) => `<<<<<<< ours\n${text}`,
      () => "",
      (_, first) => first,
    ]
  ) {
    using folder = await registryOf("one ${a}", "two ${a}");
    folder.edit("versions/2.txt", (text) => change(text, folder.read("prompt-registry/triage/versions/1.txt")));
    await assert.rejects(resolvePrompt(folder.registry, "triage@2"), { name: "EditedPromptVersionError" });
    await assert.rejects(promotePrompt(folder.registry, "triage", { to: 2, ...FORCED }), {
      name: "EditedPromptVersionError",
    });
    const { code, stdout } = await folder.main("list", "triage");
    assert.equal(code, 1);
    assert.match(stdout, /^1 +\w{12} +current.*\n2 +BROKEN/m);
  }
});

Deno.test("an alias does not follow its number to another text", async () => {
  using folder = await registryOf("one", "two");
  await promotePrompt(folder.registry, "triage", { to: 2, ...FORCED });
  Deno.removeSync(folder.path("prompt-registry/triage/versions/2.txt"));
  assert.match((await folder.main("list", "triage")).stdout, /Cannot find version 2/);
  await addVersion(folder.registry, "triage", "another two");
  await assert.rejects(folder.served(), /not the text that the alias was moved to/);
  const { code, stdout } = await folder.main("list", "triage");
  assert.deepEqual([code, /not the text that/.test(stdout)], [1, true]);
  await promotePrompt(folder.registry, "triage", { to: 2, ...FORCED });
  assert.equal(await folder.served(), 2);
});

Deno.test("git sees only the registry's own files, and a CRLF checkout is not an edit", async () => {
  using folder = await registryOf("one\n---\n${a}\n", "two\n${a}\n");
  await folder.evaluate(2, "pass");
  await folder.git("init");
  await commit(folder);
  const tracked = (await folder.git("ls-files")).stdout.trim().split("\n");
  assert.deepEqual(tracked.map((file) => file.split("/")[2]), ["aliases", "evals", "versions", "versions"]);
  await folder.git("clone", "-c", "core.autocrlf=true", ".", "windows");
  assert.match(folder.read("windows/prompt-registry/triage/versions/1.txt"), /one\r\n/);
  const clone = openRegistry(folder.path("windows/prompt-registry"));
  assert.deepEqual(await listVersions(clone, "triage"), await listVersions(folder.registry, "triage"));
  await promotePrompt(clone, "triage", { to: 2, by: "ops" });
  assert.equal((await renderPrompt(clone, "triage", { a: 1 })).text, "two\n1\n");
});

Deno.test("branches merge their eval results, and conflict when both move an alias", async () => {
  using folder = await registryOf("one", "two", "three");
  await folder.git("init", "-b", "main");
  await commit(folder);
  for (const [branch, to, verdict] of [["left", 2, "pass"], ["right", 3, "block"]]) {
    await folder.git("checkout", "-b", branch, "main");
    await folder.evaluate(1, verdict);
    await promotePrompt(folder.registry, "triage", { to, ...FORCED });
    await commit(folder);
  }
  await folder.git("merge", "left");
  const conflicts = await folder.git("diff", "--name-only", "--diff-filter=U");
  assert.equal(conflicts.stdout, "prompt-registry/triage/aliases/current.jsonl\n");
  await assert.rejects(folder.served(), /current.jsonl:6: .*merge conflict/);
  folder.edit("aliases/current.jsonl", (text) => text.replace(/^[<=>].*\n/gm, ""));
  assert.equal(await folder.served(), 2);
  assert.equal((await showVersion(folder.registry, "triage", "1")).eval.verdict, "block");
});

Deno.test("a copied alias file is refused", async () => {
  using folder = await registryOf("one");
  folder.write({
    "prompt-registry/triage/aliases/staging.jsonl": folder.read("prompt-registry/triage/aliases/current.jsonl"),
  });
  await assert.rejects(resolvePrompt(folder.registry, "triage@staging"), /belongs to triage@current/);
});

Deno.test("an application with only read permission sees a rollback without a restart", async () => {
  using folder = await registryOf("Hello ${who}", "Go away ${who}");
  await folder.evaluate(1, "pass");
  await promotePrompt(folder.registry, "triage", { to: 2, ...FORCED });
  folder.write({
    "app.ts": `import { openRegistry, renderPrompt } from "@driftgate/driftgate/prompts";
      const registry = openRegistry("prompt-registry");
      for await (const _ of Deno.stdin.readable) console.log((await renderPrompt(registry, "triage", { who: "Ada" })).text);`,
  });
  const args = [...CLI.slice(1, -1).map((flag) => flag === "-A" ? "--allow-read=prompt-registry" : flag), "app.ts"];
  const options = { args, cwd: folder.dir, env: testEnv(), clearEnv: true, stdin: "piped", stdout: "piped" };
  await using app = new Deno.Command(CLI[0], options).spawn();
  const [requests, replies] = [app.stdin.getWriter(), app.stdout.pipeThrough(new TextDecoderStream()).getReader()];
  const ask = () => requests.write(new Uint8Array(1)).then(() => replies.read()).then(({ value }) => value.trim());
  assert.equal(await ask(), "Go away Ada");
  assert.equal((await folder.cli("prompt", "rollback", "triage", "--to", "1", "--by", "ops")).code, 0);
  assert.equal(await ask(), "Hello Ada");
  await requests.close();
  await replies.cancel();
});

Deno.test("a record that could not be read back is not written", async () => {
  using folder = await registryOf("one");
  await assert.rejects(folder.evaluate(1, "passed"), /"pass" \| "block" \| "inconclusive"/);
  assert.deepEqual(await folder.registry.prompts.evals("triage"), []);
});
