import type { Finding } from "./types.ts";

/** One such finding makes the verdict `block`. */
export function blocks({ level, waived }: Finding): boolean {
  return level === "block" && !waived;
}

/** The distinct rules of some findings. */
export function rulesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))];
}
