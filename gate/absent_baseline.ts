import type { RunHeader, RunWithEvidence } from "../base/model/run.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";

/** What a base commit says of a target that it does not have. */
export interface Absence {
  /** The commit, where the check is against one. */
  origin?: Pick<RunHeader["provenance"], "against" | "commit">;
  /** The tools that its other targets declare, which the new one cannot declare anew. */
  tools?: ToolDeclaration[];
}

/** The empty run beside which every case of `candidate` is new. `others` are the baselines of the other targets. */
export function absentBaseline(
  candidate: Omit<RunHeader, "id" | "created_at">,
  { origin, tools }: Absence,
  others: RunWithEvidence[] = [],
): RunWithEvidence {
  const { project, repeats, dataset_digest, ignore_args, target: { label, kind }, provenance: { driftgate } } =
    candidate;
  const calls = others.flatMap(({ outcomes }) => outcomes.flatMap(({ calls = [] }) => calls));
  const header: RunHeader = {
    id: "none",
    created_at: new Date().toISOString(),
    project,
    repeats,
    dataset_digest,
    ignore_args,
    target: { label, kind, settings: {}, tools },
    absent: { called: others.length > 0 ? [...new Set(calls.map(({ tool }) => tool))] : undefined },
    provenance: { driftgate, ...origin },
  };
  return { header, cases: [], outcomes: [], finished: true, evidence: () => ({ samples: [] }) };
}
