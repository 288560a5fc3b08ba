import { placed } from "../base/model/errors.ts";
import { type Digester, isDigest } from "./subject_digest.ts";
import type { Exception, Finding, IdleException } from "./types.ts";

/** An exception holds through the UTC day on which it expires. */
export function hasExpired({ expires }: Exception, now: Date): boolean {
  return expires !== undefined && expires < now.toISOString().slice(0, 10);
}

/** It turns its rule off for good. */
function isBlanket({ subject = "*", expires }: Exception): boolean {
  return /^\*+$/.test(subject) && expires === undefined;
}

/** The exceptions that hold for the candidate with this label. */
export function exceptionsFor(label: string, exceptions: Exception[]): Exception[] {
  return exceptions.filter(({ target = label }) => target === label);
}

/** What a reviewer of these exceptions should be told. */
export function exceptionWarnings(exceptions: Exception[], now: Date): string[] {
  return exceptions.flatMap((exception) => {
    const start = placed(exception.source, `the exception to "${exception.rule}"`);
    if (isBlanket(exception)) return `${start} waives every finding for ever: give it a "subject" or "expires"`;
    return hasExpired(exception, now) ? `${start} expired on ${exception.expires}` : [];
  });
}

/** Marks the findings that exceptions waive, or would have waived, and returns the exceptions that waive nothing. */
export function applyExceptions(
  findings: Finding[],
  exceptions: Exception[],
  now: Date,
  digestOf?: Digester,
): IdleException[] {
  const byRule = Map.groupBy(findings, (finding) => finding.rule);
  const bySubject = new Map<string, Map<string, Finding[]>>();
  const byDigest = new Map<string, Map<string, Finding[]>>();

  function covered(exception: Exception): Finding[] {
    const { rule, subject = "*" } = exception;
    const all = byRule.get(rule) ?? [];
    if (isDigest(exception)) {
      return byDigest.getOrInsertComputed(rule, () => Map.groupBy(all, (it) => digestOf!(it.subject))).get(subject) ??
        [];
    }
    const pieces = subject.split("*");
    if (pieces.length > 1) return all.filter((finding) => fits(finding.subject, pieces));
    return bySubject.getOrInsertComputed(rule, () => Map.groupBy(all, (it) => it.subject)).get(subject) ?? [];
  }

  return exceptions.flatMap((exception): IdleException[] => {
    const { reason, expires } = exception;
    const expired = hasExpired(exception, now);
    const matched = covered(exception);
    const applied = { reason, expires, expired, ...isBlanket(exception) && { blanket: true } };
    for (const finding of matched) {
      if (!finding.waived) Object.assign(finding, { waived: !expired, exception: applied });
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
