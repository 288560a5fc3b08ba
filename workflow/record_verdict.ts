import type { Run, RunHeader } from "../base/model/run.ts";
import type { Decision, Verdict } from "../policy/types.ts";
import { openRegistry } from "../prompts/file_registry.ts";
import { evalsOf, recordEval } from "../prompts/record_eval.ts";
import { totalsOfRun } from "../store/run_lines.ts";

/** An approved run vouches for its registry version, unless nothing in it passed. */
export function recordApproval(run: Run, registry?: string): Promise<void> {
  return recordVerdict(run.header, totalsOfRun(run).passed > 0 ? "pass" : "inconclusive", registry);
}

/** A pass vouches for a version only if it was compared with another text, and something passed. */
export function recordCheck(baseline: RunHeader, candidate: RunHeader, { verdict, change }: Decision): Promise<void> {
  const provesNothing = change.summary.candidate.passed === 0 ||
    baseline.target.registry?.digest === candidate.target.registry?.digest;
  return recordVerdict(candidate, verdict === "pass" && provesNothing ? "inconclusive" : verdict);
}

/**
 * Gives a result to the version that a check ran as its baseline, so that a rollback to it needs no force. Serving as
 * the standard says little, so it never overturns a pass or a block.
 */
export async function recordBaseline(run: Run): Promise<void> {
  const { target: { registry: version }, provenance: { registry: dir } } = run.header;
  if (!version || dir === undefined) return;
  const results = evalsOf(version, await openRegistry(dir).prompts.evals(version.name, version.version));
  if (results.some(({ verdict }) => verdict !== "inconclusive")) return;
  const isWhole = run.finished && totalsOfRun(run).errors === 0;
  await (isWhole ? recordApproval(run) : recordVerdict(run.header, "inconclusive"));
}

/** Makes a verdict the eval result of the registry version that the run's prompt came from, if it came from one. */
async function recordVerdict(header: RunHeader, verdict: Verdict, dir = header.provenance.registry): Promise<void> {
  const version = header.target.registry;
  if (!version || dir === undefined) return;
  const registry = openRegistry(dir);
  // Results are ordered by time, and one from a clock that was ahead must not outrank this one.
  const last = evalsOf(version, await registry.prompts.evals(version.name, version.version)).at(-1);
  const at = new Date(Math.max(Date.now(), last ? Date.parse(last.at) + 1 : 0));
  await recordEval(registry, version, { verdict, run_id: header.id, at });
}
