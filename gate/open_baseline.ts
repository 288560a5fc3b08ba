import { exists, isFile } from "../base/host/files.ts";
import { readBeforeMove } from "../base/host/git.ts";
import { absolutePath } from "../base/host/paths.ts";
import { writeAtomic } from "../base/host/write_files.ts";
import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import type { RunWithEvidence } from "../base/model/run.ts";
import { shortCommit } from "../base/model/text.ts";
import type { Review } from "../report/types.ts";
import { readRunFile } from "../store/read_run.ts";
import type { StoredRun } from "../store/run_lines.ts";
import type { Store } from "../store/store.ts";

/** A run that is compared with, and its approval if it is a promoted one. */
export interface Baseline<R extends RunWithEvidence = StoredRun> {
  run: R;
  promoted?: Review["promoted"];
}

/** Whether a name stands for an exported file. No baseline or run id can be spelt like one. */
export function namesFile(name: string): boolean {
  return /\.jsonl?$/.test(name) || (exists(name) ? isFile(name) : /^\.{0,2}[\\/]/.test(name));
}

/** Opens any REF as the baseline. With the commit of `--policy-ref`, a file is read as that commit had it. */
export async function openBaseline(store: Store, ref: string, commit?: string): Promise<Baseline> {
  if (namesFile(ref)) {
    return { run: readRunFile(commit ? await copyFromCommit(store, ref, commit) : absolutePath(ref)) };
  }
  if (!ref.startsWith("baseline:")) return { run: store.resolve(ref) };
  const { run, promotion } = store.baseline(ref.slice("baseline:".length));
  return { run, promoted: { name: promotion.baseline } };
}

async function copyFromCommit(store: Store, file: string, commit: string): Promise<string> {
  const text = await readBeforeMove(commit, absolutePath(file));
  if (text === undefined) {
    throw new InputError({
      file,
      message: `Cannot read the baseline: commit ${shortCommit(commit)} does not have it`,
      help: "--policy-ref takes the baseline from that commit; approve a new one by leaving --policy-ref out",
    });
  }
  const copy = store.place("baselines", `committed-${fingerprint(text)}.jsonl`);
  writeAtomic(copy, text);
  return copy;
}
