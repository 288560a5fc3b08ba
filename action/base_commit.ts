import { git } from "../base/host/git.ts";
import { InputError } from "../base/model/errors.ts";
import { input, type PullRequest, variable } from "./runner.ts";

/** The commit that the checkout is to be compared with, fetched if the clone lacks it. */
export async function baseCommit(pull: PullRequest): Promise<string> {
  const base = await baseOfCheckout(pull);
  if (await git(".", "cat-file", "-e", `${base}^{commit}`) === undefined) await fetchCommit(base);
  return base;
}

async function baseOfCheckout({ head, base }: PullRequest): Promise<string> {
  if ((await git(".", "rev-parse", "HEAD"))?.trim() === head.sha) return base.sha;
  // The event's base can lag behind the one that GitHub merged with. A shallow clone hides parents from rev-parse.
  const commit = await git(".", "cat-file", "commit", "HEAD");
  const [, first, second] = commit?.match(/^tree \w+\nparent (\w+)\nparent (\w+)\n/) ?? [];
  if (second === head.sha) return first;
  throw new InputError({
    message: `Cannot check the pull request: this folder is not a checkout of ${head.sha} or of its merge commit`,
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
