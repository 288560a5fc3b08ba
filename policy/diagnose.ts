import type { ASTNode, ParseResult } from "@marcbachmann/cel-js";
import { childrenOf, isLoop, MATCHES, MAX_EXPRESSION_NODES, nodesOf } from "../base/lang/cel.ts";
import { copyType, typeOf } from "../base/lang/cel_nodes.ts";
import { messageOf } from "../base/model/errors.ts";
import { nearest, suggest } from "../base/model/nearest.ts";
import type { Scope } from "./scope.ts";
import { BINDINGS } from "./shape.ts";
import { labelOf, QUOTED } from "./syntax.ts";

/** Something wrong with a range of an expression's text. */
export interface Problem {
  start: number;
  end: number;
  reason: string;
  help?: string;
}

/** The parts of the CEL library's errors that say what and where. */
export interface CelError {
  code?: string;
  summary?: string;
  node?: ASTNode;
  range?: { start: number; end: number };
}

const MAX_PROBLEMS = 10;

/** What people bring from other languages, and how CEL says it. */
const HABITS: [RegExp, string][] = [
  [/\$\{/, '"${…}" is for messages: here, write the expression alone'],
  [/[“”‘’]/, "use straight quotes"],
  [/\bnot\s+in\b/, "write !(x in list)"],
  [/\b(?:and|or|not)\b/i, 'CEL writes "and" as &&, "or" as || and "not" as !'],
  [/=>/, "write list.all(x, x > 0), with a comma; at least is >="],
  [/[=!]==|(?<![=!<>])=(?!=)/, "compare with == or !="],
  [/\d%/, "write a share as a fraction, like 0.2 for 20%"],
];

const RENAMED: Record<string, string> = {
  length: "size",
  len: "size",
  count: "size",
  any: "exists",
  some: "exists",
  every: "all",
  includes: "contains",
  toLowerCase: "lowerAscii",
};

export function syntaxProblem(error: unknown, text: string): Problem {
  const { code, summary = messageOf(error), range = { start: 0, end: text.length } } = error as CelError;
  if (code === "limit_exceeded" || error instanceof RangeError) {
    const help = `use at most ${MAX_EXPRESSION_NODES} parts, 250 levels and 1000 items in a list: ` +
      "move lists to params and parts to variables";
    return { ...range, reason: "the expression is too large or nested too deep", help };
  }
  const bare = text.replace(QUOTED, '""');
  const help = HABITS.find(([habit]) => habit.test(bare))?.[1] ?? "check its operators, quotes and brackets";
  // Of a word that it did not expect, the library names only the last letter.
  const word = /^unexpected character/i.test(summary) && text.slice(range.start, range.end);
  if (word) return { ...range, reason: `unexpected "${word}"`, help };
  const reason = /\bEOF\b/.test(summary) ? "the expression ends too soon" : lowerFirst(summary);
  return { ...range, reason, help };
}

/** The checker stops at its first error, so the node at fault is given any type and the check is run again. */
export function typeProblems(expression: ParseResult, scope: Scope): Problem[] {
  const problems: Problem[] = [];
  while (problems.length < MAX_PROBLEMS) {
    const error = expression.check().error as CelError | undefined;
    if (!error) break;
    const node = error.node ?? expression.ast;
    problems.push(typeProblem(error, node, expression.ast, scope));
    if (error.code === "invalid_macro_argument") break;
    if (typeOf(node) || !nodesOf(expression.ast).includes(node)) break;
    const anything = scope.environment.parse("dyn(0)");
    anything.check();
    copyType(anything.ast, node);
  }
  return problems;
}

function typeProblem(error: CelError, node: ASTNode, root: ASTNode, scope: Scope): Problem {
  const { start, end } = node;
  const reason = lowerFirst(error.summary ?? messageOf(error)).replaceAll(MATCHES, "matches");
  const operands = nodesOf(root).includes(node) ? childrenOf(node) : [];
  const [left, right] = operands.map((operand) => typeOf(operand) ?? "");
  if (node.op === "id" && error.code === "unknown_variable") {
    return { start, end, reason: `there is nothing named "${node.args}"`, help: nameHelp(node.args, root, scope) };
  }
  if (error.code === "invalid_macro_argument") {
    return { start, end, reason: "has() takes a name and fields, like a.b.c", help: 'for a key, write "key" in map' };
  }
  if (node.op === "." && !typeOf(node)) return unknownField(node, left, scope);
  if (error.code === "no_matching_overload" && (node.op === "call" || node.op === "rcall")) {
    return unknownFunction(node, reason, scope);
  }
  if (error.code === "no_such_overload" && right) {
    const help = operatorHelp(node.op, operands);
    return { start, end, reason: `"${node.op}" does not work between ${left} and ${right}`, help };
  }
  const isMixed = error.code === "incompatible_ternary_branches" && /'int'/.test(reason) && /'double'/.test(reason);
  return {
    start,
    end,
    reason,
    help: isMixed ? "write the whole number as a double, like 0.0 or double(x)" : undefined,
  };
}

function operatorHelp(operator: string, operands: ASTNode[]): string {
  const types = operands.map((operand) => typeOf(operand) ?? "");
  const [left, right] = types;
  const [first, second] = operands.map(labelOf);
  if (types.includes("null")) {
    return `an unknown value is absent, never null: test it with has(${left === "null" ? second : first})`;
  }
  if (operator === "in" && right === "string") return "to look inside a text, write text.contains(part)";
  if (operator === "in" && /^(int|double)$/.test(left)) return `write dyn(${first}) to look among any numbers`;
  if (operator === "+" && types.includes("string")) return "turn a number into text with string(x)";
  return `${first} has type ${left}, and ${second} has type ${right}`;
}

function nameHelp(name: string, root: ASTNode, scope: Scope): string | undefined {
  const each = Object.entries(BINDINGS).find(([, bound]) => bound === name)?.[0];
  if (each) return `only a rule with "each: ${each}" has it`;
  const holder = ["Params", "Variables"].find((type) => scope.records.get(type)!.has(name));
  if (holder) return `did you mean "${holder.toLowerCase()}.${name}"?`;
  const fields = [...scope.records.values()].flatMap((record) => [...record.values()]);
  if (fields.some(({ choices }) => choices?.includes(name))) return `put text in quotes: "${name}"`;
  const looped = nodesOf(root).filter(isLoop).map((loop) => labelOf(loop.args[2][0] ?? loop));
  return suggest(name, new Set([...scope.names.keys(), ...looped, "true", "false"]));
}

/** For a field that a value of type `holder` lacks. */
export function unknownField(
  { end, args: [left, name] }: ASTNode & { op: "." },
  holder: string,
  scope: Scope,
): Problem {
  const at = { start: end - name.length, end };
  const fields = scope.records.get(holder);
  if (!fields) {
    const label = labelOf(left);
    const help = (RENAMED[name] ?? name) === "size"
      ? `write size(${label})`
      : holder.startsWith("list")
      ? `look at its items, as in ${label}.all(x, x.${name} == …)`
      : undefined;
    return { ...at, reason: `${label} has type ${holder}, which has no field "${name}"`, help };
  }
  const help = suggest(name, fields.keys());
  if (holder === "Params") return { ...at, reason: `there is no parameter "${name}"`, help };
  if (holder === "Variables") {
    const close = nearest(name, fields.keys());
    return { ...at, reason: `no variable "${name}" is defined before this`, help: close ? help : "define it earlier" };
  }
  const inner = [...fields].findLast(([, { type }]) => scope.records.get(type)?.has(name))?.[0];
  const noun = left.op === "id" && left.args === "slice" ? "slice" : holder.toLowerCase();
  const nested = inner && `did you mean "${labelOf(left)}.${inner}.${name}"?`;
  const inSummary = holder === "Run" && scope.records.get("Tally")!.has(name);
  return {
    ...at,
    reason: `a ${noun} has no field "${name}"`,
    help: inSummary ? `did you mean "summary.${labelOf(left)}.${name}"?` : nested ?? help,
  };
}

function unknownFunction(node: ASTNode & { op: "call" | "rcall" }, reason: string, scope: Scope): Problem {
  const name = node.args[0].replace(MATCHES, "matches");
  const start = node.input.indexOf(name, node.op === "rcall" ? node.args[1].end : node.start);
  const at = { start, end: start + name.length };
  const known = scope.environment.getDefinitions().functions.filter((known) => known.name !== MATCHES);
  const forms = known.filter((known) => known.name === name).map(({ signature }) => signature);
  if (forms.length === 0) {
    const close = Object.hasOwn(RENAMED, name) ? RENAMED[name] : nearest(name, known.map((known) => known.name));
    return { ...at, reason: `there is no function "${name}"`, help: close && `did you mean "${close}"?` };
  }
  const isListSearch = name === "contains" && reason.includes("'list");
  return {
    ...at,
    reason: `${name} cannot be called as ${reason.split("'")[1]}`,
    help: isListSearch ? "to look in a list, write item in list" : `its forms are ${forms.slice(0, 6).join("; ")}`,
  };
}

export function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
