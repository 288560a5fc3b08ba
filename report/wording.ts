import { clip, count, isPack, shortCommit } from "../base/model/text.ts";
import { looksNoisy } from "../change/looks_noisy.ts";
import type { CaseChange, Change, Drift, Tally, ToolChange } from "../change/types.ts";
import { blocks, rulesOf } from "../policy/findings.ts";
import { SOMETHING_PASSES_ID } from "../policy/packs/coverage.ts";
import type { Decision, Finding, IdleException, RuleResult } from "../policy/types.ts";
import type { Review } from "./types.ts";

// The sentences that several formats share. They hold users' text unescaped.

const DAY_MS = 86_400_000;

/** Why a pass means nothing, where it does. */
export function whyPassIsEmpty({ verdict, findings, rules }: Decision): string | undefined {
  if (verdict !== "pass") return undefined;
  if (rules.every((rule) => rule.status === "skipped")) return "Every rule was skipped, so this gate checked nothing";
  if (findings.some(isNothingPassing)) return "Nothing passes on either side, so this gate protects nothing";
}

function isNothingPassing({ rule, waived }: Finding): boolean {
  return rule === SOMETHING_PASSES_ID && !waived;
}

/** Why the verdict is what it is. */
export function reason(decision: Decision): string {
  const { verdict, findings, rules } = decision;
  if (verdict === "inconclusive") return "The gate could not decide, so the change may not go through";
  const blocking = findings.filter(blocks);
  if (verdict === "block") {
    return `${count(blocking.length, "blocking finding")} from ${count(rulesOf(blocking).length, "rule")}`;
  }
  const waived = findings.filter((finding) => finding.waived).length;
  return whyPassIsEmpty(decision) ?? [
    `${count(rules.filter((rule) => rule.status === "passed").length, "rule")} passed`,
    findings.length > waived && count(findings.length - waived, "warning"),
    waived && `${count(waived, "finding")} waived`,
  ].filter(Boolean).join(", ");
}

/** Like `10 → 13 of 20 passing`. */
export function passLine(change: Change): string {
  const { baseline, candidate, cases } = change.summary;
  const unit = baseline.total > cases || candidate.total > cases ? "samples passing" : "passing";
  if (change.baseline.absent) return `${candidate.passed} of ${candidate.total} ${unit}`;
  const before = baseline.total === candidate.total ? baseline.passed : `${baseline.passed} of ${baseline.total}`;
  return `${before} → ${candidate.passed} of ${candidate.total} ${unit}`;
}

/** The passes, then like `3 regressed`, `6 fixed` and each other kind of change that a case had, then the calls. */
export function mainFigures(change: Change): string[] {
  const byStatus = Map.groupBy(change.cases, ({ status }): string => status);
  const rare = ["flaky", "errored", "added", "removed"].filter((status) => byStatus.has(status));
  const counts = change.candidate.population ? [] : ["regressed", "fixed", ...rare].map((status) => {
    const cases = byStatus.get(status) ?? [];
    // Where no case is flaky, a flip is as good as proof.
    const mayBeNoise = byStatus.has("flaky") || !change.candidate.finished;
    const unsure = mayBeNoise && !rare.includes(status) && cases.filter((one) => one.unconfirmed).length;
    return `${cases.length} ${status}${unsure ? ` (${unsure} unconfirmed)` : ""}`;
  });
  const calls = callTotals(change);
  return [passLine(change), ...counts, ...calls ? [`${calls} tool calls`] : []];
}

/** Like `148 → 147`; nothing where no tool was called. */
export function callTotals({ tools }: Change): string | undefined {
  const total = (key: "baseline_calls" | "candidate_calls") => tools.reduce((sum, tool) => sum + tool[key], 0);
  const totals = [total("baseline_calls"), total("candidate_calls")];
  return totals.some(Boolean) ? totals.join(" → ") : undefined;
}

/** Further samples included. */
export function fraction(tally: Tally | undefined): string {
  if (!tally) return "–";
  const { passed = 0, total = 0 } = tally.confirming ?? {};
  return `${tally.passed + passed}/${tally.total + total}`;
}

