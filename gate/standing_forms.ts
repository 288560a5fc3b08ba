import type { RunCase, RunWithEvidence } from "../base/model/run.ts";
import type { Change } from "../change/types.ts";
import type { Review } from "../report/types.ts";

type Runs = Record<"baseline" | "candidate", RunWithEvidence>;

/** The runs as a report reads them: a case's id leads to the form that the change document speaks of. */
export function withStandingForms(runs: Runs, change: Change): Review["runs"] {
  const oldForms = new Map(runs.candidate.cases.map((one) => [one.form?.old_form_of, one]));
  oldForms.delete(undefined);
  if (oldForms.size === 0) return runs;
  const isOld = new Set(change.cases.filter((one) => one.old_form).map(({ id }) => id));

  function view(run: RunWithEvidence): RunWithEvidence {
    const byId = new Map(run.cases.map((one) => [one.id, one]));
    const byDigest = new Map(run.cases.toReversed().map((one) => [one.form?.digest, one]));
    const formOf = (id: string): RunCase | undefined => {
      const [own, old] = [byId.get(id), oldForms.get(id)];
      if (!old || (own?.samples && !isOld.has(id))) return own;
      return byId.get(old.id) ?? byDigest.get(old.form!.digest) ?? own;
    };
    const cases = change.cases.flatMap(({ id }) => formOf(id) ? { ...formOf(id)!, id } : []);
    return { ...run, cases, evidence: (id) => run.evidence(formOf(id)?.id ?? id) };
  }
  return { baseline: view(runs.baseline), candidate: view(runs.candidate), with_all_forms: runs };
}
