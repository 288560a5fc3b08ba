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
  const lacksArguments = change.cases.some(({ baseline, candidate }) =>
    baseline && candidate && (baseline.lacks_arguments || candidate.lacks_arguments)
  );
  return (rule, values, selected) => {
    if (lacksArguments && needsArgumentDrift(rule, values)) {
      const help = "export a redacted baseline again with its key, or raise the length limit of the agent's tracing";
      return { message: "drift in arguments is unknown, as a run does not hold them all", help };
    }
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
  // Only a declared tool has an effect.
  return TRACE_LISTS.has(each) && mightFailUnseen(rule, values, declaresTools ? {} : { effect: "unknown" });
}

function needsArgumentDrift(rule: Rule, values: Values): boolean {
  const nodes = [rule.when, rule.require].flatMap((expression) => expression ? nodesOf(expression.ast) : []);
  if (nodes.some((node) => node.op === "id" && node.args === "drifts")) return true;
  return rule.spec.each === "drifts" && mightFailUnseen(rule, values, { kind: "args", rose: false });
}

/** Tries the rule on an item of which nothing is known but the `known` fields. */
function mightFailUnseen({ spec: { each }, when, require }: Rule, values: Values, known: object): boolean {
  const unseen = new Proxy(known, {
    get(_, field) {
      if (field in known || field === "unknown_fields") return Reflect.get(known, field);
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
