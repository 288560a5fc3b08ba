import type { AssertionInfo, CaseEvidence, RunWithEvidence } from "../../base/model/run.ts";

/** All that one run has on a case. */
export interface Side extends CaseEvidence {
  assertions: AssertionInfo[];
}

/** Reads the `wanted` cases of a run. A redacted one has no samples, so its results stand in for them. */
export function sideReader(run: RunWithEvidence, wanted: Set<string>): (id: string) => Side {
  const known = new Map(run.cases.filter(({ id }) => wanted.has(id)).map((one) => [one.id, one.assertions]));
  const results = Map.groupBy(run.outcomes.filter(({ case_id }) => wanted.has(case_id)), ({ case_id }) => case_id);
  return (id) => {
    const assertions = known.get(id);
    if (!assertions) return { assertions: [], samples: [] };
    const evidence = run.evidence(id);
    if (evidence.samples.length > 0) return { assertions, ...evidence };
    const samples = (results.get(id) ?? []).map(({ case_id, repeat, passed, failed }) =>
      passed === undefined
        ? { case_id, repeat, error: "redacted" }
        : { case_id, repeat, passed, checks: assertions.map(({ id }) => ({ id, passed: !failed.includes(id) })) }
    );
    return { assertions, samples };
  };
}