export function fractions({ baseline, candidate }: { baseline?: Tally; candidate?: Tally }): string {
  return `${fraction(baseline)} → ${fraction(candidate)}`;
}

/** A difference in pass rate, like `−25 pts`. */
export function points(delta: number | undefined): string {
  if (delta === undefined) return "no data";
  const size = Math.abs(delta * 100);
  return `${delta > 0 ? "+" : delta < 0 ? "−" : ""}${size < 1 ? Number(size.toPrecision(1)) : Math.round(size)} pts`;
}

export function describeToolChange({ effect, status }: ToolChange): string {
  if (status === "added") return effect === "unknown" ? "new tool, effect unknown" : `new ${effect} tool`;
  const words = status === "removed" ? "no longer called" : "used differently";
  return effect === "unknown" ? words : `${effect} tool, ${words}`;
}

export function describeDrift({ kind, paths }: Drift): string {
  if (kind === "args") return paths.length ? `arguments differ: ${clip(paths.join(", "), 120)}` : "arguments differ";
  if (kind === "status") return "status differs";
  const words = { added: "newly called", removed: "no longer called", count: "call count differs", order: "reordered" };
  return words[kind];
}

/** The assertions that fail now, those that did not before first. */
export function failingAssertions({ baseline, candidate }: CaseChange): string[] {
  const before = new Set(baseline?.failed);
  return (candidate?.failed ?? []).toSorted((a, b) => Number(before.has(a)) - Number(before.has(b)));
}

export function describeRuleError({ id, level, error }: RuleResult): string {
  const cause = [error?.message, error?.help].filter(Boolean).join("; ");
  return `${level === "warn" ? "Warning" : "Blocking"} rule ${id} could not be evaluated: ${cause}`;
}

/** One line for each cause: a missing trace puts every rule about tools in error. The last rule is the user's, if any is. */
export function ruleErrors({ rules }: Decision): string[] {
  const inError = rules.filter(({ status }) => status === "error");
  const byCause = Map.groupBy(inError, ({ level, error }) => `${level === "warn"} ${error?.message}`);
  return Array.from(byCause.values(), (alike) => {
    const others = alike.length > 1 ? ` (likewise ${count(alike.length - 1, "other rule")})` : "";
    return describeRuleError(alike.at(-1)!) + others;
  });
}

/** The ids of the rules that selected nothing. Built-in ones often do; one's own may be a mistake. */
export function skippedRules({ rules }: Decision): { own: string[]; builtIn: string[] } {
  const skipped = rules.filter((rule) => rule.status === "skipped");
  const ids = (inPack: boolean) => skipped.filter(({ source }) => isPack(source.file) === inPack).map(({ id }) => id);
  return { own: ids(false), builtIn: ids(true) };
}

/** Like `release.policy.yaml at main (commit 0123456)`. */
export function describePolicy({ policy: { name, ref, commit } }: Decision): string {
  return ref === undefined ? name : `${name} at ${ref} (${describeCommit({ commit })})`;
}

export function describeIdleException({ rule, subject, status, expires, source }: IdleException): string {
  const state = status === "expired" ? `expired on ${expires}` : "is unused";
  return `The exception to ${rule}${subject ? ` for ${subject}` : ""} ${state} (${source.file}:${source.line})`;
}

export function describeWaiver({ exception }: Finding): string | undefined {
  if (!exception) return undefined;
  if (exception.expired) return `its exception expired on ${exception.expires}`;
  if (exception.blanket) return `waived for every subject, with no expiry: ${exception.reason}`;
  return `waived${exception.expires ? ` until ${exception.expires}` : ""}: ${exception.reason}`;
}

