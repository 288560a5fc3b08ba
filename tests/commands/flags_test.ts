import assert from "node:assert/strict";
import { dispatch } from "../../base/cli/dispatch.ts";
import { VERSION } from "../../base/model/version.ts";
import { describeProgress, progressDisplay } from "../../commands/_progress.ts";
import { menu } from "../../commands/menu.ts";
import { project } from "../support/cli.ts";
import manifest from "../../deno.json" with { type: "json" };

async function invoke(...argv) {
  const printed = { stdout: "", stderr: "" };
  const output = { stdout: (text) => printed.stdout += text, stderr: (text) => printed.stderr += text };
  return { code: await dispatch("driftgate", menu, argv, output), ...printed };
}

async function* commandsOf(entries, path = []) {
  for (const [name, { load }] of Object.entries(entries)) {
    const loaded = await load();
    if (loaded.menu) yield* commandsOf(loaded.menu, [...path, name]);
    else yield [...path, name];
  }
}

Deno.test("every command has --help, and answers an unknown flag with exit 2 and one JSON object", async () => {
  for await (const path of commandsOf(menu)) {
    const help = await invoke(...path, "--help");
    assert.deepEqual([help.code, help.stdout.includes("--json")], [0, true], path.join(" "));
    const { code, stdout } = await invoke(...path, "--bogus", "--json");
    assert.equal(code, 2);
    assert.match(JSON.parse(stdout).error.message, /unknown flag --bogus/);
  }
});

Deno.test("a command line that cannot be read is exit 2, with what to type", async () => {
  const lines = {
    "chekc": /did you mean "check"/,
    "check --basline x": /did you mean --baseline/,
    "check --repeat 0": /from 1 to 10000/,
    "check --confirm 1000000000": /from 0 to 10000/,
    "check --repeat 2x": /whole number/,
    "check --baseline --cache": /needs a value/,
    "check --cache=no": /takes no value/,
    "check -t a -t b": /given twice/,
    "check -t a -p b": /-p is given twice/,
    "cases add --from x --metadata a=1 --metadata a=2": /"a" is given twice/,
    "cases add --from x --metadata =1": /not KEY=VALUE\nhelp: write it like/,
    "check extra": /unexpected argument/,
    "diff latest": /B is missing/,
    "export latest": /--output is missing/,
    "constructor": /unknown command/,
  };
  for (const [line, pattern] of Object.entries(lines)) {
    const { code, stderr } = await invoke(...line.split(" "));
    assert.equal(code, 2, line);
    assert.match(stderr, pattern);
  }
});

Deno.test("the version is the package's", async () => {
  using folder = project();
  assert.equal(VERSION, manifest.version);
  assert.equal((await folder.cli("--version")).stdout, `driftgate ${manifest.version}\n`);
});

Deno.test("progress shows counts, cost and time left; a log gets no bar", async () => {
  const progress = { done: 25, total: 100, failed: 2, errors: 1, cost_usd: 0.5 };
  assert.equal(describeProgress(progress, 10_000), "25/100, 2 failed, 1 errored, $0.5, 30 s left");
  for (const interactive of [true, false]) {
    let written = "";
    using display = progressDisplay({ interactive, stderr: (text) => written += text });
    await new Promise((wake) => setTimeout(wake, 110));
    display.show(progress);
    assert.equal(written.includes("█████░"), interactive);
  }
});
