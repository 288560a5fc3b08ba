import type { RunWithEvidence } from "../base/model/run.ts";
import { publicName } from "../base/model/public_name.ts";
import { clip, count, shortCommit, table } from "../base/model/text.ts";
import { resultsByCase } from "../change/case_results.ts";
import { tally } from "../change/tally.ts";
import { totalsOf, totalsOfRun } from "../store/run_lines.ts";
import { publicCause } from "./public_cause.ts";
import { spendingRows } from "./usage.ts";

const MAX_ERRORS_SHOWN = 5;

/** What `run` and `merge` print: the counts, the first errors, and what to do next. `shared` is for a CI log. */
export function describeRuns(runs: RunWithEvidence[], shared: boolean): string {
  const rows = runs.map((run) => {
    const { passed, failed, errors } = totalsOfRun(run);
    return [run.header.id, run.header.target.label, passed, failed, errors];
  });
  const errors = runs.flatMap((run) =>
    run.outcomes.filter(({ passed }) => passed === undefined).map(({ case_id, repeat }) => ({ run, case_id, repeat }))
  );
  const causes = errors.slice(0, MAX_ERRORS_SHOWN).map(({ run, case_id, repeat }) => {
    const error = run.evidence(case_id).samples.find((sample) => sample.repeat === repeat)?.error ?? "";
    const name = shared ? publicName(run.cases.find(({ id }) => id === case_id)!) : case_id;
    return `  ${clip(`${run.header.target.label} / ${name}`, 80)}: ${shared ? publicCause(error) : clip(error, 600)}`;
  });
  const unchecked = runs[0].cases.filter(({ assertions }) => assertions.length === 0).length;
  return [
    table([["Run", "Target", "Passed", "Failed", "Errors"], ...rows]),
    unchecked > 0 && `${count(unchecked, "case has", "cases have")} no assertion, and cannot fail.`,
    errors.length > 0 && [`${count(errors.length, "sample")} errored:`, ...causes].join("\n"),
    `Next: ${errors.length > 0 ? 'fix the cause; "driftgate run --resume" retries only those.' : nextStep(runs)}`,
  ].filter(Boolean).join("\n\n");
}

function nextStep(runs: RunWithEvidence[]): string {
  const { shard, filter } = runs[0].header;
  if (shard) return '"driftgate export latest -o FILE", then "driftgate merge" on the files of all shards.';
  if (runs.length > 1) return '"driftgate matrix" compares the targets, and "driftgate diff A B" judges two of them.';
  return `"driftgate show latest" lists the cases${
    filter ? "" : ', and "driftgate promote latest" approves this run'
  }.`;
}

/** A run's provenance and totals, then one row for each case. */
export function describeRun(run: RunWithEvidence): string {
  const { id, project, created_at, target, provenance: { commit, branch, dirty, config }, filter, shard } = run.header;
  const { passed, failed, errors } = totalsOfRun(run);
  const facts = [
    ["Run", `${id}${run.finished ? "" : " (unfinished)"}`],
    ["Project", project],
    ["Target", `${target.label} (${target.kind})`],
    ["Models", [...new Set(run.outcomes.flatMap(({ models }) => models))].join(", ")],
    ["Created", created_at],
    ["Suite", config],
    ["Commit", commit && `${shortCommit(commit)}${branch ? ` on ${branch}` : ""}${dirty ? ", with changes" : ""}`],
    ["Filter", filter?.join(", ")],
    ["Shard", shard && `${shard.index}/${shard.count}`],
    ["Samples", `${passed} passed, ${failed} failed, ${errors} errored`],
    ...spendingRows([tally([...resultsByCase(run).values()])]).map(({ name, sides }) => [name, ...sides]),
  ];
  const byCase = Map.groupBy(run.outcomes, ({ case_id }) => case_id);
  const rows = run.cases.map(({ id, assertions, samples, form }) => {
    const outcomes = byCase.get(id) ?? [];
    const totals = totalsOf(outcomes);
    const failing = assertions.filter(({ id }) => outcomes.some(({ failed }) => failed.includes(id)));
    const remarks = [
      form?.old_form_of !== undefined && "old form, not counted above",
      totals.errors > 0 && `error: ${run.evidence(id).samples.find(({ error }) => error)?.error ?? ""}`,
      outcomes.length < samples && "not run",
      assertions.length === 0 && "no assertion",
      ...failing.map(({ label }) => `fails ${label}`),
    ];
    return [id, `${totals.passed}/${totals.passed + totals.failed}`, remarks.filter(Boolean).join("; ")];
  });
  const hint = `"driftgate show ${id} --case ID" prints a case's outputs and steps.`;
  return [table(facts.filter(([, value]) => value)), table([["Case", "Passed", ""], ...rows]), hint].join("\n\n");
}
