import { InputError } from "../base/model/errors.ts";
import type { Run, RunHeader, RunWithEvidence } from "../base/model/run.ts";
import { count } from "../base/model/text.ts";
import { redactKey } from "../base/secrets/redact_key.ts";
import { compareRuns } from "../change/compare_runs.ts";
import { regroup } from "../change/groups.ts";
import { withoutUnreadText } from "../change/details.ts";
import type { Change } from "../change/types.ts";
import { type SamplingLimits, type WantedSample, wantedSamples } from "../change/wanted_samples.ts";
import type { Decision, Policy } from "../policy/types.ts";
import type { Review } from "../report/types.ts";
import type { Baseline } from "./open_baseline.ts";
import { withStandingForms } from "./standing_forms.ts";
import type { TrustedCommit } from "./trusted_commit.ts";
import { judgeUnvouched, trustedEffects, withTrustedEffects } from "./trusted_effects.ts";
import { trustedRuns } from "./trusted_runs.ts";

/** A checked policy, and the commit that it trusts. Every command judges through one, so they cannot disagree. */
export class Gate {
  /** `warning` says why this may not be the policy that was meant. Each decision repeats it. */
  constructor(readonly policy: Policy, readonly trusted?: TrustedCommit, readonly warning?: string) {}

  /** Compares two runs and judges the change, noting what makes them hard to compare. */
  async judgeRuns({ run, promoted }: Baseline, candidate: RunWithEvidence): Promise<Review> {
    const { notes, ...runs } = await comparable(run, candidate);
    const settings = this.trusted?.settings;
    let sides: [Run, Run] = [runs.baseline, runs.candidate];
    if (settings) {
      // A baseline that was redacted without a key has no arguments to compare, whatever the commit says.
      const { ignore_args } = run.header.redacted && !run.header.redacted.key_id ? sides[1].header : settings;
      sides = trustedRuns(...sides, { ...settings, ignore_args });
    }
    const now = new Date();
    const decision = this.#decide(compareRuns(...sides, this.policy), now, run.header);
    notes.push(...caveats(runs.baseline, runs.candidate));
    return { decision, runs: withStandingForms(runs, decision.change), promoted, now, notes };
  }

  /** Judges a change document that was saved earlier. */
  judgeSaved(saved: Change): Review {
    const now = new Date();
    const settings = this.trusted?.settings;
    const change = withoutUnreadText(saved, this.policy.reads);
    return { decision: this.#decide(settings ? regroup(change, settings.slices) : change, now), now, notes: [] };
  }

  /** The further samples that the verdict on these runs still needs. */
  async wantedSamples(
    baseline: RunWithEvidence,
    candidate: RunWithEvidence,
    limits: SamplingLimits,
  ): Promise<WantedSample[]> {
    const runs = await comparable(baseline, candidate);
    return wantedSamples(runs.baseline, runs.candidate, limits);
  }

  #decide(change: Change, now: Date, baseline?: RunHeader): Decision {
    const { policy, trusted, warning } = this;
    const judge = (judged: Change): Decision => policy.judge(judged, now);
    // A promptfoo config's tools are known only from a run of it.
    const effects = trustedEffects(trusted?.settings?.tools ?? baseline?.target.tools ?? []);
    const decision = trusted
      ? judgeUnvouched(change, effects, judge)
      : judge(baseline?.provenance.against === undefined ? change : withTrustedEffects(change, effects));
    const origin = { ...trusted && { ref: trusted.ref, commit: trusted.commit }, ...warning && { warning } };
    return { ...decision, policy: { ...decision.policy, ...origin } };
  }
}

/** Refuses a baseline that could not be compared with a run of this header, before that run is paid for. */
export async function requireComparable(baseline: RunWithEvidence, header: RunHeader): Promise<void> {
  await comparable(baseline, { header, cases: [], outcomes: [], finished: false, evidence: () => ({ samples: [] }) });
}

/** The two runs in terms that match: a redacted one knows cases and arguments only by digest. */
async function comparable(
  baseline: RunWithEvidence,
  candidate: RunWithEvidence,
): Promise<{ baseline: RunWithEvidence; candidate: RunWithEvidence; notes: string[] }> {
  const [before, after] = [baseline.header, candidate.header];
  if (before.project !== after.project) {
    throw new InputError({
      message: `Cannot compare: the baseline is of project "${before.project}" and the candidate of "${after.project}"`,
      help: "name a baseline of this project, or give each project its own --store",
    });
  }
  if (!before.redacted && !after.redacted) return { baseline, candidate, notes: [] };
  const { alignRedacted } = await import("../change/redaction.ts");
  const aligned = await alignRedacted(baseline, candidate, redactKey());
  return {
    baseline: { ...aligned.baseline, evidence: baseline.evidence },
    candidate: { ...aligned.candidate, evidence: candidate.evidence },
    notes: aligned.notes,
  };
}

function* caveats(baseline: Run, candidate: Run): Generator<string> {
  if (baseline.header.id === candidate.header.id) yield "Both sides are the same run.";
  const reused = candidate.outcomes.filter((outcome) => outcome.reused);
  if (reused.length > 0) {
    const source = reused[0].reused === "cache" ? "the cache" : "a replayed run";
    const samples = count(candidate.outcomes.length, "sample");
    yield `The candidate's answers came from ${source} in ${reused.length} of ${samples}.`;
  }
}
