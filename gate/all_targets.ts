// `check --all`: each target meets its own baseline.
import { join } from "node:path";
import { isFolder, namesIn } from "../base/host/files.ts";
import { gitList } from "../base/host/git.ts";
import { InputError } from "../base/model/errors.ts";
import type { RunHeader } from "../base/model/run.ts";
import { DEFAULT_BASELINE } from "../store/baselines.ts";
import type { Store } from "../store/store.ts";
import { graderOf } from "../suite/exam/exam.ts";
import type { Suite, Target } from "../suite/types.ts";
import { type Baseline, openBaseline } from "./open_baseline.ts";
import { counterpartOf } from "./pair_targets.ts";
import { type Lineup, liveSides, newSides, storedSides, type Suites } from "./sides.ts";
import type { TrustedCommit } from "./trusted_commit.ts";

/** Each target beside the one that the commit of `--against` has in its place. */
export function allAgainstCommit(suites: Suites): Lineup {
  const { today, checkouts: [base] } = suites;
  const absent = { origin: { against: base.ref, commit: base.commit }, tools: toolsOf(base.suite.targets) };
  const grader = base.suite.targets.map(graderOf).find(Boolean);
  const judged = today.targets.map((target) => {
    const baseline = counterpartOf(target, today, base.suite);
    return baseline ? liveSides(suites, target, baseline, base) : newSides(suites, target, absent, grader);
  });
  return { judged, removed: removedSince(suites) };
}

/** Each target beside its last promotion to the baseline `name`, or its export in the folder of that name. */
export async function allAgainstStored(
  suites: Suites,
  store: Store,
  name: string,
  trusted?: TrustedCommit,
): Promise<Lineup> {
  const isName = name === DEFAULT_BASELINE || name.startsWith("baseline:") || isPromoted(store, name);
  const stored = isName ? promotedTo(name, store, suites.today) : await exportsIn(name, store, trusted);
  const headers = stored.map(({ run }) => run.header);
  const { targets } = suites.today;
  const unmatched = targets.filter(({ label }) => !headers.some(({ target }) => target.label === label));
  const spare = stored.filter(({ run }) => !targets.some(({ label }) => label === run.header.target.label));
  const isRenamed = unmatched.length === 1 && spare.length === 1;
  const absent = { tools: toolsOf(headers.map(({ target }) => target)) };
  const judged = targets.map((target) => {
    const own = stored.find(({ run }) => run.header.target.label === target.label) ??
      (isRenamed ? spare[0] : undefined);
    return own ? storedSides(suites, target, own) : newSides(suites, target, absent, headers[0].exam?.grader);
  });
  const removed = isRenamed ? [] : spare.map(({ run }) => run.header.target.label);
  return { judged, removed: [...new Set([...removed, ...removedSince(suites)])] };
}

function toolsOf(targets: Pick<Target, "tools">[]): Target["tools"] {
  const declared = targets.flatMap(({ tools }) => tools ? [tools] : []);
  return declared.length > 0 ? declared.flat() : undefined;
}

/** The labels of the base commits' targets that none of today's stands for. */
function removedSince({ today, checkouts }: Suites): string[] {
  const labels = checkouts.flatMap(({ suite }) => {
    const kept = new Set(today.targets.map((target) => counterpartOf(target, today, suite)));
    return suite.targets.filter((target) => !kept.has(target)).map(({ label }) => label);
  });
  return [...new Set(labels)];
}

function isPromoted(store: Store, name: string): boolean {
  return store.baselines().some(({ baseline }) => baseline === name);
}

/** A target that had left the suite by the time of the last promotion was removed with approval. */
function promotedTo(ref: string, store: Store, today: Suite): Baseline[] {
  const name = ref.replace(/^baseline:/, "");
  const last: RunHeader = store.baseline(name).run.header;
  const isCurrent = (label: string): boolean =>
    today.targets.some((target) => target.label === label) || (last.exam?.targets?.includes(label) ?? true);
  const promotions = store.history().filter(({ baseline, project }) => baseline === name && project === last.project);
  const labels = [...new Set(promotions.map(({ target }) => target))].filter(isCurrent);
  return labels.map((label) => ({ run: store.baseline(name, label).run, promoted: { name } }));
}

/** Under `--policy-ref` the files are those of the commit, so that deleting one does not make its target new. */
async function exportsIn(folder: string, store: Store, trusted?: TrustedCommit): Promise<Baseline[]> {
  const paths = trusted
    ? await gitList(".", "ls-tree", "--name-only", trusted.commit, "--", `${folder}/`)
    : isFolder(folder)
    ? namesIn(folder).sort().map((name) => join(folder, name))
    : [];
  const files = paths.filter((path) => /\.jsonl?$/.test(path));
  const refuse = (reason: string): never => {
    const help =
      'give --all a folder with one export for each target, like "driftgate export LABEL -o baselines/LABEL.jsonl"';
    throw new InputError({ file: folder, message: `Cannot read the baselines: ${reason}`, help });
  };
  if (files.length === 0) {
    refuse(`it is no promoted baseline, and no folder of exports${trusted ? ` at ${trusted.ref}` : ""}`);
  }
  const baselines = await Promise.all(files.map((file) => openBaseline(store, file, trusted?.commit)));
  const labels = baselines.map(({ run }) => run.header.target.label);
  const twice = labels.find((label, index) => labels.indexOf(label) !== index);
  if (twice !== undefined) refuse(`two exports are of target "${twice}"`);
  return baselines;
}
