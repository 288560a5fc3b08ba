import { basename, join, relative } from "node:path";
import { filesMatching, isFile, sameContent } from "../base/host/files.ts";
import { changedSince, git, gitList, repositoryTop } from "../base/host/git.ts";
import { followLinks } from "../base/host/links.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { outsideExam } from "../suite/exam/exam_files.ts";
import type { Suite, Target, TraceTarget } from "../suite/types.ts";
import type { Checkout } from "./checkout.ts";

/** A trace target, and the suite that it is read from. */
interface Recording {
  suite: Suite;
  target: TraceTarget;
}

/** Refuses two trace targets that read one file, and committed traces that stayed as they were while the code changed. */
export async function requireTwoRecordings(
  baseline: Recording,
  candidate: Recording,
  checkout?: Checkout,
): Promise<void> {
  const [before, after] = await Promise.all([filesOf(baseline), filesOf(candidate)]);
  if (before.length === 0 || selectionOf(baseline.target) !== selectionOf(candidate.target)) return;
  const isSameFiles = canonicalJson(before) === canonicalJson(after);
  if (isSameFiles && placeholdersOf(baseline.target) === placeholdersOf(candidate.target)) {
    throw new InputError({
      message: `Cannot compare target "${candidate.target.label}" with itself: both sides read ${
        displayPath(after[0])
      }`,
      help: "record each version to files of its own",
    });
  }
  if (!checkout) return;
  // The files may have moved. A new case brings a new one, which says nothing of the old ones.
  const byName = Map.groupBy(after, (file) => basename(file));
  const successorsOf = (file: string): string[] => after.length === 1 ? after : byName.get(basename(file)) ?? [];
  const kept = before.filter((file) => successorsOf(file).length > 0);
  const isUntouched = (file: string): boolean => successorsOf(file).some((successor) => sameContent(file, successor));
  if (kept.length === 0 || !kept.every(isUntouched)) return;
  const formerPaths = before.map((file) => join(checkout.top, relative(checkout.root, file)));
  await refuseIfStale(candidate, [...after, ...formerPaths], checkout);
}

/** Refuses committed traces that a stored baseline read too, if the code has changed since. `since` may name a later commit. */
export async function requireFreshRecording(
  { header, path }: StoredRun,
  { suite, target }: { suite: Suite; target: Target },
  since: string | undefined = header.provenance.dirty ? undefined : header.provenance.commit,
): Promise<void> {
  if (target.kind !== "trace") return;
  const candidate = { suite, target };
  const { file, records } = header.target.settings;
  const readsTheSame = canonicalJson([file, records]) === canonicalJson([target.file, target.records]);
  const top = since && readsTheSame && await repositoryTop(suite.dir);
  if (!top || await git(top, "cat-file", "-e", since) === undefined) return;
  const files = await filesOf(candidate);
  const edited = await gitList(top, "diff", "--name-only", "--diff-filter=M", since, "--");
  const traces = new Set(files);
  if (edited.some((name) => traces.has(join(top, name)))) return;
  await refuseIfStale(candidate, [...files, followLinks(path)], { top, commit: since });
}

/** Traces that git does not track were recorded for this check, and may well come out the same. */
async function refuseIfStale(
  { suite, target }: Recording,
  recorded: string[],
  { top, commit }: { top: string; commit: string },
): Promise<void> {
  const tracked = new Set((await gitList(top, "ls-files", "--recurse-submodules")).map((name) => join(top, name)));
  if (!tracked.has(recorded[0])) return;
  const traces = new Set(recorded);
  const [changed] = outsideExam(await changedSince(top, commit), suite).filter((path) => !traces.has(path));
  if (!changed) return;
  throw new InputError({
    message: `Cannot check target "${target.label}": ${displayPath(changed)} changed, but the committed traces did not`,
    help:
      "record the traces again; or keep them out of git, and record each side's in the job (the baseline's with --setup)",
  });
}

async function filesOf({ suite, target }: Recording): Promise<string[]> {
  const found = await filesMatching(target.file.replace(/\{\{.*?\}\}/g, "*"), suite.dir);
  return found.filter(isFile).map(followLinks).sort();
}

/** Two targets may take their own records, or their own fields, from one file. */
function selectionOf({ records, response }: TraceTarget): string {
  return canonicalJson([records?.list, records?.where, records?.trace, records?.passed, response]);
}

function placeholdersOf({ file }: TraceTarget): string {
  return String(file.match(/\{\{.*?\}\}/g)).replace(/\s/g, "");
}
