import type { Run } from "./run.ts";

/** The run as today's suite alone would have made it. Old forms served one check, and are over after it. */
export function withoutOldForms<T extends Run>(run: T): T {
  const old = new Set(run.cases.filter(({ form }) => form?.old_form_of !== undefined).map(({ id }) => id));
  if (old.size === 0) return run;
  const cases = run.cases.filter(({ id }) => !old.has(id));
  return { ...run, cases, outcomes: run.outcomes.filter(({ case_id }) => !old.has(case_id)) };
}
