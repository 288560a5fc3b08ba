import { dirname, resolve } from "node:path";
import { exists } from "../base/host/files.ts";
import { readAtCommit, resolveCommit } from "../base/host/git.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { SUITE_NAMES } from "../suite/find_suite.ts";
import { type GateSettings, readGateSettings } from "../suite/gate_settings.ts";

const HELP = "a change that adds or moves it needs a maintainer's approval: judge that change without --policy-ref";

/** What decides a verdict, as it was in one commit. Nothing here falls back on the working tree. */
export interface TrustedCommit {
  ref: string;
  commit: string;
  /** The policy that the commit's suite names. */
  suite: { dir: string; policy?: string };
  read(file: string): Promise<string>;
  /** What that commit's suite says. Its slices and ignored arguments decide what the policy gets to see. */
  settings?: GateSettings;
}

export async function openTrustedCommit(
  ref: string,
  { config, policy, slices }: { config?: string; policy?: string; slices?: string[] },
): Promise<TrustedCommit> {
  const dir = resolve(config === undefined ? "." : dirname(config));
  const commit = await resolveCommit(exists(dir) ? dir : ".", ref);
  // The commit's own suite is looked for, so that removing, renaming or shadowing it today changes nothing.
  const settings = await firstSuite(commit, config === undefined ? SUITE_NAMES : [config]);
  if (!settings && policy === undefined) {
    const missing = config === undefined ? "suite in this folder" : `"${displayPath(config)}"`;
    throw new InputError({ message: `Cannot take the policy from ${ref}: that commit has no ${missing}`, help: HELP });
  }
  return {
    ref,
    commit,
    suite: { dir, policy: settings?.policy },
    async read(file) {
      const text = await readAtCommit(commit, resolve(file));
      if (text !== undefined) return text;
      throw new InputError({ file, message: `Cannot read policy: ${ref} has no such file`, help: HELP });
    },
    settings: settings && { ...settings, slices: slices ?? settings.slices },
  };
}

async function firstSuite(commit: string, files: string[]): Promise<GateSettings | undefined> {
  for (const path of files.map((file) => resolve(file))) {
    const text = await readAtCommit(commit, path);
    if (text !== undefined) return readGateSettings(text, path);
  }
}
