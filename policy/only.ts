import { type Marks, type Question, type Series, type Side, standardOf, weighBreach } from "../change/evidence.ts";
import { weighIncrease } from "../change/group_evidence.ts";
import type { Change, SampleSummary } from "../change/types.ts";
import type { Evaluation, Item } from "./evaluate.ts";
import { sampleKey } from "./views.ts";

/** What a rule's `only` keeps of its failures. */
export interface Worsening {
  failures: Item[];
  /** Those that further samples could still excuse. */
  unconfirmed: Set<Item>;
  questions: Question[];
}

/** How one sample fared under a rule. */
interface Judged {
  summary: SampleSummary;
  failures: Item[];
  /** It ran to its end, and the rule could be evaluated on all of it. */
  isWhole: boolean;
}

type JudgedCase = Record<Side, Judged[]> & Pick<SampleSummary, "case_id" | "form">;

/** The document with the baseline's calls in place of the candidate's. */
export function asBaseline(change: Change): Change {
  const { baseline_calls = [], baseline_arguments, baseline_samples } = change;
  return { ...change, calls: baseline_calls, arguments: baseline_arguments, samples: baseline_samples };
}

/** Sets the candidate's failures beside the baseline's. A baseline sample that cannot be judged excuses nothing. */
export function worsening(
  only: "new" | "increase",
  evaluations: Record<Side, Evaluation>,
  change: Change,
  alpha: number,
): Worsening {
  const standard = standardOf(change, alpha);
  const baseline = judgedByCase(change.baseline_samples ?? [], evaluations.baseline);
  const candidate = judgedByCase(change.samples ?? [], evaluations.candidate);
  const cases = Array.from(
    candidate,
    ([key, samples]): JudgedCase => ({ ...samples[0].summary, candidate: samples, baseline: baseline.get(key) ?? [] }),
  );
  const excused = new Set<Item>();
  const unconfirmed = new Set<Item>();
  const questions: Question[] = [];

  function settle(question: Question, samples: Judged[]): void {
    questions.push(question);
    if (!question.holds) addFailures(excused, samples);
    else if (question.wants.length > 0) addFailures(unconfirmed, samples);
  }

  if (only === "increase") {
    const comparable = cases.filter((one) => !isUnreadable(one.baseline));
    // An edited case counts once.
    const marks = comparable.filter((one) => one.baseline.length > 0 && !one.form).map((one) => marksOf(one, 1));
    settle(weighIncrease(marks, standard), comparable.flatMap((one) => one.candidate));
  } else {
    for (const one of cases) {
      const usual = mostFailures(one.baseline.filter(({ summary, isWhole }) => isWhole && !summary.confirming));
      const worse = one.candidate.filter(({ failures }) => failures.length > usual);
      addFailures(excused, one.candidate.filter(({ failures }) => failures.length <= usual));
      if (worse.length === 0 || one.baseline.length === 0) continue;
      // Only a baseline that does as badly as the worst sample can put that sample down to chance.
      settle(weighBreach(marksOf(one, mostFailures(worse)), standard), worse);
    }
  }
  return { failures: evaluations.candidate.failures.filter((item) => !excused.has(item)), unconfirmed, questions };
}

function judgedByCase(samples: SampleSummary[], { failures, unjudged }: Evaluation): Map<string, Judged[]> {
  const failuresBySample = Map.groupBy(failures, sampleKey);
  const spoiled = new Set(unjudged.map(sampleKey));
  const judged = samples.map((summary): Judged => {
    const key = sampleKey(summary);
    const isWhole = summary.passed !== undefined && !summary.unknown_fields && !spoiled.has(key);
    return { summary, failures: failuresBySample.get(key) ?? [], isWhole };
  });
  return Map.groupBy(judged, ({ summary }) => `${summary.form} ${summary.case_id}`);
}

/** The baseline answered the case, and yet the rule could be judged on none of its samples. */
function isUnreadable(samples: Judged[]): boolean {
  return samples.some(({ summary }) => summary.passed !== undefined) && !samples.some(({ isWhole }) => isWhole);
}

/** A sample is marked false if it has `limit` failures or more. What the candidate did counts even if it then crashed. */
function marksOf({ case_id, baseline, candidate }: JudgedCase, limit: number): Marks {
  const series = (samples: Judged[], counts: (sample: Judged) => boolean): Series<boolean> => ({
    planned: samples.filter(({ summary }) => !summary.confirming).length,
    values: samples.map((sample) => counts(sample) ? sample.failures.length < limit : undefined),
  });
  return {
    case_id,
    baseline: series(baseline, ({ isWhole }) => isWhole),
    candidate: series(candidate, ({ isWhole, failures }) => isWhole || failures.length >= limit),
  };
}

function mostFailures(samples: Judged[]): number {
  return samples.reduce((most, { failures }) => Math.max(most, failures.length), 0);
}

function addFailures(items: Set<Item>, samples: Judged[]): void {
  for (const { failures } of samples) for (const item of failures) items.add(item);
}
