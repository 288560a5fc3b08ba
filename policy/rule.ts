import type { Diagnostic } from "../base/model/errors.ts";
import { isPack } from "../base/model/text.ts";
import type { Detail } from "../change/types.ts";
import type { Problem } from "./diagnose.ts";
import { explainer } from "./explain.ts";
import { checkedOnUse, checkExpression, type Expression, gives } from "./expression.ts";
import type { Locate, MergedRule } from "./merge_layers.ts";
import { checkMessage, type Message } from "./message.ts";
import { LIST_DETAILS } from "./reads.ts";
import type { Scope, Values } from "./scope.ts";
import { BOOL, INT } from "./wanted_types.ts";

/** A rule whose expressions are checked. */
export interface Rule extends MergedRule {
  when?: Expression;
  require: Expression;
  allow?: Expression;
  /** The details of the document that its verdict needs. */
  reads: Detail[];
  /** Those that its message shows. */
  shows: Detail[];
  message(values: Values): Message;
}

/** The lists that both sides have, so that `only` can compare them. */
const COMPARABLE = ["calls", "arguments", "samples"];

/** `scope` has the rule's item in it, and `outer` does not. The rule is usable only if `problems` stays empty. */
export function checkRule(rule: MergedRule, scope: Scope, outer: Scope, problems: Diagnostic[]): Rule {
  const { spec, places } = rule;
  const action = `Cannot check rule "${spec.id}"`;
  const check = (key: "when" | "require" | "allow"): Expression | undefined => {
    if (spec[key] === undefined) return undefined;
    const text = spec[key];
    const checkNow = () => key === "allow" ? checkExpression(text, outer, INT) : checkExpression(text, scope, BOOL);
    const result = isBuiltIn(rule) ? checkedOnUse(checkNow) : checkNow();
    if (!Array.isArray(result)) return result;
    problems.push(...diagnosticsOf(result, action, places[key]!));
  };
  const [when, require, allow] = [check("when"), check("require")!, check("allow")];
  const reads = [when, require, allow].flatMap((expression) => expression?.reads ?? []);
  reads.push(...LIST_DETAILS.get(spec.each ?? "") ?? []);
  if (spec.only) reads.push("baseline", "samples");
  if (spec.only && !COMPARABLE.includes(spec.each ?? "")) {
    const message = `${action}: "only" needs "each" to be calls, arguments or samples`;
    problems.push({ ...places.only!(), message, help: "other lists already compare the two runs" });
  }
  const checked = { ...rule, when, require, allow, reads: [...new Set(reads)], shows: [] };

  if (spec.message === undefined) return { ...checked, message: explainer(require, scope) };
  const found: Problem[] = [];
  // Most checks need none of a pack's messages, and its tests show that they are sound.
  let message = isPack(places.message!().file) ? undefined : checkMessage(spec.message, scope, found);
  problems.push(...diagnosticsOf(found, action, places.message!));
  const shows = message?.flatMap((part) => typeof part === "string" ? [] : part.reads) ?? [];
  return { ...checked, shows, message: () => message ??= checkMessage(spec.message!, scope, []) };
}

/** It is as the packs have it. Tests show that such a rule is sound, names no tool and reads no detail. */
export function isBuiltIn({ origins }: MergedRule): boolean {
  return origins.every(({ file }) => isPack(file));
}

/** Its `when` gives false even where nothing that it names has a value. */
export function neverApplies({ when }: Rule): boolean {
  return gives(when, false, {});
}

export function diagnosticsOf(problems: Problem[], action: string, locate: Locate): Diagnostic[] {
  return problems.map(({ start, end, reason, help }) => {
    const [first, last] = [locate(start), locate(Math.max(start, end - 1))];
    const length = last.line === first.line ? last.column! - first.column! + 1 : first.excerpt?.length;
    return { ...first, length, message: `${action}: ${reason}`, help };
  });
}
