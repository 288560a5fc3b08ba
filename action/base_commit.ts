import { git } from "../base/host/git.ts";
import { InputError } from "../base/model/errors.ts";
import { input, type MergeGroupEvent, type PullRequestEvent, type RunEvent, variable } from "./runner.ts";

/** The commit that the checkout is to be compared with, fetched if the clone lacks it. */
export async function baseCommit(event: RunEvent): Promise<string> {
  const base = "merge_group" in event ? await baseOfQueue(event) : await baseOfPullRequest(event);
  if (await git(".", "cat-file", "-e", `${base}^{commit}`) === undefined) await fetchCommit(base);
  return base;
}

async function baseOfQueue({ merge_group }: MergeGroupEvent): Promise<string> {
  if (await isCheckedOut(merge_group.head_sha)) return merge_group.base_sha;
  throw wrongCheckout(merge_group.head_sha);
}

async function baseOfPullRequest({ pull_request: { head, base }, changes }: PullRequestEvent): Promise<string> {
  if (await isCheckedOut(head.sha)) return base.sha;
  // A shallow clone hides parents from rev-parse.
  const commit = await git(".", "cat-file", "commit", "HEAD");
  const [, first, second] = commit?.match(/^tree \w+\nparent (\w+)\nparent (\w+)\n/) ?? [];
  if (second !== head.sha) throw wrongCheckout(`${head.sha} or of its merge commit`);
  // The event's base can lag behind the one that GitHub merged with. Just after a change of branch, the merge can lag.
  return changes?.base ? base.sha : first;
}

async function isCheckedOut(commit: string): Promise<boolean> {
  return (await git(".", "rev-parse", "HEAD"))?.trim() === commit;
}

function wrongCheckout(wanted: string): InputError {
  return new InputError({
    message: `Cannot check the pull request: this folder is not a checkout of ${wanted}`,
    help: 'run actions/checkout first, with no "ref", and set "working-directory" if it has a "path"',
  });
}

async function fetchCommit(commit: string): Promise<void> {
  const shallow = (await git(".", "rev-parse", "--is-shallow-repository"))?.trim() === "true";
  const header = `http.${variable("GITHUB_SERVER_URL")}/.extraheader`;
  const { success, stderr } = await new Deno.Command("git", {
    args: ["fetch", "--no-tags", "--no-recurse-submodules", ...shallow ? ["--depth=1"] : [], "origin", commit],
    // The empty value drops a header that actions/checkout may have left: GitHub refuses two.
    env: {
      GIT_TERMINAL_PROMPT: "0",
      GIT_CONFIG_COUNT: "2",
      GIT_CONFIG_KEY_0: header,
      GIT_CONFIG_VALUE_0: "",
      GIT_CONFIG_KEY_1: header,
      GIT_CONFIG_VALUE_1: `Authorization: Basic ${btoa(`x-access-token:${input("github-token")}`)}`,
    },
  }).output();
  if (success) return;
  throw new InputError({
    message: `Cannot fetch the base commit ${commit}: ${new TextDecoder().decode(stderr).trim()}`,
    help: 'give the job "contents: read", or check out with "fetch-depth: 0"',
  });
}
