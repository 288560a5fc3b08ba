// What a policy makes of findings that further samples could still overturn.
import type { Change } from "../change/types.ts";
import { atBest, atWorst, hasUnconfirmed } from "../change/unconfirmed.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision, Finding } from "../policy/types.ts";

export type Judge = (change: Change) => Decision;

/**
 * Judges a change, and marks each finding that rests on something unconfirmed. If sampling was cut short before the
 * verdict was settled, nobody knows the answer.
 */
export function judgeWithDoubt(change: Change, judge: Judge): Decision {
  const decision = judge(change);
  if (decision.verdict !== "block") return decision;
  const certain = certainFindings(hasUnconfirmed(change) ? judge(atBest(change)) : decision);
  const certainKeys = new Set(certain.map(keyOf));
  for (const finding of decision.findings.filter(blocks)) {
    if (!certainKeys.has(keyOf(finding))) markUnconfirmed(finding);
  }
  if (certain.some(blocks) || change.candidate.finished) return decision;
  for (const finding of decision.findings.filter(blocks)) finding.level = "inconclusive";
  return { ...decision, verdict: "inconclusive" };
}

/** Whether the change is blocked now, and would be even if all that is unconfirmed turned out to be noise. */
export function isSettled(change: Change, judge: Judge): boolean {
  return certainFindings(judge(atBest(change))).some(blocks) && judge(change).verdict === "block";
}

/** The cases that would block no more if their doubts came true, because an exception waives what would be found. */
export function waivedCases(change: Change, judge: Judge): Set<string> {
  const findings = judge(atWorst(change)).findings.filter(({ level }) => level === "block");
  const casesOf = (some: Finding[]) => new Set(some.flatMap(({ case_id }) => case_id ?? []));
  return casesOf(findings).difference(casesOf(findings.filter(blocks)));
}

function certainFindings({ findings }: Decision): Finding[] {
  return findings.filter(({ unconfirmed }) => !unconfirmed);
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
