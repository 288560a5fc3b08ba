import { InputError } from "../base/model/errors.ts";
import type { Run, RunWithEvidence } from "../base/model/run.ts";
import { count } from "../base/model/text.ts";
import { redactKey } from "../base/secrets/redact_key.ts";
import { compareRuns } from "../change/compare_runs.ts";
import type { Review } from "../report/types.ts";
import type { Baseline } from "./open_baseline.ts";
import type { Gate } from "./open_gate.ts";

/** Compares two runs and judges the change, noting what makes them hard to compare. */
export async function judgeRuns(gate: Gate, { run, promoted }: Baseline, candidate: RunWithEvidence): Promise<Review> {
  const { notes, ...runs } = await comparable(run, candidate);
  let sides: [Run, Run] = [runs.baseline, runs.candidate];
  if (gate.settings) {
    // A baseline that was redacted without a key has no arguments to compare, whatever the commit says.
    const { ignore_args } = run.header.redacted && !run.header.redacted.key_id ? sides[1].header : gate.settings;
    sides = (await import("./trusted_suite.ts")).trustedRuns(...sides, { ...gate.settings, ignore_args });
  }
  const now = new Date();
  const decision = gate.judge(compareRuns(...sides), now);
  return { decision, runs, promoted, now, notes: [...notes, ...caveats(runs.baseline, runs.candidate)] };
}

function* caveats(baseline: Run, candidate: Run): Generator<string> {
  if (baseline.header.id === candidate.header.id) yield "Both sides are the same run.";
  if (baseline.header.grader_digest !== candidate.header.grader_digest) {
    yield 'The runs have different graders, so rubric results may not compare: give the suite one "grader".';
  }
  const reused = candidate.outcomes.filter((outcome) => outcome.reused);
  if (reused.length > 0) {
    const source = reused[0].reused === "cache" ? "the cache" : "a replayed run";
    const samples = count(candidate.outcomes.length, "sample");
    yield `The candidate's answers came from ${source} in ${reused.length} of ${samples}.`;
  }
}

export function requireSameProject(baseline: string, candidate: string): void {
  if (baseline === candidate) return;
  throw new InputError({
    message: `Cannot compare: the baseline is of project "${baseline}" and the candidate of "${candidate}"`,
    help: "name a baseline of this project, or give each project its own --store",
  });
}

/** The two runs in terms that match: a redacted one knows cases and arguments only by digest. */
export async function comparable(
  baseline: RunWithEvidence,
  candidate: RunWithEvidence,
): Promise<{ baseline: RunWithEvidence; candidate: RunWithEvidence; notes: string[] }> {
  if (!baseline.header.redacted && !candidate.header.redacted) return { baseline, candidate, notes: [] };
  const { alignRedacted } = await import("../change/redaction.ts");
  const aligned = await alignRedacted(baseline, candidate, redactKey());
  return {
    baseline: { ...aligned.baseline, evidence: baseline.evidence },
    candidate: { ...aligned.candidate, evidence: candidate.evidence },
    notes: aligned.notes,
  };
}
