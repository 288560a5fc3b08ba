import { messageOf } from "../base/model/errors.ts";
import { currentState, everyItem, repository } from "./github_api.ts";
import type { MergeGroupEvent, PullRequest, PullRequestEvent, RunEvent } from "./runner.ts";

interface ApprovalRules {
  label: string;
  selfApproval: boolean;
}

/** An entry in the history of a pull request. */
interface IssueEvent {
  event: string;
  label?: { name: string };
  actor: { login: string };
}

/**
 * Whether this commit may be judged by its own policy, and a sentence that says why.
 *
 * A label stays on a pull request through later pushes, and a commit's dates are its author's to choose. Only the
 * `labeled` event ties a label to a commit, so only the run that it starts, or a re-run of it, is approved.
 */
export async function approvalOf(event: RunEvent, rules: ApprovalRules): Promise<{ approved: boolean; note: string }> {
  const refused = (reason: string) => ({ approved: false, note: `Judged by the base branch's policy. ${reason}` });
  try {
    const cause = "merge_group" in event ? await labellingBefore(event, rules.label) : event;
    const obstacle = await obstacleTo(cause, rules);
    if (obstacle) return refused(obstacle);
    return { approved: true, note: `Judged by this commit's own policy, which \`${cause.sender.login}\` approved.` };
  } catch (error) {
    return refused(`The approval could not be verified: ${messageOf(error)}. Re-run the job.`);
  }
}

/** A queued pull request has passed the gate on its last commit, so here its label may stand. */
async function labellingBefore({ merge_group }: MergeGroupEvent, label: string): Promise<PullRequestEvent> {
  const [, number] = merge_group.head_ref.match(/\/pr-(\d+)-\w+$/) ?? [];
  if (!number) throw new Error(`${merge_group.head_ref} names no pull request`);
  const pull_request = await currentState({ number: Number(number) });
  let last: PullRequestEvent = { action: "enqueued", sender: pull_request.user, pull_request };
  for await (const entry of everyItem<IssueEvent>(`issues/${number}/events`)) {
    if (isNamed(entry.label, label)) last = { ...last, action: entry.event, label: entry.label, sender: entry.actor };
  }
  return last;
}

function isNamed(label: { name: string } | undefined, name: string): boolean {
  return label?.name.toLowerCase() === name.toLowerCase();
}

async function obstacleTo(
  { action, label: added, sender: { login }, pull_request: pull }: PullRequestEvent,
  { label, selfApproval }: ApprovalRules,
): Promise<string | undefined> {
  const carries = ({ labels }: PullRequest): boolean => labels.some((one) => isNamed(one, label));
  const again = `a maintainer removes the label \`${label}\` and adds it again`;

  if (action !== "labeled" || !isNamed(added, label)) {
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
