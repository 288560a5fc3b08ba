import type { RunHeader } from "../base/model/run.ts";
import type { Decision, Verdict } from "../policy/types.ts";
import { openRegistry } from "../prompts/file_registry.ts";
import { recordEval } from "../prompts/record_eval.ts";

/** Makes a verdict the eval result of the registry version that the run's prompt came from, if it came from one. */
export async function recordVerdict(header: RunHeader, verdict: Verdict, registry?: string): Promise<void> {
  const dir = registry ?? header.provenance.registry;
  if (!header.target.registry || dir === undefined) return;
  await recordEval(openRegistry(dir), header.target.registry, { verdict, run_id: header.id, at: new Date() });
}

/** A pass vouches for a version only if it was compared with another text, and something passed. */
export function recordCheck(baseline: RunHeader, candidate: RunHeader, { verdict, change }: Decision): Promise<void> {
  const empty = change.summary.candidate.passed === 0 ||
    baseline.target.registry?.digest === candidate.target.registry?.digest;
  return recordVerdict(candidate, verdict === "pass" && empty ? "inconclusive" : verdict);
}
