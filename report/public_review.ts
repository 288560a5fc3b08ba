import type { RunWithEvidence } from "../base/model/run.ts";
import { publicChange } from "../change/public_change.ts";
import type { Change } from "../change/types.ts";
import type { Decision } from "../policy/types.ts";
import { publicCause } from "./public_cause.ts";
import type { Review } from "./types.ts";

/** A review with no input, output, argument or assertion text in what reports print. Each shared report starts here. */
export function publicReview(review: Review): Review {
  const { decision, runs } = review;
  const change = publicChange(decision.change);
  const caseNames = renamed(decision.change.cases, change.cases);
  const reword = rewording(new Map([...caseNames, ...renamed(decision.change.slices, change.slices)]));
  const ids = new Map(Array.from(caseNames, ([id, name]) => [name, id]));
  return {
    ...review,
    decision: publicDecision(decision, change, caseNames, reword),
    runs: runs && { baseline: onlyCauses(runs.baseline, ids), candidate: onlyCauses(runs.candidate, ids) },
    notes: review.notes.map(reword),
    matrix: undefined,
  };
}

function publicDecision(
  decision: Decision,
  change: Change,
  caseNames: Map<string, string>,
  reword: (sentence: string) => string,
): Decision {
  return {
    ...decision,
    change,
    findings: decision.findings.map((finding) => ({
      ...finding,
      subject: finding.public_subject ?? finding.subject,
      message: finding.public_message ?? finding.message,
      case_id: finding.case_id && (caseNames.get(finding.case_id) ?? finding.case_id),
    })),
    rules: decision.rules.map((rule) => ({
      ...rule,
      error: rule.error && { ...rule.error, message: reword(rule.error.message) },
    })),
    doubts: decision.doubts.map(reword),
    causes: decision.causes.map((cause) => ({ ...cause, message: reword(cause.message) })),
    idle_exceptions: decision.idle_exceptions.map((one) => ({ ...one, subject: one.subject && reword(one.subject) })),
  };
}

/** The public name of each item whose id is private. */
function renamed(items: { id: string }[], copies: { id: string }[]): Map<string, string> {
  return new Map(items.map(({ id }, index) => [id, copies[index].id] as const).filter(([id, name]) => id !== name));
}

/** For the few sentences that name a case or a slice. The longest id goes first, since one can start another. */
function rewording(names: Map<string, string>): (sentence: string) => string {
  return (sentence) => {
    const found = names.keys().filter((id) => sentence.includes(id)).toArray().sort((a, b) => b.length - a.length);
    return found.reduce((text, id) => text.replaceAll(id, () => names.get(id)!), sentence);
  };
}

/** Of a run's evidence, only the public part of each error is left. */
function onlyCauses(run: RunWithEvidence, ids: Map<string, string>): RunWithEvidence {
  return {
    ...run,
    evidence(name) {
      const errored = run.evidence(ids.get(name) ?? name).samples.filter(({ error }) => error !== undefined);
      return { samples: errored.map(({ repeat, error }) => ({ case_id: name, repeat, error: publicCause(error!) })) };
    },
  };
}
