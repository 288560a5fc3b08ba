import { InputError } from "../base/model/errors.ts";
import { isObject } from "../base/model/json.ts";
import type { Run, RunHeader, RunWithEvidence } from "../base/model/run.ts";
import { count } from "../base/model/text.ts";
import { redactKey } from "../base/secrets/redact_key.ts";
import { withoutUnreadText } from "../change/details.ts";
import type { Change } from "../change/types.ts";
import type { Batch } from "../change/wanted_samples.ts";
import type { Decision, Policy } from "../policy/types.ts";
import { compareVariables, describeVariables } from "../prompts/variable_change.ts";
import type { Review } from "../report/types.ts";
import type { Baseline } from "./open_baseline.ts";
import { isSettled, type Judge, judgeWithDoubt, waivedCases } from "./settling.ts";
import { withStandingForms } from "./standing_forms.ts";
import type { TrustedCommit } from "./trusted_commit.ts";
import { judgeUnvouched, trustedEffects, withTrustedEffects } from "./trusted_effects.ts";
import { trustedRuns } from "./trusted_runs.ts";

/** A checked policy, and the commit that it trusts. Every command judges through one, so they cannot disagree. */
export class Gate {
  /** `warning` says why this may not be the policy that was meant. Each decision repeats it. */
  constructor(readonly policy: Policy, readonly trusted?: TrustedCommit, readonly warning?: string) {}

  /** Compares two runs and judges the change, noting what makes them hard to compare. `removed` has targets' labels. */
  async judgeRuns(
    { run, promoted }: Baseline<RunWithEvidence>,
    candidate: RunWithEvidence,
    removed: string[] = [],
  ): Promise<Review> {
    const { compareInCheck } = await import("../change/compare_runs.ts");
    const { notes, ...runs } = await comparable(run, candidate);
    const now = new Date();
    const change = compareInCheck(...this.#trusted(runs, run.header), this.policy);
    if (removed.length > 0) change.removed_targets = removed.map((name) => ({ name }));
    const decision = judgeWithDoubt(change, (one) => this.#decide(one, now, run.header));
    notes.push(...caveats(runs.baseline, runs.candidate));
    return { decision, runs: withStandingForms(runs, decision.change), promoted, now, notes };
  }

  /** Judges a change document that was saved earlier. */
  judgeSaved(saved: Change): Review {
    const now = new Date();
    const change = withoutUnreadText(saved, this.policy.reads);
    const sliced = this.trusted?.withSlices?.(change) ?? change;
    return { decision: judgeWithDoubt(sliced, (one) => this.#decide(one, now)), now, notes: [] };
  }

  /**
   * The further samples that the verdict needs, batch by batch. The caller adds each batch to the runs before it asks
   * for the next. They end once the verdict is settled.
   */
  async *wantedSamples(baseline: RunWithEvidence, candidate: RunWithEvidence): AsyncGenerator<Batch> {
    if (!candidate.header.resampled) return;
    const { compareInCheck } = await import("../change/compare_runs.ts");
    const { wantedSamples } = await import("../change/wanted_samples.ts");
    const { policy } = this;
    const judge: Judge = (change) => this.#decide(change, new Date(), baseline.header);
    const minScoreDrop = Number(policy.params.min_score_drop ?? 0);
    let waived = new Set<string>();
    let last: Batch | undefined;
    while (true) {
      const sides = this.#trusted(await comparable(baseline, candidate), baseline.header);
      let compared: Change | undefined;
      const compare = () => compared ??= compareInCheck(...sides, policy);
      const questions = policy.questions?.(compare(), new Date());
      const nextBatch = () => wantedSamples(...sides, { alpha: policy.alpha, minScoreDrop, questions, waived });
      let batch = nextBatch();
      // Judging costs far more than choosing samples, so it waits for news.
      if (batch && (batch.proven !== last?.proven || last.purpose === "round")) {
        const change = compare();
        if (isSettled(change, judge)) return;
        if (policy.exceptions.length > 0) {
          waived = waivedCases(change, judge);
          batch = nextBatch();
        }
      }
      if (!batch) return;
      yield last = batch;
    }
  }

  /** The two runs under the trusted commit's settings. `stored` is the baseline's header as it was stored. */
  #trusted({ baseline, candidate }: Record<"baseline" | "candidate", Run>, stored: RunHeader): [Run, Run] {
    const settings = this.trusted?.settings;
    if (!settings) return [baseline, candidate];
    // A baseline that was redacted without a key has no arguments to compare, whatever the commit says.
    const { ignore_args } = stored.redacted && !stored.redacted.key_id ? candidate.header : settings;
    return trustedRuns(baseline, candidate, { ...settings, ignore_args });
  }

  #decide(change: Change, now: Date, baseline?: RunHeader): Decision {
    const { policy, trusted, warning } = this;
    const judge = (judged: Change): Decision => policy.judge(judged, now);
    const declared = trusted?.settings?.tools;
    // The tools of a promptfoo config, and of a real MCP server, are known only from a run.
    const ofTheRun = !declared || isObject(baseline?.target.settings.mcp) ? baseline?.target.tools : undefined;
    const effects = trustedEffects([...Object.values(declared ?? {}).flat(), ...ofTheRun ?? []]);
    const decision = trusted
      ? judgeUnvouched(trusted.withViolations?.(change) ?? change, effects, judge)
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
      help: `name a baseline of this project, or, if the suite was renamed, give it "project: ${before.project}"`,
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
  const [before, after] = [baseline, candidate].map(({ header }) => header.target.registry);
  const variables = before?.variables && after?.variables &&
    describeVariables(compareVariables(before.variables, after.variables));
  if (variables) {
    yield `The variables of ${after.name}@${after.version} differ from those of ${before.name}@${before.version}: ` +
      `it ${variables}. Its callers may need to change, and "prompt rollback" cannot go from one to the other.`;
  }
  const reused = candidate.outcomes.filter((outcome) => outcome.reused);
  if (reused.length > 0) {
    const source = reused[0].reused === "cache" ? "the cache" : "a replayed run";
    const samples = count(candidate.outcomes.length, "sample");
    yield `The candidate's answers came from ${source} in ${reused.length} of ${samples}.`;
  }
}
