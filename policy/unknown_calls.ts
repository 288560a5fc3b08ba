import { nodesOf } from "../base/lang/cel.ts";
import { typeOf } from "../base/lang/cel_nodes.ts";
import type { CaseSide, Change } from "../change/types.ts";
import { DOCUMENT_FIELDS } from "./document_types.ts";
import { type Expression, gives } from "./expression.ts";
import type { Rule } from "./rule.ts";
import type { Values } from "./scope.ts";
import { BINDINGS, TRACE_LISTS } from "./shape.ts";
import type { RuleResult } from "./types.ts";

type ErrorOf = (rule: Rule, values: Values, selected: { id?: string }[]) => RuleResult["error"];

/** Gives the error of a rule that needs tool calls which the candidate did not record. */
export function unknownCallsIn(change: Change): ErrorOf {
  // A sample that errored is a doubt of its own.
  const graded = change.cases.filter(({ candidate }) => candidate?.total);
  const untraced = new Set(graded.filter(({ candidate }) => lacksCalls(candidate!)).map(({ id }) => id));
  const declaresTools = Boolean(change.baseline.declared_tools ?? change.candidate.declared_tools);
  return (rule, values, selected) => {
    if (untraced.size === 0) return undefined;
    let needed: string[] = [];
    if (needsAllCalls(rule, values, selected.length > 0, declaresTools)) needed = [...untraced];
    else if (trustsCaseTools(rule)) {
      needed = rule.spec.each === "cases"
        ? selected.map(({ id }) => id!).filter((id) => untraced.has(id))
        : [...untraced];
    }
    if (needed.length === 0) return undefined;
    const others = needed.length > 1 ? ` and ${needed.length - 1} more` : "";
    return {
      message: `tool calls are unknown, as the candidate recorded no trace, or only part of one, for "${
        needed[0]
      }"${others}`,
      help: 'have the target print "trace" ([] for no calls), or set "capture" on it',
    };
  };
}

function lacksCalls({ traced = true, partly_traced }: CaseSide): boolean {
  return !traced || partly_traced;
}

function needsAllCalls(rule: Rule, values: Values, hasSelected: boolean, declaresTools: boolean): boolean {
  const { spec: { each = "" }, when, require, allow } = rule;
  if (when?.readsTraces || allow?.readsTraces || (hasSelected && require.readsTraces)) return true;
  return TRACE_LISTS.has(each) && mightFailUnseen(rule, values, declaresTools);
}

/** Tries the rule on an item of which nothing is known, except that only a declared tool has an effect. */
function mightFailUnseen({ spec: { each }, when, require }: Rule, values: Values, declaresTools: boolean): boolean {
  const unseen = new Proxy({}, {
    get(_, field) {
      if (field === "unknown_fields") return undefined;
      if (field === "effect" && !declaresTools) return "unknown";
      throw new Error("it was not recorded");
    },
  });
  [values[BINDINGS[each!]]] = DOCUMENT_FIELDS.get(each!)!.convert!([unseen] as never) as object[];
  const isSafe = gives(when, false, values) || (!require.readsTraces && gives(require, true, values));
  return !isSafe;
}

/** It reads the `tools` of a case, and never asks whether the case is `traced`. */
function trustsCaseTools({ when, require }: Rule): boolean {
  const fields = [when, require].flatMap(sideFieldsOf);
  return fields.includes("tools") && !fields.includes("traced");
}

function sideFieldsOf(expression: Expression | undefined): string[] {
  const nodes = expression ? nodesOf(expression.ast) : [];
  return nodes.flatMap((node) => node.op === "." && typeOf(node.args[0]) === "Side" ? [node.args[1]] : []);
}
