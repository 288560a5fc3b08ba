import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, isLoop, nodesOf } from "../base/lang/cel.ts";
import { UnusableValue } from "../base/lang/cel_conversions.ts";
import { typeOf } from "../base/lang/cel_nodes.ts";
import { messageOf } from "../base/model/errors.ts";
import { type CelError, lowerFirst } from "./diagnose.ts";
import { checkExpression, type Expression } from "./expression.ts";
import { showValue } from "./functions.ts";
import type { Message } from "./message.ts";
import type { Scope, Values } from "./scope.ts";
import { asWritten, COMPARISONS, labelOf } from "./syntax.ts";

/** How to get a figure of a tally recorded. To guard it with `has` would only turn the rule off. */
const RECORDING: Record<string, string> = {
  cost_usd: 'give the provider a "price" (promptfoo: "inputCost", "outputCost"), or report "usage.costUsd"',
  tokens: 'have every sample report "usage.inputTokens" and "usage.outputTokens"',
};

/** Words a finding that has no message: the values that made `require` false, like `slice.delta is -0.25`. */
export function explainer(require: Expression, scope: Scope): (values: Values) => Message {
  const parts = new Map<string, Expression | undefined>();
  const texts = new Map<ASTNode, string>();
  const testFacts = new Map<ASTNode, Message[]>();
  const written = (node: ASTNode): string => texts.getOrInsertComputed(node, asWritten);

  function part(text: string): Expression | undefined {
    return parts.getOrInsertComputed(text, () => {
      const checked = checkExpression(text, scope);
      return Array.isArray(checked) ? undefined : checked;
    });
  }

  function fact(words: string, text: string): Message[] {
    const expression = part(text);
    return expression ? [[words.replace(/\s*\n\s*/g, " "), { ...expression, show: showValue }]] : [];
  }

  function valueOf(node: ASTNode, values: Values): unknown {
    try {
      return part(written(node))?.run(values);
    } catch {
      return undefined;
    }
  }

  /** Why `node` came out as `outcome`. */
  function facts(node: ASTNode, outcome: boolean, values: Values): Message[] {
    if (node.op === "!_") return facts(node.args, !outcome, values);
    if (node.op === "&&" || node.op === "||") {
      return node.args.filter((it) => valueOf(it, values) === outcome).flatMap((it) => facts(it, outcome, values));
    }
    if (node.op === "?:") return facts(node.args[valueOf(node.args[0], values) ? 1 : 2], outcome, values);
    return testFacts.getOrInsertComputed(node, () => factsOfTest(node, outcome));
  }

  /** The same for every finding: a test is only ever asked about one outcome, and the values are filled in later. */
  function factsOfTest(node: ASTNode, outcome: boolean): Message[] {
    const operands = childrenOf(node);
    if (node.op === "call" && node.args[0] === "has") {
      return [[`${labelOf(operands[0])} is ${outcome ? "present" : "absent"}`]];
    }
    if (isLoop(node) && node.args[0] === (outcome ? "exists" : "all")) {
      const [list, item, test] = operands.map(written);
      return fact(`${test} is ${outcome} for `, `(${list}).filter(${item}, ${outcome ? "" : "!"}(${test}))`);
    }
    const hasOperands = COMPARISONS.has(node.op) || (node.op === "rcall" && !isLoop(node));
    const shown = hasOperands ? operands.filter((it) => nodesOf(it).some(({ op }) => op === "id")) : [node];
    return shown.flatMap((it) => it.op === "value" ? [] : fact(`${written(it)} is `, written(it)));
  }

  return (values) => {
    const distinct = new Map(facts(require.ast, false, values).map((fact) => [fact[0], fact]));
    if (distinct.size === 0) return [`${labelOf(require.ast)} is false`];
    return [...distinct.values()].flatMap((fact, index) => index === 0 ? fact : [", ", ...fact]);
  };
}

/** Whether an expression failed for want of something that only a baseline gives, like `case.baseline` or `slice.delta`. */
export function missesBaseline(error: unknown): boolean {
  const { code, node } = error as CelError;
  if (code !== "no_such_key" || node?.op !== ".") return false;
  const isScore = labelOf(node.args[0]).endsWith(".scores");
  return isScore || /(^|\.)(baseline|delta(_low|_high)?)(\.|$)/.test(labelOf(node));
}

/** Why an expression could not be evaluated. The library's words can quote values, which may be tool arguments. */
export function explainError(error: unknown, readsArguments: boolean): { message: string; help?: string } {
  if (error instanceof UnusableValue) return { message: error.message, help: error.help };
  const { code, summary = messageOf(error), node } = error as CelError;
  if (code === "no_such_key" && (node?.op === "." || node?.op === "[]")) {
    const guard = node.op === "." ? `has(${labelOf(node)})` : `${labelOf(node.args[1])} in ${labelOf(node.args[0])}`;
    const isFigure = node.op === "." && /^(Tally|Side)$/.test(typeOf(node.args[0]) ?? "");
    const recording = isFigure && RECORDING[node.args[1]];
    const isUngraded = isFigure && node.args[1] === "pass_rate";
    return {
      message: isUngraded ? `${labelOf(node.args[0])} has no graded sample` : `${labelOf(node)} is absent`,
      help: recording
        ? `${recording}; a guard of ${guard} only skips the check`
        : `test ${guard} first: in "require" to fail such items, or in "when" to leave them unchecked`,
    };
  }
  const namesOnlyTypes = /overload|operand|condition/.test(code ?? "");
  const reason = readsArguments && !namesOnlyTypes
    ? code?.replaceAll("_", " ") ?? "a tool argument has a value that the rule cannot use"
    : lowerFirst(summary).replace(/dyn<(\w+)>/g, "$1").replace("_re2", "");
  return { message: node?.input ? `${labelOf(node)}: ${reason}` : reason };
}
