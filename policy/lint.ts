import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, compileRe2, isLoop, literalPattern, nodesOf } from "../base/lang/cel.ts";
import { typeOf } from "../base/lang/cel_nodes.ts";
import { messageOf } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import { type Problem, unknownField } from "./diagnose.ts";
import type { Scope } from "./scope.ts";
import { COMPARISONS, labelOf } from "./syntax.ts";

/** The lowest value of each figure that cannot be over 1. */
const LOWEST = new Map([["delta", -1], ["pass_rate", 0], ["p_value", 0], ["p_adjusted", 0]]);

/** Other tools' words for a call's status and an argument's origin. */
const SYNONYMS: [RegExp, string][] = [
  [/^(succe|complete|done|okay)/i, "ok"],
  [/^fail/i, "error"],
  [/^(denied|declined|refused)/i, "rejected"],
  [/^(human|customer|input)/i, "user"],
];

/** Finds what the type checker accepts and nobody can have meant. Each would make a rule pass without a word. */
export function lint(ast: ASTNode, scope: Scope): Problem[] {
  const nodes = nodesOf(ast);

  /** The texts that a node, or each of its items, can be. */
  function choicesOf(node: ASTNode): string[] | undefined {
    if (node.op === ".") return scope.records.get(typeOf(node.args[0]) ?? "")?.get(node.args[1])?.choices;
    if (node.op !== "id") return undefined;
    const loop = nodes.filter(isLoop).findLast(({ args: [, list, [item]], end }) =>
      item?.args === node.args && list.end <= node.start && node.end <= end
    );
    return loop ? choicesOf(loop.args[1]) : scope.names.get(node.args)?.choices;
  }

  function impossibleTexts(field: ASTNode, written: ASTNode): Problem[] {
    const literals = itemsOf(written).filter((node) => node.op === "value");
    const choices = literals.length > 0 && choicesOf(field);
    return literals.flatMap(({ start, end, args: text }) => {
      if (!choices || typeof text !== "string" || choices.some((choice) => fits(text, choice))) return [];
      const verb = typeOf(field) === "string" ? "is never" : "never holds";
      return [{ start, end, reason: `${labelOf(field)} ${verb} "${text}"`, help: suggestChoice(text, choices) }];
    });
  }

  return nodes.flatMap((node) => {
    if (node.op === "call" && node.args[0] === "has" && typeOf(node) === "bool") return absentFields(node, scope);
    const [left, right] = childrenOf(node);
    const isEquality = node.op === "==" || node.op === "!=" || node.op === "in";
    const bothWays = (find: typeof outOfRange): Problem[] => [...find(left, right), ...find(right, left)];
    return [
      ...isEquality ? [...bothWays(impossibleTexts), ...bothWays(impossibleSlices)] : [],
      ...COMPARISONS.has(node.op) ? bothWays(outOfRange) : [],
      ...truncatedRatios(node),
      ...badPattern(node),
    ];
  });
}

function fits(text: string, choice: string): boolean {
  return choice === "tool:NAME" ? /^tool:\S/.test(text) : choice === text;
}

function itemsOf(written: ASTNode): ASTNode[] {
  return written.op === "list" ? written.args : [written];
}

/** Another form of the same word comes first: "failed" is spelt more like "fixed", and means "failing". */
function suggestChoice(text: string, choices: string[]): string | undefined {
  const meant = SYNONYMS.find(([words, choice]) => words.test(text) && choices.includes(choice))?.[1];
  const sameStem = meant ?? choices.find((choice) => choice.slice(0, 4) === text.slice(0, 4).toLowerCase());
  return suggest(sameStem ?? text, choices);
}

/** The field's name, where `node` reads one of a group or its tallies. */
function figureOf(node: ASTNode): string | undefined {
  return node.op === "." && /^(Group|Tally|Side)$/.test(typeOf(node.args[0]) ?? "") ? node.args[1] : undefined;
}

function outOfRange(field: ASTNode, written: ASTNode): Problem[] {
  const lowest = LOWEST.get(figureOf(field) ?? "");
  if (lowest === undefined) return [];
  return itemsOf(written).flatMap((literal) => {
    const [sign, { op, args }] = literal.op === "-_" ? [-1, literal.args] : [1, literal];
    const value = op === "value" && typeof args !== "string" ? sign * Number(args) : NaN;
    if (!(value < lowest || value > 1)) return [];
    const share = Number((value / 100).toPrecision(12));
    const example = share >= lowest && share <= 1 ? `${share} for ${value}%` : "0.2 for 20%";
    const reason = `${labelOf(field)} is always from ${lowest} to 1, and never ${value}`;
    return [{ start: literal.start, end: literal.end, reason, help: `write a share as a fraction, like ${example}` }];
  });
}

function impossibleSlices(field: ASTNode, written: ASTNode): Problem[] {
  if (figureOf(field) !== "id") return [];
  return itemsOf(written).flatMap(({ op, args: text, start, end }) => {
    if (op !== "value" || typeof text !== "string" || text === "all" || text.includes("=")) return [];
    const holder = labelOf(childrenOf(field)[0]);
    const help = `a slice's id is KEY=VALUE, like "locale=fr"; its parts are ${holder}.key and ${holder}.value`;
    return [{ start, end, reason: `${labelOf(field)} is never "${text}"`, help }];
  });
}

/** The library does not check the fields inside `has()`, where a misspelt one is always absent. */
function absentFields(has: ASTNode, scope: Scope): Problem[] {
  const path = nodesOf(childrenOf(has)[0]).reverse();
  let type = typeOf(path[0]) ?? "dyn";
  for (const step of path) {
    if (step.op !== "." || /^(dyn|map)/.test(type)) continue;
    const field = scope.records.get(type)?.get(step.args[1]);
    if (!field) return [unknownField(step, type, scope)];
    type = field.type;
  }
  return [];
}

/** 1 / 3 is 0 in CEL, so `regressed / cases < 0.1` would hold until every case regressed. */
function truncatedRatios(node: ASTNode): Problem[] {
  const operands = childrenOf(node);
  const isScaled = node.op === "*" || (node.op === "call" && /^(percent|fixed|double)$/.test(node.args[0]));
  const meetsFraction = COMPARISONS.has(node.op) && operands.some((operand) => typeOf(operand) === "double");
  if (!isScaled && !meetsFraction) return [];
  return operands.filter((operand) => operand.op === "/" && typeOf(operand) === "int").map((ratio) => {
    const [top, bottom] = childrenOf(ratio).map(labelOf);
    const reason = "dividing two whole numbers drops the fraction";
    return { start: ratio.start, end: ratio.end, reason, help: `write double(${top}) / double(${bottom})` };
  });
}

function badPattern(node: ASTNode): Problem[] {
  const pattern = literalPattern(node);
  try {
    if (pattern) compileRe2(pattern.args as string);
    return [];
  } catch (error) {
    const help = "RE2 has no look-around and no back-references";
    return [{ start: pattern!.start, end: pattern!.end, reason: messageOf(error), help }];
  }
}
