import { dirname, resolve } from "node:path";
import { exists } from "../base/host/files.ts";
import { readAtCommit, readBeforeMove, repositoryTop, resolveCommit } from "../base/host/git.ts";
import { absolutePath, displayPath, workingFolder } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import type { Change } from "../change/types.ts";
import { findSuite, SUITE_NAMES } from "../suite/find_suite.ts";
import { type GateSettings, readGateSettings } from "../suite/gate_settings.ts";
import { NEW_SUITE_HELP, suiteAtCommit } from "./suite_at_commit.ts";
import { openTrustedContract, withTrustedSlices } from "./trusted_change.ts";

const HELP = "a change that adds it needs a maintainer's approval: judge that change without --policy-ref";

/** What decides a verdict, as it was in one commit. Nothing here falls back on the working tree. */
export interface TrustedCommit {
  ref: string;
  commit: string;
  /** The policy that the commit's suite names. */
  suite: { dir: string; policy?: string };
  read(file: string): Promise<string>;
  /** What that commit's suite says. Its slices and ignored arguments decide what the policy gets to see. */
  settings?: GateSettings;
  /** Adds the calls that break that suite's tool contract. */
  withViolations?(change: Change): Change;
  /** Puts a saved document in that suite's slices. */
  withSlices?(change: Change): Change;
}

export async function openTrustedCommit(
  ref: string,
  { config, policy, slices }: { config?: string; policy?: string; slices?: string[] },
): Promise<TrustedCommit> {
  const today = absolutePath(config ?? findSuite(workingFolder()) ?? SUITE_NAMES[0]);
  const folder = exists(dirname(today)) ? dirname(today) : workingFolder();
  const commit = await resolveCommit(folder, ref);
  // The commit's own suite is looked for, so that removing, moving or shadowing it today changes nothing.
  const file = await suiteAtCommit((await repositoryTop(folder))!, commit, today);
  const dir = dirname(file ?? today);
  const settings = file === undefined ? undefined : readGateSettings((await readAtCommit(commit, file))!, file);
  if (!settings && policy === undefined) {
    const missing = config === undefined ? "suite in this folder" : `"${displayPath(config)}"`;
    const help = `${NEW_SUITE_HELP}; or have a maintainer judge the change without --policy-ref`;
    throw new InputError({ message: `Cannot take the policy from ${ref}: that commit has no ${missing}`, help });
  }
  const sliced = settings && { ...settings, slices: slices ?? settings.slices };
  return {
    ref,
    commit,
    suite: { dir, policy: settings?.policy },
    async read(file) {
      const text = await readBeforeMove(commit, resolve(file));
      if (text !== undefined) return text;
      throw new InputError({ file, message: `Cannot read policy: ${ref} has no such file`, help: HELP });
    },
    withViolations: settings && await openTrustedContract(settings),
    withSlices: sliced && ((change) => withTrustedSlices(change, sliced)),
    settings: sliced,
  };
}
