import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { BOT } from "./github.ts";
import { openPullRequest } from "./pull_request.ts";

async function comment(pr, event, report, inputs) {
  using reports = project({ "review.md": report });
  const outputs = { check: { outputs: { reports: reports.dir } } };
  const job = await pr.run(event, inputs, { only: ["comment"], outputs });
  assert.equal(job.code, 0, job.log);
  return job.log;
}

Deno.test("our comment is found on a later page and updated, and no other is touched", async () => {
  await using pr = await openPullRequest();
  const { comments, addComment } = pr.github;
  const event = await pr.push();
  addComment("author", "<!-- driftgate:driftgate -->\nA copy of the bot's comment");
  addComment(BOT, "Another workflow quotes <!-- driftgate:driftgate -->\n");
  while (comments.length < 200) addComment("maintainer", "Talk");
  await comment(pr, event, "Another gate", { name: "driftgate-billing" });
  const others = structuredClone(comments);

  await comment(pr, event, "First verdict");
  await comment(pr, event, "Second verdict");
  assert.deepEqual(comments.slice(0, -1), others);
  assert.match(comments.at(-1).body, /Second verdict/);
});

Deno.test("a re-run of an older commit leaves the newer commit's comment alone", async () => {
  await using pr = await openPullRequest();
  const [older, newer] = [await pr.push(), await pr.push()];
  await comment(pr, newer, "Blocked");
  assert.match(await comment(pr, older, "Passed"), /moved on/);
  assert.match(pr.github.comments[0].body, /Blocked/);
});

Deno.test("a fork's read-only token gives a warning, and does not fail the job", async () => {
  await using pr = await openPullRequest();
  pr.github.readOnly = true;
  assert.match(await comment(pr, await pr.push(), "Passed"), /^::warning .*403.*job summary/);
  assert.deepEqual(pr.github.comments, []);
});

Deno.test("a report that is too long keeps its verdict and the link", async () => {
  await using pr = await openPullRequest();
  await comment(pr, await pr.push(), `## BLOCK\n${"- a finding 🧾\n".repeat(10_000)}`);
  const [{ body }] = pr.github.comments;
  assert.ok(body.length > 65_000 && body.isWellFormed());
  assert.match(body, /## BLOCK[^]*left out for length[^]*actions\/runs\/42/);
});
