// What a policy makes of findings that further samples could still overturn.
import type { Change } from "../change/types.ts";
import { atBest, atWorst, hasUnconfirmed } from "../change/unconfirmed.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision, Finding } from "../policy/types.ts";

export type Judge = (change: Change) => Decision;

/** A decision, and whether it blocks whatever further samples would show. */
export interface Standing {
  decision: Decision;
  settled: boolean;
}

/**
 * Judges a change, and marks each finding that rests on something unconfirmed. If sampling was cut short before the
 * verdict was settled, nobody knows the answer.
 */
export function judgeWithDoubt(change: Change, judge: Judge): Standing {
  const decision = judge(change);
  if (decision.verdict !== "block") return { decision, settled: false };
  const best = hasUnconfirmed(change) ? judge(atBest(change)) : decision;
  const certain = best.findings.filter(({ unconfirmed }) => !unconfirmed);
  const certainKeys = new Set(certain.map(keyOf));
  for (const finding of decision.findings.filter(blocks)) {
    if (!certainKeys.has(keyOf(finding))) markUnconfirmed(finding);
  }
  const settled = certain.some(blocks);
  return {
    decision: settled || change.candidate.finished ? decision : { ...decision, verdict: "inconclusive" },
    settled,
  };
}

/** The cases that would block no more if their doubts came true, because an exception waives what would be found. */
export function waivedCases(decision: Decision, judge: Judge): Set<string> {
  if (!decision.findings.some(({ waived }) => waived)) return new Set();
  const findings = judge(atWorst(decision.change)).findings.filter(({ level }) => level === "block");
  const casesOf = (some: Finding[]) => new Set(some.flatMap(({ case_id }) => case_id ?? []));
  return casesOf(findings).difference(casesOf(findings.filter(blocks)));
}

/** Its messages say so too, so that every format does. */
function markUnconfirmed(finding: Finding): void {
  finding.unconfirmed = true;
  finding.message += " (unconfirmed)";
  if (finding.public_message !== undefined) finding.public_message += " (unconfirmed)";
}

function keyOf({ rule, subject }: Finding): string {
  return `${rule}\n${subject}`;
}
