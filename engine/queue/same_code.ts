import { fingerprint } from "../../base/model/digest.ts";
import type { Provenance } from "../../base/model/run.ts";
import { sampleIdentity } from "../../base/model/run_identity.ts";
import { commandDigest } from "../code_digests.ts";
import type { RunSpec } from "../run_spec.ts";

/** What a run and its workers must have in common, as digests. */
export interface CodeReference {
  target: string;
  /** Covers the target, the cases, the assertions, the grader and driftgate's version. */
  digest: string;
  commit?: string;
  /** Covers the uncommitted edits, in a git checkout. It is empty where there are none. */
  edits?: string;
  /** Covers the programs beside the suite, outside git. */
  programs?: string;
  /** Covers the programs that the target's command names. */
  command?: string;
}

export async function referenceTo(
  { header, subject: { subject } }: RunSpec,
  { driftgate, commit, dirty, edits_digest }: Provenance = header.provenance,
): Promise<CodeReference> {
  return {
    target: header.target.label,
    digest: fingerprint([sampleIdentity(header), driftgate]),
    commit,
    ...dirty === undefined ? { programs: edits_digest } : { edits: edits_digest ?? "" },
    command: await commandDigest(subject.suite, subject.target),
  };
}

/** Why a worker would not take the samples that the run would take itself. It completes "the worker …". */
export function difference(run: CodeReference, worker: CodeReference): string | undefined {
  if (run.commit && worker.commit && run.commit !== worker.commit) return `is at commit ${worker.commit}`;
  if (run.digest !== worker.digest) return "has a suite whose digest differs";
  if (run.edits && run.edits !== worker.edits) return "lacks the run's uncommitted edits";
  if (worker.edits && worker.edits !== run.edits) return "has uncommitted edits that the run lacks";
  const gitCheckouts = [run, worker].filter(({ edits }) => edits !== undefined).length;
  if (gitCheckouts === 2) return undefined;
  // An image that was built from a checkout holds only part of it.
  const compared = gitCheckouts === 1 ? "command" : "programs";
  return run[compared] === worker[compared] ? undefined : "has another version of the agent's code";
}
