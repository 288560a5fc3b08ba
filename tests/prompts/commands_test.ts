import assert from "node:assert/strict";
import { addVersion } from "../../prompts/mod.ts";
import { registryOf } from "./support.ts";

Deno.test("the CLI adds versions under --registry, and an identical body makes none", async () => {
  using folder = await registryOf();
  folder.write({ "a.md": "Hi ${b} ${a}\nBye\n", "b.md": "Other\n", "windows.md": "\ufeffHi ${b} ${a}\r\nBye\r\n" });
  const add = async (...args) =>
    (await folder.cli("prompt", "add", "triage", ...args, "--registry", "r", "--json")).json;
  const first = await add("a.md", "--by", "ops", "--meta", "constructor=a=b");
  assert.deepEqual([first.version, first.created, first.variables], [1, true, ["a", "b"]]);
  assert.equal((await add("b.md")).version, 2);
  assert.deepEqual(await add("windows.md"), { ...first, created: false });
  assert.deepEqual(first.metadata, { author: "ops", constructor: "a=b" });
  const [{ name, versions, aliases }] = (await folder.cli("prompt", "list", "--registry", "r", "--json")).json.prompts;
  assert.deepEqual([name, versions, aliases[0].alias, aliases[0].to], ["triage", 2, "current", 1]);
});

Deno.test("concurrent adds give each body one number", async () => {
  using folder = await registryOf();
  const added = await Promise.all([..."abcdeabcde"].map((body) => addVersion(folder.registry, "triage", body)));
  assert.deepEqual(added.filter(({ created }) => created).map(({ version }) => version.version).sort(), [
    1,
    2,
    3,
    4,
    5,
  ]);
  assert.equal(added.map(({ version }) => version.body).join(""), "abcdeabcde");
  assert.equal((await folder.registry.aliases.history("triage")).length, 1);
});

Deno.test("adding the only version again completes an interrupted add", async () => {
  using folder = await registryOf("one");
  Deno.removeSync(folder.path("prompt-registry/triage/aliases"), { recursive: true });
  await addVersion(folder.registry, "triage", "one");
  assert.equal(await folder.served(), 1);
});

Deno.test("names that could escape or collide are refused, and nothing is written", async () => {
  using folder = await registryOf();
  folder.write({ "a.md": "text" });
  for (
    const name of [
      "../x",
      "a/b",
      "a\\b",
      "/tmp/x",
      "..",
      ".git",
      "a.",
      "Triage",
      "é",
      "nul",
      "com1.x",
      "a@b",
      "",
      "a".repeat(101),
    ]
  ) {
    assert.equal((await folder.main("add", name, folder.path("a.md"))).code, 1, name);
    assert.equal((await folder.main("show", name)).code, 1, name);
  }
  assert.deepEqual(Array.from(Deno.readDirSync(folder.dir), ({ name }) => name), ["a.md"]);
});

Deno.test("refusals exit 1 and unreadable input exits 2, each with one JSON object", async () => {
  using folder = await registryOf("${a} ${b}", "${b} ${c}");
  folder.write({ "empty.md": " \n", "bad.md": "ok\nHi ${user.name}", "list.yaml": "- a", "some.yaml": "b: 1" });
  for (
    const [code, message, ...argv] of [
      [1, /Cannot find prompt "triaje"/, "list", "triaje"],
      [1, /Cannot find prompt "triaje"/, "show", "triaje"],
      [1, /Cannot find version 9/, "diff", "triage", "1", "9"],
      [1, /never declared/, "diff", "triage", "1", "staging"],
      [1, /no value for "a", "c"/, "diff", "triage", "1", "2", "--values", folder.path("some.yaml")],
      [2, /not a mapping/, "diff", "triage", "1", "2", "--values", folder.path("list.yaml")],
      [2, /no such file/, "add", "triage", folder.path("none.md")],
      [2, /empty/, "add", "triage", folder.path("empty.md")],
      [2, /bad.md:2:4: .* does not start a placeholder/, "add", "triage", folder.path("bad.md")],
      [2, /KEY=VALUE/, "add", "triage", folder.path("some.yaml"), "--meta", "x"],
      [2, /--by is missing/, "rollback", "triage", "--to", "1"],
      [2, /whole number/, "rollback", "triage", "--to", "one", "--by", "ops"],
      [2, /unknown flag --create/, "rollback", "triage", "--to", "1", "--by", "ops", "--create"],
      [2, /both/, "show", "triage", "--version", "1", "--alias", "current"],
      [2, /unknown command/, "remove"],
    ]
  ) {
    const done = await folder.main(...argv, "--json");
    assert.equal(done.code, code, argv.join(" "));
    assert.match(done.json.error.message, message);
  }
});

Deno.test("list gives each version's digest, aliases and eval result", async () => {
  using folder = await registryOf("abc", "two ${a}");
  await folder.evaluate(2, "block");
  const { stdout } = await folder.main("list", "triage");
  assert.match(stdout, /^1 +ba7816bf8f01 +current +none /m);
  assert.match(stdout, /^2 +\w{12} +block .* a$/m);
});

Deno.test("the diff's headline says what kind of change it is", async () => {
  using folder = await registryOf("a b\nc", "a \tb \n\nc\n", "c\na b", "ab\nc");
  for (
    const [to, headline] of [
      ["current", /digest unchanged \(\w+\); the text is the same$/],
      ["2", /digest moved \(\w+ -> \w+\); only whitespace changed$/],
      ["3", /lines were only reordered$/],
      ["v4", /the text changed$/],
    ]
  ) assert.match((await folder.main("diff", "triage", "1", to)).stdout.split("\n")[0], headline);
  assert.match((await folder.main("diff", "triage", "1", "2")).stdout, /^\+a·→b·$/m);
});

Deno.test("diff shows variables and metadata, and fills values from YAML or JSON", async () => {
  using folder = await registryOf("Hi ${a}\n");
  await addVersion(folder.registry, "triage", "Hi ${b}\n", { metadata: { ticket: "OPS-1" } });
  folder.write({ "v.yaml": "a: Ada\nb: ${a}\n", "v.json": { a: "Ada", b: "Ada" } });
  const diff = (...flags) => folder.main("diff", "triage", "1", "2", ...flags);
  assert.match((await diff()).stdout, /adds "b" and removes "a"\nMetadata:\n {2}ticket: \(none\) -> "OPS-1"/);
  assert.deepEqual((await diff("--values", folder.path("v.yaml"), "--json")).json.lines, [
    "@@ -1,1 +1,1 @@",
    "-Hi Ada",
    "+Hi ${a}",
  ]);
  assert.match((await diff("--values", folder.path("v.json"))).stdout, /digest moved.*the same with these values/);
});

Deno.test("a long diff is cut with a count, unless --full", async () => {
  const lines = (word) => Array.from({ length: 1500 }, (_, i) => `${word} ${i}\n`).join("");
  using folder = await registryOf(lines("old"), lines("new"));
  assert.match((await folder.main("diff", "triage", "1", "2")).stdout, /-old 78\n… 2,921 more lines; --full/);
  assert.match((await folder.main("diff", "triage", "1", "2", "--full")).stdout, /\+new 1499\n$/);
});
