import type { Finding, Verdict } from "./types.ts";

/** One such finding makes the verdict `block`. */
export function blocks({ level, waived }: Finding): boolean {
  return level === "block" && !waived;
}

/** The distinct rules of some findings. */
export function rulesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))];
}

/** A block outweighs a doubt, as it does within one decision. */
export function worstVerdict(verdicts: Verdict[]): Verdict {
  return (["block", "inconclusive"] as const).find((verdict) => verdicts.includes(verdict)) ?? "pass";
}
