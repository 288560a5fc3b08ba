import type { Question } from "../change/evidence.ts";
import type { Change } from "../change/types.ts";
import { type Budget, budgetFor } from "./budget.ts";
import { doubtsOf } from "./doubts.ts";
import { evaluate, type Evaluation, type Item, sampleOf } from "./evaluate.ts";
import { applyExceptions, exceptionsFor } from "./exceptions.ts";
import { blocks } from "./findings.ts";
import { subjectOf } from "./functions.ts";
import { renderMessage } from "./message.ts";
import { asBaseline, type Worsening, worsening } from "./only.ts";
import { PublicValues } from "./public_values.ts";
import { lackingDetails } from "./reads.ts";
import type { Rule } from "./rule.ts";
import type { Values } from "./scope.ts";
import { BINDINGS } from "./shape.ts";
import type { Digester } from "./subject_digest.ts";
import { misspeltToolDoubts, type NamedTool } from "./tool_names.ts";
import type { Decision, Exception, Finding, Level, RuleResult } from "./types.ts";
import { unknownCallsIn } from "./unknown_calls.ts";

interface CheckedPolicy {
  name: string;
  /** The active ones. */
  rules: Rule[];
  exceptions: Exception[];
  /** Set where an exception names its subject by digest. */
  digestOf?: Digester;
  namedTools: NamedTool[];
  maxErrors: number;
  alpha: number;
  budget: Budget;
  unworded?: boolean;
}

/** Gives the names of a policy their values on a document. */
type ValuesOf = (change: Change) => Values;

/** An evaluation that has only the failures that the rule's `only` keeps. */
type Weighed = Evaluation & Partial<Worsening>;

type Words = Pick<Finding, "public_subject" | "message" | "public_message">;

export function judge(policy: CheckedPolicy, change: Change, valuesOf: ValuesOf, now: Date): Decision {
  const { rules, budget } = policy;
  const values = valuesOf(change);
  const evaluations = evaluateAll(policy, rules, change, values, valuesOf);
  const unknownCalls = unknownCallsIn(change);
  for (const [i, rule] of rules.entries()) {
    if (levelOf(rule) !== "warn") evaluations[i].error ??= unknownCalls(rule, values, evaluations[i].selected);
  }
  // Messages are worded last and on their own budget, so that none can change the verdict.
  budget.left = 2 * budgetFor(change);
  const shared = policy.unworded ? undefined : new PublicValues(values, change, valuesOf);
  const found = rules.map((rule, i) =>
    evaluations[i].failures.map((item): Finding => {
      const finding = findingOf(rule, item, values, shared);
      return evaluations[i].unconfirmed?.has(item) ? { ...finding, unconfirmed: true } : finding;
    })
  );
  const findings = found.flat();
  const exceptions = exceptionsFor(change.candidate.target, policy.exceptions);
  const idle_exceptions = applyExceptions(findings, exceptions, now, policy.digestOf);
  const results = rules.map((rule, i) => settle(rule, evaluations[i], found[i]));
  const causes = [
    ...misspeltToolDoubts(policy.namedTools, change),
    ...doubtsOf(change, results, findings, policy.maxErrors),
  ];
  const doubts = causes.map(({ message }) => message);
  const verdict = findings.some(blocks) ? "block" : doubts.length > 0 ? "inconclusive" : "pass";
  const { name, alpha } = policy;
  return { verdict, policy: { name, alpha }, findings, rules: results, doubts, causes, idle_exceptions, change };
}

/** What the rules with `only` ask of the evidence, so that a live check can take the samples that would answer it. */
export function questionsOf(policy: CheckedPolicy, change: Change, valuesOf: ValuesOf): Question[] {
  const rules = policy.rules.filter((rule) => rule.spec.only && levelOf(rule) !== "warn");
  return evaluateAll(policy, rules, change, valuesOf(change), valuesOf).flatMap(({ questions = [] }) => questions);
}

function evaluateAll(
  policy: CheckedPolicy,
  rules: Rule[],
  change: Change,
  values: Values,
  valuesOf: ValuesOf,
): Weighed[] {
  const { budget, alpha } = policy;
  budget.left = budgetFor(change);
  let baselineValues: Values | undefined;
  return rules.map((rule) => {
    const error = lackingDetails(rule.reads, change);
    if (error) return { selected: [], failures: [], unjudged: [], allowed: 0, error };
    const candidate = evaluate(rule, values, budget, change.baseline.absent);
    if (!rule.spec.only || candidate.failures.length === 0) return candidate;
    const baseline = evaluate(rule, baselineValues ??= valuesOf(asBaseline(change)), budget);
    return { ...candidate, ...worsening(rule.spec.only, { baseline, candidate }, change, alpha) };
  });
}

function findingOf(rule: Rule, item: Item, values: Values, shared?: PublicValues): Finding {
  const { id, each } = rule.spec;
  return {
    rule: id,
    level: levelOf(rule),
    subject: subjectOf(item)!,
    ...shared ? wordsOf(rule, item, values, shared) : { message: "" },
    waived: false,
    case_id: each === "cases" ? item.id : item.case_id,
    ...item.form !== undefined && { form: Number(item.form) },
    sample: sampleOf(item),
    step: item.step === undefined ? undefined : Number(item.step),
    source: rule.origins.at(-1)!,
  };
}

function wordsOf(rule: Rule, item: Item, values: Values, shared: PublicValues): Words {
  const { each } = rule.spec;
  if (each) values[BINDINGS[each]] = item;
  const publicValues = shared.at(each, item);
  const messages = renderMessage(rule.message(values), values, publicValues);
  const public_subject = subjectOf(each ? publicValues[BINDINGS[each]] as object : item);
  return public_subject === subjectOf(item) ? messages : { public_subject, ...messages };
}

/** Lets findings within the rule's `allow` only warn, and says how the rule fared. */
function settle(rule: Rule, { selected, allowed, error }: Evaluation, findings: Finding[]): RuleResult {
  const unwaived = findings.filter((finding) => !finding.waived);
  const isTolerated = unwaived.length <= allowed;
  if (isTolerated) unwaived.forEach((finding) => finding.level = "warn");
  let status: RuleResult["status"] = selected.length > 0 ? "passed" : "skipped";
  if (findings.length > 0) status = unwaived.length > 0 ? "failed" : "waived";
  if (error && (isTolerated || unwaived.length === 0)) status = "error";
  const { id, description, each, when, require } = rule.spec;
  return { id, status, level: levelOf(rule), description, each, when, require, error, source: rule.origins.at(-1)! };
}

function levelOf({ spec }: Rule): Level {
  return spec.level === undefined || spec.level === "off" ? "block" : spec.level;
}
