import type { Outcome } from "../base/model/outcome.ts";
import type { AssertionInfo, CaseEvidence, RunWithEvidence } from "../base/model/run.ts";
import type { Sample, Step } from "../base/model/sample.ts";
import type { CasePair, CaseResults } from "../change/case_results.ts";
import { answeredForms, comparedForms, type PairedCase, pairFormsOnce } from "../change/pair_cases.ts";
import type { CaseChange } from "../change/types.ts";
import type { Review } from "./types.ts";

/** All that one run has on one form of a case. */
export interface Side extends CaseEvidence {
  /** What the run calls that form. Absent if it does not have it. */
  stored_id?: string;
  /** The run holds no text, so its samples are made from their results. */
  redacted?: true;
  assertions: AssertionInfo[];
}

export interface Sides {
  baseline: Side;
  candidate: Side;
}

/** Reads a form of a case, numbered as in a change document: 0 is the one whose result stands. */
export type SidesReader = (one: CaseChange, form?: number) => Sides;

type Runs = NonNullable<Review["runs"]>;

/** Several reports read the same runs, and pairing their cases takes a while. */
const readers = new WeakMap<Runs, SidesReader>();

export function sidesReader(runs: Runs): SidesReader {
  return readers.getOrInsertComputed(runs, () => {
    const { baseline, candidate } = runs.with_all_forms ?? runs;
    const cases = new Map(pairFormsOnce(baseline, candidate).map((paired) => [paired.id, paired]));
    return ({ id, old_form }, form = 0) => {
      const paired = cases.get(id);
      const pair = paired && answeredForms(paired, old_form ? standingOldForm(paired) : paired.today)[form];
      return { baseline: sideOf(baseline, pair?.baseline), candidate: sideOf(candidate, pair?.candidate) };
    };
  });
}

function standingOldForm(paired: PairedCase): CasePair {
  const [today, ...old] = comparedForms(paired);
  return old.find(({ candidate }) => candidate?.outcomes.some(({ passed }) => !passed)) ?? old[0] ?? today;
}

function sideOf(run: RunWithEvidence, results: CaseResults | undefined): Side {
  if (!results) return { assertions: [], samples: [] };
  const { id: stored_id, assertions } = results.definition;
  const evidence = run.evidence(stored_id);
  if (evidence.samples.length > 0 || results.outcomes.length === 0) return { stored_id, assertions, ...evidence };
  const samples = results.outcomes.map((outcome) => standIn(outcome, assertions));
  return { stored_id, redacted: true, assertions, samples };
}

/** A redacted run still has its results, and which tools it called. */
function standIn(outcome: Outcome, assertions: AssertionInfo[]): Sample {
  const { case_id, repeat, confirming, passed, failed, calls, unknown } = outcome;
  const trace = calls?.map(({ tool, args, status, turn }): Step => (
    { type: "tool", name: tool, input: unknown?.arguments ? undefined : args, status, turn }
  ));
  const sample = { case_id, repeat, confirming, trace, unknown };
  if (passed === undefined) return { ...sample, error: "redacted" };
  return { ...sample, passed, checks: assertions.map(({ id }) => ({ id, passed: !failed.includes(id) })) };
}
