import { join } from "node:path";
import { isFile, readText } from "../base/host/files.ts";
import { gitList, readAtCommit, repositoryTop, resolveCommit } from "../base/host/git.ts";
import type { Suite } from "../suite/types.ts";
import { isSuiteText, suiteAtCommit } from "./suite_at_commit.ts";

const [LINK, SUBMODULE] = ["120000", "160000"];

/** What becomes of `--against` and `--policy-ref` in the change that adds the suite. */
export interface FirstCheck {
  /** The commit of `against`, if it has no suite to run. */
  bareCommit?: string;
  /** Absent if its commit has no suite to take a policy from. */
  policyRef?: string;
  notes: string[];
}

export async function firstCheck(
  suite: Suite,
  { against, policyRef, policy }: { against?: string; policyRef?: string; policy?: string },
): Promise<FirstCheck> {
  const bareCommit = against === undefined ? undefined : await commitBeforeSuite(suite, against);
  // A policy that is named needs no suite to name it.
  if (policyRef === undefined || policy !== undefined) return { bareCommit, policyRef, notes: [] };
  const lacksSuite = policyRef === against ? bareCommit : await commitBeforeSuite(suite, policyRef);
  if (!lacksSuite) return { bareCommit, policyRef, notes: [] };
  const uncompared = bareCommit ? "" : " Nothing was compared with that commit.";
  return { bareCommit, notes: [`The suite is new since ${policyRef}, so its own policy judged it.${uncompared}`] };
}

/**
 * The commit that `ref` names, if this change is the one that adds the suite. That must be certain, since nothing of
 * the base then judges it. A suite that git does not track would be new in every change.
 */
async function commitBeforeSuite({ dir, file }: Suite, ref: string): Promise<string | undefined> {
  if (!file) return undefined;
  const commit = await resolveCommit(dir, ref);
  const top = (await repositoryTop(dir))!;
  if (await suiteAtCommit(top, commit, file)) return undefined;
  const isTracked = (await gitList(dir, "ls-files", "--", `:(literal)${file}`)).length > 0;
  return isTracked && !await mayHaveLostSuite(top, commit) ? commit : undefined;
}

/** Whether the change takes away a suite, or a link or submodule through which one could have been reached. */
async function mayHaveLostSuite(top: string, commit: string): Promise<boolean> {
  const fields = await gitList(top, "diff", "--raw", "--no-renames", "--diff-filter=DMT", commit, "--");
  for (let i = 0; i < fields.length; i += 2) {
    const [modeBefore, modeAfter] = fields[i].slice(1).split(" ");
    const path = join(top, fields[i + 1]);
    if (modeBefore === LINK || (modeBefore === SUBMODULE && modeAfter !== SUBMODULE)) return true;
    if (!/\.(ya?ml|json)$/.test(path) || !isSuiteText(await readAtCommit(commit, path) ?? "")) continue;
    if (!isFile(path) || !isSuiteText(readText(path, "suite"))) return true;
  }
  return false;
}
