import type { ASTNode } from "cel-js";
import { childrenOf, compilePattern, literalPattern, nodesOf } from "../base/cel.ts";
import { messageOf } from "../base/errors.ts";
import { suggest } from "../base/nearest.ts";
import { type Problem, unknownField } from "./diagnose.ts";
import type { Scope } from "./scope.ts";
import { COMPARISONS, isLoop, labelOf, typeOf } from "./syntax.ts";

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
    const literals = (written.op === "list" ? written.args : [written]).filter((node) => node.op === "value");
    const choices = literals.length > 0 && choicesOf(field);
    return literals.flatMap(({ start, end, args: text }) => {
      if (!choices || typeof text !== "string" || choices.includes(text)) return [];
      const verb = typeOf(field) === "string" ? "is never" : "never holds";
      return [{ start, end, reason: `${labelOf(field)} ${verb} "${text}"`, help: suggest(text, choices) }];
    });
  }

  return nodes.flatMap((node) => {
    if (node.op === "call" && node.args[0] === "has" && typeOf(node) === "bool") return absentFields(node, scope);
    const [left, right] = childrenOf(node);
    const isEquality = node.op === "==" || node.op === "!=" || node.op === "in";
    return [
      ...isEquality ? [...impossibleTexts(left, right), ...impossibleTexts(right, left)] : [],
      ...truncatedRatios(node),
      ...badPattern(node),
    ];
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
    if (pattern) compilePattern(pattern.args as string);
    return [];
  } catch (error) {
    const help = "RE2 has no look-around and no back-references";
    return [{ start: pattern!.start, end: pattern!.end, reason: messageOf(error), help }];
  }
}
