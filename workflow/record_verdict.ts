import type { RunHeader } from "../base/run.ts";
import type { Verdict } from "../policy/types.ts";
import { openRegistry } from "../prompts/file_registry.ts";
import { recordEval } from "../prompts/record_eval.ts";

/** Makes a verdict the eval result of the registry version that the run's prompt came from, if it came from one. */
export async function recordVerdict(header: RunHeader, verdict: Verdict, registry?: string): Promise<void> {
  const dir = registry ?? header.provenance.registry;
  if (!header.target.registry || dir === undefined) return;
  await recordEval(openRegistry(dir), header.target.registry, { verdict, run_id: header.id, at: new Date() });
}
