import { InputError } from "../base/model/errors.ts";
import { count, isPack } from "../base/model/text.ts";
import { publicChange } from "../change/public_change.ts";
import type { Change } from "../change/types.ts";
import { type Budget, budgetFor } from "./budget.ts";
import { doubtsOf } from "./doubts.ts";
import { applyExceptions } from "./exceptions.ts";
import { explainError } from "./explain.ts";
import type { Expression } from "./expression.ts";
import { blocks } from "./findings.ts";
import { subjectOf } from "./functions.ts";
import { renderMessage } from "./message.ts";
import { PublicValues } from "./public_values.ts";
import type { Rule } from "./rule.ts";
import { itemsOf, type Values } from "./scope.ts";
import { BINDINGS } from "./shape.ts";
import type { Digester } from "./subject_digest.ts";
import { labelOf } from "./syntax.ts";
import { misspeltToolDoubts, type NamedTool } from "./tool_names.ts";
import type { Decision, Exception, Finding, Level, RuleResult } from "./types.ts";
import { unknownCallsIn } from "./unknown_calls.ts";
import { BOOL, INT, type Wanted } from "./wanted_types.ts";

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
}

/** What came of running one rule. */
interface Evaluation {
  selected: object[];
  failures: object[];
  allowed: number;
  error?: RuleResult["error"];
}

const WHOLE_CHANGE = { id: "all" };

export function judge(
  policy: CheckedPolicy,
  change: Change,
  valuesOf: (change: Change) => Values,
  now: Date,
): Decision {
  const values = valuesOf(change);
  const { rules, budget } = policy;
  budget.left = budgetFor(change);
  const evaluations = rules.map((rule) => evaluate(rule, values, budget));
  const unknownCalls = unknownCallsIn(change);
  for (const [i, rule] of rules.entries()) {
    if (levelOf(rule) !== "warn") evaluations[i].error ??= unknownCalls(rule, values, evaluations[i].selected);
  }
  // Messages are worded last and on their own budget, so that none can change the verdict.
  budget.left = 2 * budgetFor(change);
  const shared = new PublicValues(values, () => valuesOf(publicChange(change)));
  const found = rules.map((rule, i) => evaluations[i].failures.map((item) => findingOf(rule, item, values, shared)));
  const findings = found.flat();
  const idle_exceptions = applyExceptions(findings, policy.exceptions, now, policy.digestOf);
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

/** An item that cannot be evaluated does not stop the others: one of them may be a finding. */
function evaluate(rule: Rule, values: Values, budget: Budget): Evaluation {
  const { spec: { id, each }, when, require, allow } = rule;
  const evaluation: Evaluation = { selected: [], failures: [], allowed: 0 };
  let errors = 0;

  function attempt(expression: Expression, wanted: Wanted, item: object): unknown {
    try {
      const value = expression.run(values);
      if (wanted.accepts(value)) return value;
      if (errors++ === 0) fail({ message: `${labelOf(expression.ast)} is not ${wanted.words}` }, item);
    } catch (error) {
      if (errors++ === 0) fail(explainError(error, expression.readsArguments), item);
    }
  }

  function fail({ message, help }: { message: string; help?: string }, item: object): void {
    if (item !== WHOLE_CHANGE) message += ` for "${subjectOf(item)}"`;
    // Nobody can add a guard to a pack.
    evaluation.error = { message, help: isPack(rule.origins.at(-1)!.file) ? undefined : help };
  }

  const name = each && BINDINGS[each];
  for (const item of each ? itemsOf(values, each) : [WHOLE_CHANGE]) {
    if (name) values[name] = item;
    if (!when || attempt(when, BOOL, item)) {
      evaluation.selected.push(item);
      if (attempt(require, BOOL, item) === false) evaluation.failures.push(item);
    }
    if (budget.left < 0) break;
  }
  if (allow) evaluation.allowed = Number(attempt(allow, INT, WHOLE_CHANGE) ?? 0);
  if (budget.left < 0) {
    throw new InputError({
      ...rule.places.require!(),
      message: `Cannot evaluate rule "${id}": the policy takes too many steps on this change`,
      help: "a loop inside a loop is the usual cause: compute the inner list once, as a variable",
    });
  }
  if (errors > 1) evaluation.error!.message += ` (and ${count(errors - 1, "more error")})`;
  return evaluation;
}

function findingOf(rule: Rule, item: { id?: string; case_id?: string }, values: Values, shared: PublicValues): Finding {
  const { id, each } = rule.spec;
  if (each) values[BINDINGS[each]] = item;
  const publicValues = shared.at(each, item);
  const subject = subjectOf(item)!;
  const public_subject = each ? subjectOf(publicValues[BINDINGS[each]] as object) : subject;
  return {
    rule: id,
    level: levelOf(rule),
    subject,
    ...public_subject !== subject && { public_subject },
    ...renderMessage(rule.message(values), values, publicValues),
    waived: false,
    case_id: each === "cases" ? item.id : item.case_id,
    source: rule.origins.at(-1)!,
  };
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
