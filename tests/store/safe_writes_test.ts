import assert from "node:assert/strict";
import { globSync } from "tinyglobby";
import { appendText } from "../../base/host/write_files.ts";
import { CLI, exec, project } from "../support/cli.ts";
import { saying, tracedFiles } from "../support/traced.ts";

const FILES = tracedFiles({ cases: [saying("a", "yes")], baseline: { a: `yes ${"long ".repeat(1000)}` } });

Deno.test("the latest run is the one stored last, whatever the clock said", async () => {
  using folder = project({ ...FILES, "ahead.js": "const now = Date.now; Date.now = () => now() + 864e5;" });
  const [deno, run, ...rest] = CLI;
  await exec([deno, run, "--preload", "./ahead.js", ...rest, "run", "-t", "baseline"], { cwd: folder.dir });
  await folder.cli("run", "-t", "candidate");
  const { runs } = (await folder.cli("list", "--json")).json;
  assert.deepEqual(runs.map(({ target }) => target), ["candidate", "baseline"]);
  assert.ok(runs[0].created_at < runs[1].created_at);
  assert.equal((await folder.cli("promote", "latest", "--json")).json.target, "candidate");
});

for (const ignored of [undefined, "*.log"]) {
  Deno.test(`a store in a folder with other files${ignored ? " and a .gitignore" : ""} hides only its own from git`, async () => {
    const own = ["out/notes.md", "out/runs/mine.jsonl", "out/checks/mine.json", "out/reviews/mine.html"];
    using folder = project({
      "driftgate.yaml": {
        provider: { type: "mock" },
        targets: { candidate: { kind: "prompt", text: "Hi" } },
        cases: [saying("a", "a")],
      },
      ...Object.fromEntries(own.map((name) => [name, "{}"])),
      ...ignored && { "out/.gitignore": ignored, "out/a.log": "" },
    });
    await folder.git("init");
    for (const command of ["run --cache", "promote latest", "check", "report previous latest", "policy backtest"]) {
      const { code, stderr } = await folder.cli(...command.split(" "), "--store", "out");
      assert.equal(code, 0, stderr);
    }
    const seen = (await folder.git("ls-files", "--others", "--exclude-standard", "out")).stdout.trim().split("\n");
    assert.deepEqual(seen, [...ignored ? ["out/.gitignore"] : [], ...own].sort());
  });
}

Deno.test("a write that finds no room names its file, leaves no draft, and advises --resume only for a run", async () => {
  using folder = project({
    ...FILES,
    "prompt.md": "long ".repeat(1000),
    "cases.jsonl": `${JSON.stringify({ id: "old", input: "long ".repeat(1000) })}\n`,
  });
  await folder.cli("run", "--all");
  const attempts = [
    ["export latest -o base.jsonl", /^base\.jsonl: /],
    ["promote latest", /^\.driftgate\/baselines\/production-\w+\.jsonl: /],
    ["report previous latest -o review.html", /^review\.html: /],
    ["prompt add triage prompt.md", /^prompt-registry\/triage\/versions\/1\.txt: /],
    ["cases add --from latest --forbid-text yes --to cases.jsonl", /^cases\.jsonl: /],
    ["run", /^\.driftgate\/runs\/[\w-]+\.jsonl: /m],
  ];
  for (const [command, file] of attempts) {
    const limited = ["bash", "-c", `trap '' XFSZ; ulimit -f 2; exec "$@"`, "-", ...CLI, ...command.split(" ")];
    const { code, stderr } = await exec(limited, { cwd: folder.dir });
    assert.equal(code, 2, command);
    assert.match(stderr, file);
    assert.match(stderr, /Cannot write the file: .*\nhelp: check that the disk has room/);
    assert.equal(stderr.includes("--resume"), command === "run", command);
  }
  for (const command of ["export baseline -o base.jsonl", "init new"]) {
    const limited = ["bash", "-c", `trap '' XFSZ; ulimit -f 0; exec "$@"`, "-", ...CLI, ...command.split(" ")];
    assert.match((await exec(limited, { cwd: folder.dir })).stderr, /Cannot write the file/);
  }
  assert.deepEqual(globSync(["**/*.tmp", "*.lock", "new/*"], { cwd: folder.dir, dot: true }), []);
});

Deno.test("a full disk is called that", { ignore: Deno.build.os !== "linux" }, () => {
  assert.throws(() => appendText("/dev/full", "x"), { message: "/dev/full: Cannot write the file: the disk is full" });
});
