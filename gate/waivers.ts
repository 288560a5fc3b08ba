// Which exceptions would let a blocked change through, and no more than that.
import { InputError } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import { applyExceptions, exceptionsFor } from "../policy/exceptions.ts";
import { REMOVED_TARGETS_ID } from "../policy/packs/exam.ts";
import { isDigest, loadDigester } from "../policy/subject_digest.ts";
import type { Finding, Policy } from "../policy/types.ts";
import type { BlockingFinding } from "../store/store.ts";

const DEFAULT_DAYS = 14;
const DAY_MS = 86_400_000;

/** An exception as a policy file has it. */
export type Waiver = { rule: string; subject: string; target?: string; reason: string; expires: string };

/** A finding of the last check, with the label of the target that it is about. */
type Found = BlockingFinding & { target: string };

/** Which findings to waive, and on what terms. */
export interface WaiverOptions {
  /** Only the findings of these rules. */
  rules?: string[];
  /** Only the findings with these subjects, as any report names them. */
  subjects?: string[];
  reason: string;
  /** The last day on which the waivers hold, as `YYYY-MM-DD`. */
  expires?: string;
}

/** The findings that were asked for. A name that selects none is an error, since it is a slip. */
export function chosenFindings(all: Found[], { rules, subjects }: WaiverOptions): Found[] {
  // A finding that leaves the verdict inconclusive says that something is unknown, so it is waived only by name.
  const offered = rules ? all : all.filter(({ level }) => level === "block");
  const ofRules = withAny(offered, "rule", rules, ({ rule }) => [rule]);
  return withAny(ofRules, "subject", subjects, ({ subject, public_subject }) => [subject, public_subject ?? subject]);
}

function withAny(
  findings: Found[],
  noun: string,
  wanted: string[] | undefined,
  namesOf: (finding: Found) => string[],
): Found[] {
  if (!wanted) return findings;
  const known = new Set(findings.flatMap(namesOf));
  const unknown = wanted.find((name) => !known.has(name));
  if (unknown === undefined) return findings.filter((one) => namesOf(one).some((name) => wanted.includes(name)));
  throw new InputError({
    message: `Cannot accept: no blocking finding of the last check has the ${noun} "${unknown}"`,
    help: suggest(unknown, known),
  });
}

/** One waiver for each finding that would still block under `policy`. With `byTarget`, each holds for its target alone. */
export async function waiversFor(
  blocking: Found[],
  policy: Policy,
  { reason, expires, byTarget }: WaiverOptions & { byTarget: boolean },
  now: Date,
): Promise<Waiver[]> {
  expires ??= new Date(now.getTime() + DEFAULT_DAYS * DAY_MS).toISOString().slice(0, 10);
  const digestOf = await loadDigester();
  const findings = blocking.map((finding) => ({ ...finding, waived: false }) as Finding & Found);
  for (const [target, own] of Map.groupBy(findings, ({ target }) => target)) {
    applyExceptions(own, exceptionsFor(target, policy.exceptions), now, digestOf);
  }
  // Under --policy-ref, a finding can be of a rule that this change removes.
  const rules = new Set(policy.rules.map(({ id }) => id));
  const waivers = new Map<string, Waiver>();
  for (const { rule, subject, public_subject, target, waived } of findings) {
    if (waived || !rules.has(rule)) continue;
    const isPlain = public_subject === undefined && !subject.includes("*") && !isDigest({ subject });
    const terms = isPlain
      ? { subject, reason }
      : { subject: digestOf(subject), reason: `${reason} (${public_subject ?? subject})` };
    // A removed target is named by its subject, whichever target's check reported it.
    const scope = byTarget && rule !== REMOVED_TARGETS_ID ? { target } : {};
    waivers.set(`${rule}\n${subject}\n${target}`, {
      rule,
      subject: terms.subject,
      ...scope,
      reason: terms.reason,
      expires,
    });
  }
  return [...waivers.values()];
}
