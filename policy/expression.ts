import type { ASTNode, ParseResult } from "@marcbachmann/cel-js";
import { nodesOf, parseCel } from "../base/lang/cel.ts";
import { makeConversionsStrict } from "../base/lang/cel_conversions.ts";
import { readFieldDirectly, readNameDirectly, typeOf } from "../base/lang/cel_nodes.ts";
import type { Detail } from "../change/types.ts";
import { meter } from "./budget.ts";
import { type Problem, syntaxProblem, typeProblems } from "./diagnose.ts";
import { lint } from "./lint.ts";
import { refuseIntegersAsText } from "./long_integers.ts";
import { detailsRead } from "./reads.ts";
import type { Scope, Values } from "./scope.ts";
import { refuseScrubbedValues } from "./scrubbed_values.ts";
import { TRACE_LISTS } from "./shape.ts";
import type { Wanted } from "./wanted_types.ts";

/** A checked expression. */
export interface Expression {
  ast: ASTNode;
  type: string;
  /** It may read a tool argument, a result or the user's words. */
  readsArguments: boolean;
  /** It reads a list that is made from traces, itself or through a variable. */
  readsTraces: boolean;
  reads: Detail[];
  run(values: Values): unknown;
}

/** Checks `text` in `scope`, and gives the expression or else all that is wrong with it. */
export function checkExpression(text: string, scope: Scope, wanted?: Wanted): Expression | Problem[] {
  let run: ParseResult;
  try {
    run = parseCel(scope.environment, text);
  } catch (error) {
    return [syntaxProblem(error, text)];
  }
  const { ast } = run;
  const problems = [...typeProblems(run, scope), ...lint(ast, scope)].sort((a, b) => a.start - b.start);
  if (problems.length > 0) return problems;
  // An empty literal leaves the type of its items open.
  const type = typeOf(ast)!.replace(/\b[A-Z]\b/g, "dyn");
  if (wanted && type !== wanted.type && type !== "dyn") {
    const help = ast.op === "value" && type === "string" ? "remove the inner quotes" : undefined;
    return [{ start: 0, end: text.length, reason: `it must give ${wanted.words}, but its type is ${type}`, help }];
  }
  readRecordsDirectly(ast, scope);
  meter(ast, scope.budget);
  makeConversionsStrict(ast);
  refuseScrubbedValues(ast);
  refuseIntegersAsText(ast);
  const reads = detailsRead(ast, scope);
  return {
    ast,
    type,
    readsArguments: readsArguments(ast, type, scope),
    readsTraces: readsTraces(ast, scope),
    reads,
    run,
  };
}

/** For an expression that is known to be sound and to read no detail, and that may never be needed. */
export function checkedOnUse(check: () => Expression | Problem[]): Expression {
  let result: Expression | Problem[] | undefined;
  const checked = (): Expression => {
    result ??= check();
    if (Array.isArray(result)) throw new Error(result[0].reason);
    return result;
  };
  return {
    get ast() {
      return checked().ast;
    },
    get type() {
      return checked().type;
    },
    get readsArguments() {
      return checked().readsArguments;
    },
    get readsTraces() {
      return checked().readsTraces;
    },
    reads: [],
    run: (values) => checked().run(values),
  };
}

/** Whether it has this result, and does not fail. `false && x` is false even where `x` cannot be evaluated. */
export function gives(expression: Expression | undefined, result: boolean, values: Values): boolean {
  try {
    return expression?.run(values) === result;
  } catch {
    return false;
  }
}

function readRecordsDirectly(ast: ASTNode, { records }: Scope): void {
  for (const node of nodesOf(ast)) {
    if (node.op === "id" && records.has(typeOf(node)!)) readNameDirectly(node);
    if (node.op !== ".") continue;
    const [holder, name] = node.args;
    const field = records.get(typeOf(holder)!)?.get(name);
    if (field) readFieldDirectly(node, field.read ?? ((record) => record[name]));
  }
}

function readsTraces(ast: ASTNode, scope: Scope): boolean {
  const variables = scope.records.get("Variables")!;
  return nodesOf(ast).some((node) => {
    if (node.op === "id") return TRACE_LISTS.has(node.args);
    if (node.op !== "." && node.op !== "[]" || typeOf(node.args[0]) !== "Variables") return false;
    return variables.get(node.op === "." ? node.args[1] : String(node.args[1].args))?.readsTraces;
  });
}

const PRIVATE_FIELDS = new Set(["args", "result", "user_said", "value"]);

/** Errs towards yes. A value without a type may be a whole call, and an index may spell "args". */
function readsArguments(ast: ASTNode, type: string, scope: Scope): boolean {
  const nodes = nodesOf(ast);
  const variables = scope.records.get("Variables")!;
  const holds = (node: ASTNode, name: string): boolean => new RegExp(`\\b${name}\\b`).test(typeOf(node) ?? "");
  const named = nodes.flatMap((node) => node.op === "." && holds(node.args[0], "Variables") ? [node.args[1]] : []);
  if (named.some((name) => variables.get(name)?.private)) return true;
  // `variables` used in any other way, as in variables["x"], may give any of them.
  if (nodes.filter((node) => holds(node, "Variables")).length > named.length) return true;
  return nodes.some((node) => holds(node, "(Call|Argument|Sample)")) &&
    (type.includes("dyn") ||
      nodes.some((node) => node.op === "[]" || (node.op === "." && PRIVATE_FIELDS.has(node.args[1]))));
}
