import { InputError } from "../base/model/errors.ts";
import { count, isPack } from "../base/model/text.ts";
import type { Budget } from "./budget.ts";
import { explainError, missesBaseline } from "./explain.ts";
import type { Expression } from "./expression.ts";
import { subjectOf } from "./functions.ts";
import type { Rule } from "./rule.ts";
import { itemsOf, type Values } from "./scope.ts";
import { BINDINGS } from "./shape.ts";
import { labelOf } from "./syntax.ts";
import type { RuleResult } from "./types.ts";
import { BOOL, INT, type Wanted } from "./wanted_types.ts";

/** An item of a list, as CEL sees it, with the fields that say where it is. */
export interface Item {
  id?: string;
  case_id?: string;
  form?: bigint;
  sample?: bigint;
  index?: bigint;
  step?: bigint;
}

/** What came of running one rule. */
export interface Evaluation {
  selected: Item[];
  failures: Item[];
  /** The items on which it could not be evaluated. */
  unjudged: Item[];
  allowed: number;
  /** About the first of those. */
  error?: RuleResult["error"];
}

const WHOLE_CHANGE: Item = { id: "all" };

/** Which sample of its case a call, argument or sample belongs to. */
export function sampleOf(item: Item): number | undefined {
  const index = item.sample ?? item.index;
  return index === undefined ? undefined : Number(index);
}

/**
 * An item that cannot be evaluated does not stop the others: one of them may be a finding. With `noBaseline`, an item
 * on which the rule needs a figure of the baseline is left out, as there is nothing to compare it with.
 */
export function evaluate(rule: Rule, values: Values, budget: Budget, noBaseline?: boolean): Evaluation {
  const { spec: { id, each }, when, require, allow } = rule;
  const items: Item[] = each ? itemsOf(values, each) : [WHOLE_CHANGE];
  const evaluation: Evaluation = { selected: when ? [] : items, failures: [], unjudged: [], allowed: 0 };
  const { unjudged } = evaluation;
  const uncompared = new Set<Item>();

  function attempt(expression: Expression, wanted: Wanted, item: Item): unknown {
    try {
      const value = expression.run(values);
      if (wanted.accepts(value)) return value;
      if (unjudged.push(item) === 1) fail({ message: `${labelOf(expression.ast)} is not ${wanted.words}` }, item);
    } catch (error) {
      if (noBaseline && missesBaseline(error)) uncompared.add(item);
      else if (unjudged.push(item) === 1) fail(explainError(error, expression.readsArguments), item);
    }
  }

  function fail({ message, help }: { message: string; help?: string }, item: Item): void {
    if (item !== WHOLE_CHANGE) message += ` for "${subjectOf(item)}"`;
    // Nobody can add a guard to a pack.
    evaluation.error = { message, help: isPack(rule.origins.at(-1)!.file) ? undefined : help };
  }

  const name = each && BINDINGS[each];
  for (const item of items) {
    if (name) values[name] = item;
    if (!when || attempt(when, BOOL, item)) {
      if (when) evaluation.selected.push(item);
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
  if (uncompared.size > 0) evaluation.selected = evaluation.selected.filter((item) => !uncompared.has(item));
  if (unjudged.length > 1) evaluation.error!.message += ` (and ${count(unjudged.length - 1, "more error")})`;
  return evaluation;
}
