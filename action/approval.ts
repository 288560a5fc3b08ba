import { messageOf } from "../base/model/errors.ts";
import { currentState, repository } from "./github_api.ts";
import type { PullRequest, PullRequestEvent } from "./runner.ts";

interface ApprovalRules {
  label: string;
  selfApproval: boolean;
}

/**
 * Whether this commit may be judged by its own policy, and a sentence that says why.
 *
 * A label stays on a pull request through later pushes, and a commit's dates are its author's to choose. Only the
 * `labeled` event ties a label to a commit, so only the run that it starts, or a re-run of it, is approved.
 */
export async function approvalOf(
  event: PullRequestEvent,
  rules: ApprovalRules,
): Promise<{ approved: boolean; note: string }> {
  const obstacle = await obstacleTo(event, rules).catch((error) =>
    `The approval could not be verified: ${messageOf(error)}. Re-run the job.`
  );
  return obstacle
    ? { approved: false, note: `Judged by the base branch's policy. ${obstacle}` }
    : { approved: true, note: `Judged by this commit's own policy, which \`${event.sender.login}\` approved.` };
}

async function obstacleTo(
  { action, label: added, sender: { login }, pull_request: pull }: PullRequestEvent,
  { label, selfApproval }: ApprovalRules,
): Promise<string | undefined> {
  const isOurs = (some?: { name: string }): boolean => some?.name.toLowerCase() === label.toLowerCase();
  const carries = ({ labels }: PullRequest): boolean => labels.some(isOurs);
  const again = `a maintainer removes the label \`${label}\` and adds it again`;

  if (action !== "labeled" || !isOurs(added)) {
    return carries(pull)
      ? `A label approves only the commit and the run that it was added for. To approve this one, ${again}.`
      : `A waiver, policy or baseline in this pull request counts once a maintainer adds the label \`${label}\`.`;
  }
  if (login === pull.user.login && !selfApproval) {
    return `\`${login}\` cannot approve their own pull request unless the workflow sets \`self-approval: true\`.`;
  }
  // People with the triage role can add labels too.
  const { permission } = await repository<{ permission: string }>(
    "GET",
    `collaborators/${encodeURIComponent(login)}/permission`,
  );
  if (permission !== "admin" && permission !== "write") {
    return `\`${login}\` added the label but has no write access. To approve this commit, ${again}.`;
  }
  if (!carries(await currentState(pull))) return `The label \`${label}\` has been removed.`;
}
