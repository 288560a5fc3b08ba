import assert from "node:assert/strict";
import { openPullRequest } from "./pull_request.ts";

const only = ["prepare"];

Deno.test("only the run that a writer's label starts is approved, and only while the label is on", async () => {
  await using pr = await openPullRequest();
  const expect = async (event, approved, note, inputs) => {
    const { prepared, summary, log } = await pr.run(event, inputs, { only });
    assert.equal(prepared.approved, String(approved), log);
    assert.match(summary, note);
  };
  const pushed = await pr.push();
  await expect(pr.label("maintainer", "bug"), false, /counts once a maintainer adds/);
  await expect(pr.label("triager"), false, /`triager` added the label but has no write access/);
  await expect(pr.label("author"), false, /cannot approve their own/);
  await expect(pr.label("author"), true, /`author` approved/, { "self-approval": "True" });

  const approval = pr.label("maintainer");
  await expect(approval, true, /`maintainer` approved/, { "approval-label": "Driftgate-Approved" });
  await expect(pushed, false, /base branch's policy/);
  await expect(pr.label("maintainer", "bug"), false, /only the commit and the run that it was added for/);
  pr.github.down = true;
  await expect(approval, false, /could not be verified: GitHub answered 503/);
  pr.github.down = false;
  pr.github.pull.labels = [];
  await expect(approval, false, /has been removed/);
});

Deno.test("the base is the commit that was merged with, though the event names an older one", async () => {
  await using pr = await openPullRequest();
  await pr.repo.git("switch", "main");
  await pr.repo.git("commit", "--allow-empty", "-m", "Main moves on");
  const tip = (await pr.repo.git("rev-parse", "main")).stdout.trim();
  await pr.repo.git("switch", "topic");
  const event = await pr.push({ "new.txt": "" });

  for (const [ref, base] of [["merge", tip], ["topic", pr.github.pull.base.sha]]) {
    const { prepared, workspace } = await pr.run(event, {}, { only, ref });
    assert.equal(prepared.base, base);
    assert.equal((await workspace.git("cat-file", "-e", `${base}:driftgate.yaml`)).code, 0);
  }
});

Deno.test("a job that could check nothing fails and says why", async () => {
  await using pr = await openPullRequest();
  const event = await pr.push();
  const refused = async (inputs, options, reason) => {
    const { code, log, artifact } = await pr.run(event, inputs, options);
    assert.deepEqual([code, artifact], [2, undefined]);
    assert.match(log, reason);
  };
  await refused({}, { ref: "main" }, /^::error .*not a checkout of \w+ or of its merge commit/m);
  await refused({}, { env: { GITHUB_EVENT_NAME: "pull_request_target" } }, /this action runs on pull_request/);
  await refused({ "github-token": "expired" }, {}, /Cannot fetch the base commit.*contents: read/);
  await refused({ "self-approval": "yes" }, {}, /give true or false/);
});

Deno.test("after the base branch is changed, the new one judges, though the merge commit is the old one", async () => {
  await using pr = await openPullRequest();
  const event = await pr.push({ "new.txt": "" });
  await pr.repo.git("switch", "-c", "release", "main");
  await pr.repo.git("commit", "--allow-empty", "-m", "Release");
  event.pull_request.base.sha = (await pr.repo.git("rev-parse", "release")).stdout.trim();
  const { prepared } = await pr.run({ ...event, action: "edited", changes: { base: {} } }, {}, { only });
  assert.equal(prepared.base, event.pull_request.base.sha);
});