/** The baseline's name, age and commit. */
export function describeBaseline({ decision: { change: { baseline } }, promoted, now, runs }: Review): string {
  const ref = runs?.baseline.header.provenance.against;
  if (baseline.absent) return "none, so nothing was compared and each case was judged as new";
  if (ref !== undefined && !promoted) return `${baseline.target} at ${ref}, ${describeCommit(baseline)}`;
  const days = Math.floor((now.getTime() - Date.parse(baseline.created_at)) / DAY_MS);
  return [
    promoted ? `${promoted.name} (${baseline.target})` : baseline.target,
    !Number.isNaN(days) && (days < 1 ? "under a day old" : `${count(days, "day")} old`),
    describeCommit(baseline),
  ].filter(Boolean).join(", ");
}

export function describeCommit({ commit }: { commit?: string }): string {
  return commit ? `commit ${shortCommit(commit)}` : "no commit recorded";
}

/** Like `2 cases broke and 4 were fixed, on one sample each`. */
function noiseEvidence({ cases, summary: { regressed, fixed, flaky } }: Change): string {
  const flipped = cases.filter(({ status }) => status === "regressed" || status === "fixed");
  const most = flipped.reduce((most, { candidate }) => Math.max(most, candidate?.total ?? 0), 0);
  const samples = most === 1 ? "one sample each" : `at most ${most} samples each`;
  const wavering = flaky ? `, and ${count(flaky, "is", "are")} flaky` : "";
  return `${count(regressed, "case")} broke and ${count(fixed, "was", "were")} fixed, on ${samples}${wavering}`;
}

/** The doubts that the findings and the rules in error do not already give. */
export function otherDoubts({ causes }: Decision): string[] {
  return causes.filter(({ kind }) => kind !== "rule_error" && kind !== "finding").map(({ message }) => message);
}

/** What to do next. */
export function advice({ decision, promoted }: Review): string[] {
  const { verdict, change, findings, rules, policy } = decision;
  const doubts = new Set(decision.causes.map(({ kind }) => kind));
  const steps: string[] = [];
  if (verdict === "block") {
    const regressed = new Set(change.cases.filter((one) => one.evidence === "flip").map((one) => one.id));
    if (
      findings.some((finding) => blocks(finding) && regressed.has(finding.subject)) && looksNoisy(change, policy.alpha)
    ) {
      const remedy = change.candidate.kind === "trace"
        ? "Captured runs cannot take --confirm: judge them with a policy that extends builtin:statistical."
        : "Test them with check --confirm 30.";
      steps.push(`This suite looks noisy: ${noiseEvidence(change)}, so the flips may be chance. ${remedy}`);
    }
    const approval = policy.ref === undefined
      ? ""
      : ` The policy at ${policy.ref} judged, so an exception in this change needs a maintainer's approval to count.`;
    const accept = 'run "driftgate accept --reason TEXT" after a check, to add an exception to the policy';
    steps.push(`Fix what blocks. If it is intended, ${accept}.${approval}`);
  }
  if (findings.some(isNothingPassing) || doubts.has("nothing_checked")) {
    steps.push(
      `Check that the cases have assertions, and that some pass. To see their results: driftgate show ${change.candidate.run_id}`,
    );
  }
  if (!change.baseline.finished || !change.candidate.finished) steps.push("Finish the run with --resume.");
  if (verdict === "inconclusive") {
    if (change.baseline.errors + change.candidate.errors > 0) steps.push("Fix the cause of the errors and run again.");
    if (rules.some(({ status, error, source }) => status === "error" && (error?.help || !isPack(source.file)))) {
      steps.push("Record what the rule in error reads, or fix the rule.");
    } else if (doubts.has("finding") && steps.length === 0) {
      steps.push('Record what is missing. If it is intended, run "driftgate accept --rule ID --reason TEXT".');
    }
    if (doubts.has("nothing_compared") && steps.length === 0) steps.push("Run both sides on the same cases.");
  }
  if (promoted && change.summary.fixed > 0) {
    steps.push(
      `The baseline does not protect the ${count(change.summary.fixed, "fixed case")}. Once the change is accepted, ` +
        `promote again: driftgate promote ${change.candidate.run_id} --baseline ${promoted.name}`,
    );
  }
  return steps;
}
