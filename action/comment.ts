// The last step: keeps the verdict in one comment. Failing to post it changes no verdict.
import { join } from "node:path";
import { readText } from "../base/host/files.ts";
import { messageOf } from "../base/model/errors.ts";
import { currentState, everyItem, ownLogin, repository } from "./github_api.ts";
import { annotate, input, isOn, type PullRequest, type PullRequestEvent, readEvent, step, variable } from "./runner.ts";

const MAX_COMMENT_CHARACTERS = 65_536;

/** Takes the place of an earlier commit's verdict. The cause stays in the log, where secrets are masked. */
const NO_REPORT = "## ⚠️ driftgate: NO ANSWER\n\nThe check stopped before it reached a verdict. The log says why.\n";

interface Comment {
  id: number;
  body: string;
  user: { login: string } | null;
}

await step(async () => {
  if (input("upload-outcome") === "failure") annotate("warning", "Cannot upload the review. The verdict stands.");
  if (!isOn("comment") || variable("GITHUB_EVENT_NAME") !== "pull_request") return;
  await post((readEvent() as PullRequestEvent).pull_request).catch((error) =>
    annotate(
      "warning",
      `Cannot comment: ${messageOf(error)}. The verdict is in the job summary. ` +
        'Comments need "pull-requests: write", which pull requests from forks do not get.',
    )
  );
});

async function post(pull: PullRequest): Promise<void> {
  if ((await currentState(pull)).head.sha !== pull.head.sha) {
    return console.log("The pull request has moved on to another commit, so its comment is left alone.");
  }
  const marker = `<!-- driftgate:${encodeURIComponent(input("name"))} -->\n`;
  const body = compose(marker, pull.head.sha);
  const login = await ownLogin();
  const comments = `issues/${pull.number}/comments`;
  for await (const comment of everyItem<Comment>(comments)) {
    if (comment.user?.login === login && comment.body.startsWith(marker)) {
      return await repository("PATCH", `issues/comments/${comment.id}`, { body });
    }
  }
  await repository("POST", comments, { body });
}

function compose(marker: string, commit: string): string {
  const report = input("reports") ? readText(join(input("reports"), "review.md"), "report") : NO_REPORT;
  const run = ["GITHUB_SERVER_URL", "GITHUB_REPOSITORY"].map(variable).join("/") +
    `/actions/runs/${variable("GITHUB_RUN_ID")}`;
  const review = input("artifact-url") && ` · [Download the review](${input("artifact-url")})`;
  const footer = `\n${input("note")}\n\n${input("name")} at ${commit} · [Log](${run})${review}\n`;

  const room = MAX_COMMENT_CHARACTERS - marker.length - footer.length;
  if (report.length <= room) return marker + report + footer;
  const cut = "\n\nThe rest is left out for length.\n";
  return marker + report.slice(0, report.lastIndexOf("\n", room - cut.length)) + cut + footer;
}
