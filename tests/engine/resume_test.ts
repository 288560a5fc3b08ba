import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { CLI, exec, project } from "../support/cli.ts";
import { saying } from "../support/traced.ts";
import { until } from "../support/until.ts";

// The agent logs each call, and hangs on case "c" for as long as the file "stuck" exists.
const files = (cases = ["a", "b", "c"]) => ({
  "agent.sh": `id=$(grep -o 'case-.' | head -1); echo $id >> calls
while [ $id = case-c ] && [ -e stuck ]; do touch waiting; sleep 0.05; done
echo '{"output":"yes"}'`,
  "driftgate.yaml": {
    project: "test",
    concurrency: 1,
    targets: { candidate: { kind: "agent", command: ["sh", "agent.sh"] } },
    cases: cases.map((id) => saying(`case-${id}`, "yes")),
  },
});

async function stuck(folder) {
  folder.write({ stuck: "" });
  const child = folder.spawn("run");
  await until(() => existsSync(folder.path("waiting")));
  return child;
}

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
  Deno.test(`after ${signal} the run is unfinished, and --resume takes only what is missing`, async () => {
    using folder = project(files());
    const child = await stuck(folder);
    assert.match((await folder.cli("run", "--resume")).stderr, /another process is writing it/);
    child.kill(signal);
    const { code } = await child.status;
    Deno.removeSync(folder.path("stuck"));
    const { stderr } = await child.output();
    if (signal !== "SIGKILL") assert.deepEqual([code, /--resume/.test(new TextDecoder().decode(stderr))], [2, true]);

    assert.equal((await folder.cli("list", "--json")).json.runs[0].finished, false);
    assert.match((await folder.cli("promote", "latest")).stderr, /unfinished/);
    assert.equal((await folder.cli("diff", "latest", "latest")).code, 2);

    folder.write(files(["a", "b", "c", "d"]));
    assert.match((await folder.cli("run", "--resume")).stderr, /its cases or assertions changed/);
    folder.write(files());
    assert.equal((await folder.cli("run", "--resume", "--json")).json.runs[0].passed, 3);
    assert.equal(folder.read("calls"), "case-a\ncase-b\ncase-c\ncase-c\n");
    assert.equal((await folder.cli("list", "--json")).json.runs.length, 1);
  });
}

Deno.test("a run that cannot be written says so, keeps what it stored, and resumes", async () => {
  const cases = Array.from({ length: 20 }, (_, i) => saying(`case-${i}`, "yes"));
  const provider = { type: "mock", responses: [{ output: "yes ".repeat(2000) }] };
  using folder = project({
    "prompt.md": "Hi",
    "driftgate.yaml": {
      project: "test",
      provider,
      targets: { candidate: { kind: "prompt", file: "prompt.md" } },
      cases,
    },
  });
  await folder.cli("run", "--store", "warm");
  // A cap on file size fails a write part of the way through, as a full disk does.
  const capped = await exec(["bash", "-c", `trap '' XFSZ; ulimit -f 100; exec "$@"`, "-", ...CLI, "run"], {
    cwd: folder.dir,
  });
  assert.equal(capped.code, 2);
  assert.match(capped.stderr, /runs\/.*\.jsonl: Cannot write the file[^]*--resume/);
  const { finished, passed } = (await folder.cli("show", "latest", "--json")).json;
  assert.ok(!finished && passed > 0 && passed < 20);
  assert.equal((await folder.cli("run", "--resume", "--json")).json.runs[0].passed, 20);
});

Deno.test("--max-calls refuses a run over budget before any call", async () => {
  using folder = project(files());
  const { code, stderr } = await folder.cli("run", "--repeat", "2", "--max-calls", "5");
  assert.deepEqual([code, existsSync(folder.path("calls"))], [1, false]);
  assert.match(stderr, /6 calls/);
  assert.equal((await folder.cli("run", "--repeat", "2", "--max-calls", "6")).code, 0);
});
