import type { Exception, Finding, IdleException } from "./types.ts";

/** An exception holds through the UTC day on which it expires. */
export function hasExpired({ expires }: Exception, now: Date): boolean {
  return expires !== undefined && expires < now.toISOString().slice(0, 10);
}

/** Marks the findings that exceptions waive, or would have waived, and returns the exceptions that waive nothing. */
export function applyExceptions(findings: Finding[], exceptions: Exception[], now: Date): IdleException[] {
  const byRule = Map.groupBy(findings, (finding) => finding.rule);
  const bySubject = new Map<string, Map<string, Finding[]>>();

  function covered({ rule, subject = "*" }: Exception): Finding[] {
    const all = byRule.get(rule) ?? [];
    const pieces = subject.split("*");
    if (pieces.length > 1) return all.filter((finding) => fits(finding.subject, pieces));
    if (!bySubject.has(rule)) bySubject.set(rule, Map.groupBy(all, (finding) => finding.subject));
    return bySubject.get(rule)!.get(subject) ?? [];
  }

  return exceptions.flatMap((exception): IdleException[] => {
    const { reason, expires } = exception;
    const expired = hasExpired(exception, now);
    const matched = covered(exception);
    for (const finding of matched) {
      if (!finding.waived) Object.assign(finding, { waived: !expired, exception: { reason, expires, expired } });
    }
    return expired || matched.length === 0 ? [{ ...exception, status: expired ? "expired" : "unused" }] : [];
  });
}

/** `pieces` is the text around each `*`. Taking each at its first place needs no backtracking. */
function fits(subject: string, pieces: string[]): boolean {
  if (!subject.startsWith(pieces[0])) return false;
  let at = pieces[0].length;
  for (let i = 1; i < pieces.length - 1; i++) {
    const found = subject.indexOf(pieces[i], at);
    if (found < 0) return false;
    at = found + pieces[i].length;
  }
  return subject.slice(at).endsWith(pieces.at(-1)!);
}
