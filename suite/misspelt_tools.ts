import { ASSERTION_KINDS, parseType } from "../assertions/kinds.ts";
import type { AssertionSpec } from "../assertions/types.ts";
import { InputError } from "../base/model/errors.ts";
import { intendedTool } from "../base/model/nearest.ts";
import { withoutOldForms } from "../base/model/old_forms.ts";
import { publicName } from "../base/model/public_name.ts";
import type { Run, RunCase } from "../base/model/run.ts";
import type { Case, Suite } from "./types.ts";

/**
 * Refuses an assertion about a tool that does not exist, where one of nearly that name does: `tool_not_called` would
 * pass whatever the agent did. Once there are `runs`, the tools that they called count too.
 */
export function refuseMisspeltTools(suite: Suite, runs: Run[] = []): void {
  refuseAmong(suite, declaredTools(suite), runs);
}

/** Likewise for two stored runs, without their suite. A run of format 1 does not hold its assertions as written. */
export function refuseMisspeltToolsOfRuns(baseline: Run, candidate: Run): void {
  const runs = [baseline, candidate];
  const declared = declaredTools({ targets: runs.map(({ header }) => header.target) });
  refuseAmong(withoutOldForms(candidate), [...declared, ...candidate.header.exam?.tools ?? []], runs);
}

function refuseAmong(
  { file, cases }: { file?: string; cases: (Case | RunCase)[] },
  declared: string[],
  runs: Run[],
): void {
  const known = new Set(declared);
  for (const { calls = [] } of runs.flatMap(({ outcomes }) => outcomes)) calls.forEach(({ tool }) => known.add(tool));
  if (known.size === 0) return;
  const firstCase = new Map<string, string>();
  const seen = new Set<AssertionSpec>();
  for (const testCase of cases) {
    for (const { spec } of testCase.assertions) {
      if (!spec || seen.has(spec)) continue;
      seen.add(spec);
      for (const name of toolsNamedBy(spec)) firstCase.getOrInsert(name, publicName(testCase));
    }
  }
  const problems = [...firstCase].flatMap(([name, id]) => {
    const meant = intendedTool(name, known);
    if (meant === undefined) return [];
    const message = `Cannot check case "${id}": an assertion names the tool "${name}", which nothing declares or calls`;
    return { file, message, help: `did you mean "${meant}"? If it is another tool, declare it under "tools"` };
  });
  if (problems.length > 0) throw new InputError(problems);
}

/** The tools that any of the suite's targets declares. */
export function declaredTools({ targets }: { targets: { tools?: { name: string }[] }[] }): string[] {
  return targets.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
}

export function toolsNamedBy({ type, name, names, assert }: AssertionSpec): string[] {
  if (Array.isArray(assert)) return (assert as AssertionSpec[]).flatMap(toolsNamedBy);
  if (!ASSERTION_KINDS[parseType(type).name]?.needs_trace) return [];
  return [name, names].flat().filter((tool) => typeof tool === "string");
}
