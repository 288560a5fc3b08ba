import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Redis } from "ioredis";
import { project } from "../support/cli.ts";
import { saying } from "../support/traced.ts";
import { until } from "../support/until.ts";
import { NO_VALKEY, startValkey, startWorker } from "../support/valkey.ts";

const files = (word = "yes") => ({
  "agent.sh": `case "$(cat)" in *question-1*) say=no;; *) say=yes;; esac
[ -n "$DOOMED" ] && { touch busy; sleep 2; }
sleep 0.02; echo "{\\"output\\":\\"$say\\"}"`,
  "driftgate.yaml": {
    project: "test",
    targets: {
      baseline: { kind: "agent", command: ["echo", '{"output":"yes"}'] },
      candidate: { kind: "agent", command: ["sh", "agent.sh"] },
    },
    cases: Array.from({ length: 60 }, (_, i) => ({ ...saying(`case-${i}`, word), input: `question-${i}` })),
  },
});

const steady = (change) =>
  JSON.stringify(change, (key, value) => /^(run_id|created_at|latency_.*)$/.test(key) ? undefined : value);

Deno.test(
  "three workers, one killed mid-run, give the change that a local run gives",
  { ignore: NO_VALKEY },
  async () => {
    await using valkey = await startValkey();
    using folder = project(files());
    await folder.cli("run", "-t", "baseline");
    await folder.cli("promote", "latest");
    const local = await folder.cli("check", "--json");

    using checkout = project(files());
    checkout.env = { DOOMED: "1" };
    const doomed = await startWorker(checkout, valkey.url);
    checkout.env = {};
    await using _second = await startWorker(checkout, valkey.url);
    await using _third = await startWorker(checkout, valkey.url);
    const queued = folder.cli("check", "--queue", valkey.url, "--json");
    await until(() => existsSync(checkout.path("busy")));
    doomed.kill("SIGKILL");
    await doomed.status;

    const { code, json } = await queued;
    assert.deepEqual([code, steady(json.change)], [1, steady(local.json.change)]);
    const { cases } = (await folder.cli("show", "latest", "--json")).json;
    assert.deepEqual(cases.map(({ samples }) => samples.length), Array(60).fill(1));
  },
);

Deno.test("only references travel, and a worker refuses a suite that differs", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey();
  using folder = project(files());
  const run = folder.cli("run", "--queue", valkey.url);
  const redis = new Redis(valkey.url);
  const jobs = () => redis.keys("driftgate:*:????????-????-*");
  await until(async () => (await jobs()).length >= 60);
  const ticket = JSON.parse(await redis.hget((await jobs())[0], "data"));
  await redis.quit();
  assert.deepEqual(Object.keys(ticket).sort(), ["case_id", "command", "digest", "programs", "repeat", "run", "target"]);

  using stale = project(files("maybe"));
  await using _worker = await startWorker(stale, valkey.url);
  const { code, stderr } = await run;
  assert.equal(code, 2);
  assert.match(stderr, /digest differs/);
});

Deno.test("a queue's password comes from the environment and is never shown", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey("--requirepass", "right-password");
  using folder = project(files());
  const { code, stderr } = await folder.cli("run", "--queue", valkey.url.replace("//", "//:wrong-password@"));
  assert.equal(code, 2);
  assert.match(stderr, /Cannot reach the queue at 127\.0\.0\.1:\d+: WRONGPASS/);
  assert.doesNotMatch(stderr, /wrong-password/);
  folder.env = { DRIFTGATE_QUEUE_PASSWORD: "right-password" };
  await using _worker = await startWorker(folder, valkey.url);
  assert.equal((await folder.cli("run", "-t", "baseline", "--queue", valkey.url, "--json")).json.runs[0].passed, 60);
});

Deno.test("workers take the further samples too", { ignore: NO_VALKEY }, async () => {
  await using valkey = await startValkey();
  using folder = project(files());
  await using _worker = await startWorker(folder, valkey.url);
  const flags = ["--baseline-target", "baseline", "--filter", "id=case-1", "--queue", valkey.url, "--json"];
  const [{ evidence, baseline, candidate }] = (await folder.cli("check", ...flags)).json.change.cases;
  assert.equal(evidence, "confirmed");
  assert.deepEqual([baseline.confirming, candidate.confirming], [{ passed: 5, total: 5 }, { passed: 0, total: 5 }]);
});
