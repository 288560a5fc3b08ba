import assert from "node:assert/strict";
import { commit, repository, sh, suiteOf } from "../gate/two_commits.ts";
import { project } from "../support/cli.ts";
import { saying } from "../support/traced.ts";
import { NO_VALKEY, startValkey, startWorker } from "../support/valkey.ts";

const words = (word) => ({ "lib/words.sh": `word=${word}` });
const FILES = {
  ...words("yes"),
  // Case "b" is an error while the file "down" exists.
  "agent.sh": `. lib/words.sh; grep -q '"b"' && [ -e down ] && exit 1; echo "{\\"output\\":\\"$word\\"}"`,
  "driftgate.yaml": suiteOf(["sh", "agent.sh"], { cases: [saying("a", "yes"), saying("b", "yes")] }),
};
const PLACES = { "in a repository": repository, "outside git": project };

for (const [place, make] of Object.entries(PLACES)) {
  Deno.test(`--resume refuses an edit to the agent's code, ${place}`, async () => {
    using folder = await make(FILES);
    folder.write({ down: "" });
    assert.equal((await folder.cli("run")).code, 2);
    await sh(folder, "rm down");
    folder.write(words("no"));
    assert.match((await folder.cli("run", "--resume")).stderr, /its uncommitted code changed/);
    folder.write({ ...words("yes"), "run.log": "not code" });
    assert.equal((await folder.cli("run", "--resume", "--json")).json.runs[0].passed, 2);
  });

  Deno.test(`check --replay refuses an edit to the agent's code, but not to the cases, ${place}`, async () => {
    using folder = await make(FILES);
    await folder.cli("run");
    await folder.cli("promote", "latest");
    const replay = () => folder.cli("check", "--replay", "baseline:production");
    folder.write({
      "driftgate.yaml": suiteOf(["sh", "agent.sh"], { cases: [saying("a", "yes", "y"), saying("b", "yes")] }),
    });
    if (make === repository) await commit(folder);
    assert.equal((await replay()).code, 0);
    folder.write(words("no"));
    assert.match((await replay()).stderr, /the target's code changed/);
  });
}

Deno.test("shards that ran different uncommitted code are not merged", async () => {
  using folder = await repository(FILES);
  await folder.cli("run", "--shard", "1/2");
  folder.write(words("no"));
  await folder.cli("run", "--shard", "2/2");
  assert.match((await folder.cli("merge", "latest", "previous")).stderr, /differ in uncommitted code/);
});

Deno.test("a worker takes samples only of the code that the run has", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey();
  using folder = await repository(FILES);
  using clone = project();
  await sh(clone, `git clone -q ${folder.dir} .`);
  await using _worker = await startWorker(clone, valkey.url);
  await folder.cli("run");
  await folder.cli("promote", "latest");
  const check = () => folder.cli("check", "--queue", valkey.url);
  assert.equal((await check()).code, 0);

  folder.write(words("no"));
  const { code, stderr } = await check();
  assert.equal(code, 2);
  assert.match(stderr, /the worker lacks the run's uncommitted edits/);

  folder.write(words("yes"));
  clone.write(words("no"));
  assert.match((await check()).stderr, /the worker has uncommitted edits/);
});

Deno.test("a worker in an image without git must have the run's program", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey();
  using folder = await repository(FILES);
  using image = project(FILES);
  await using _worker = await startWorker(image, valkey.url);
  assert.equal((await folder.cli("run", "--queue", valkey.url)).code, 0);
  folder.write({ "agent.sh": "exit 1" });
  await commit(folder);
  assert.match((await folder.cli("run", "--queue", valkey.url)).stderr, /another version of the agent's code/);
});
