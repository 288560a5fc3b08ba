import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { suiteOf } from "../gate/two_commits.ts";
import { project } from "../support/cli.ts";
import { until } from "../support/until.ts";
import { NO_VALKEY, printed, startValkey, startWorker } from "../support/valkey.ts";

const AGENT = ["sh", "-c", `echo started >> calls; echo '{"output":"yes"}'`];

Deno.test("a run names an outage, and sends again what the server lost", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey();
  using folder = project({ "driftgate.yaml": suiteOf(AGENT) });
  await using elsewhere = await startWorker(folder, `${valkey.url}/1`);
  await using run = folder.spawn("run", "--queue", valkey.url, "--json");
  const [first, second] = run.stderr.tee();
  await printed(first, "no worker is listening");
  elsewhere.kill("SIGKILL");

  await valkey.kill();
  await printed(second, "does not answer");
  await valkey.start();
  await using _worker = await startWorker(folder, valkey.url);
  assert.equal((await new Response(run.stdout).json()).runs[0].passed, 1);
});

Deno.test("a script that holds a worker up does not start the agent again", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey();
  // It blocks the worker's only thread for longer than a run waits for a worker that is gone.
  const value = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12000); return true";
  const cases = [{ id: "a", input: "a", assertions: [{ type: "javascript", value }] }];
  using folder = project({ "driftgate.yaml": suiteOf(AGENT, { cases }) });
  await using _first = await startWorker(folder, valkey.url);
  await using _second = await startWorker(folder, valkey.url);
  const run = folder.cli("run", "--queue", valkey.url);
  await until(() => existsSync(folder.path("calls")));
  assert.deepEqual([(await run).code, folder.read("calls")], [0, "started\n"]);
});
