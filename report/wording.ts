import { clip, count, grouped, isPack, shortCommit } from "../base/model/text.ts";
import type { CaseChange, Change, Drift, Group, ScoreChange, Tally, ToolChange } from "../change/types.ts";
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

export function isNothingPassing({ rule, waived }: Finding): boolean {
  return rule === SOMETHING_PASSES_ID && !waived;
}

/** Why the verdict is what it is. */
export function reason(decision: Decision): string {
  const { verdict, findings, rules } = decision;
  if (verdict === "inconclusive") return "The gate could not decide, so it does not pass the change";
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
  const share = ({ passed, total }: Tally): string => `${grouped(passed)} of ${grouped(total)}`;
  if (change.baseline.absent) return `${share(candidate)} ${unit}`;
  const before = baseline.total === candidate.total ? grouped(baseline.passed) : share(baseline);
  return `${before} → ${share(candidate)} ${unit}`;
}

/** The passes, then like `3 regressed`, `6 fixed` and each other kind of change that a case had, then the calls. */
export function mainFigures(change: Change): string[] {
  if (change.baseline.absent) return [passLine(change)];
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

/** The slice's pass rate fell by flaky cases alone, and not beyond chance. */
export function mayHaveFallenByChance(
  { delta = 0, regressed, flaky, p_adjusted }: Group,
  { policy }: Decision,
): boolean {
  return delta < 0 && regressed === 0 && flaky > 0 && p_adjusted >= policy.alpha;
}

/** Its name, its passes and by how much they moved. */
export function sliceRow(slice: Group, decision: Decision): string[] {
  const doubt = mayHaveFallenByChance(slice, decision) ? ", which may be chance" : "";
  return [slice.id, fractions(slice), points(slice.delta) + doubt];
}

/** Like `0.95 → 0.80`. */
export function means({ baseline, candidate }: ScoreChange): string {
  return `${baseline.toFixed(2)} → ${candidate.toFixed(2)}`;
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
  if (ref === undefined) return name;
  const at = describeCommit({ commit });
  return commit?.startsWith(ref) ? `${name} at ${at}` : `${name} at ${ref} (${at})`;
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

/** The git ref that the baseline was run at, under `--against`. */
function baseRef({ promoted, runs }: Review): string | undefined {
  return promoted ? undefined : runs?.baseline.header.provenance.against;
}

/** A sentence where the target or the suite is new, and else none. */
export function whyNothingWasCompared(review: Review): string[] {
  if (!review.decision.change.baseline.absent) return [];
  const base = baseRef(review) ?? "the baseline";
  return [`Nothing was compared: ${base} has no such target, so each case was judged as new.`];
}

/** Whether `describeBaseline` says more than `sideNames` and `whyNothingWasCompared` have. */
export function needsBaselineLine(review: Review): boolean {
  return !review.decision.change.baseline.absent && baseRef(review) === undefined;
}

/** The two sides by their targets, and where those are the same, by what does tell them apart. */
export function sideNames(review: Review): string[] {
  const { decision: { change: { baseline, candidate } }, promoted, runs } = review;
  if (baseline.absent) return [candidate.target];
  const named = (before?: string, after?: string) => [
    before ? `${baseline.target} (${before})` : baseline.target,
    after ? `${candidate.target} (${after})` : candidate.target,
  ];
  const [was, is] = [shortCommit(baseline.commit), shortCommit(candidate.commit)];
  const ref = baseRef(review);
  if (ref !== undefined) {
    const isCommit = baseline.commit?.startsWith(ref);
    return named(
      isCommit ? was : `${ref}, ${was}`,
      runs?.candidate.header.provenance.dirty ? `${is} with changes` : is,
    );
  }
  if (baseline.target !== candidate.target) return named();
  if (promoted) return named(promoted.name);
  return was && is && was !== is ? named(was, is) : named(baseline.run_id, candidate.run_id);
}

/** The baseline's name, age and commit. */
export function describeBaseline(review: Review): string {
  const { decision: { change: { baseline } }, promoted, now } = review;
  const ref = baseRef(review);
  if (baseline.absent) return "none, so nothing was compared and each case was judged as new";
  if (ref !== undefined) return `${baseline.target} at ${ref}, ${describeCommit(baseline)}`;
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

/** The doubts that the findings and the rules in error do not already give. */
export function otherDoubts({ causes }: Decision): string[] {
  return causes.filter(({ kind }) => kind !== "rule_error" && kind !== "finding").map(({ message }) => message);
}

/** Like `and 3 more`, or nothing where none are left. */
export function andMore(left: number, noun?: string): string[] {
  return left > 0 ? [`and ${noun ? count(left, `more ${noun}`) : `${left} more`}`] : [];
}

/** Like `a, b, c and 9 more`. */
export function someOf(names: string[], limit: number, show: (name: string) => string): string {
  return [names.slice(0, limit).map((name) => show(name)).join(", "), ...andMore(names.length - limit)].join(" ");
}
