import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, nodesOf } from "../base/lang/cel.ts";
import { typeOf } from "../base/lang/cel_nodes.ts";
import type { Diagnostic } from "../base/model/errors.ts";
import type { Json } from "../base/model/json.ts";
import { intendedTool } from "../base/model/nearest.ts";
import type { Change } from "../change/types.ts";
import type { Doubt } from "./types.ts";

/** The fields that hold a tool's name, or a list of names, besides the `tool` of any record. */
const NAME_FIELDS = new Set(["Tool.name", "Call.earlier", "Side.tools", "Run.declared_tools"]);

/** A tool that a policy names, and where. */
export interface NamedTool {
  name: string;
  /** Like `rule "verify-first"`. */
  holder: string;
  place(): Omit<Diagnostic, "message">;
}

/** The texts that an expression compares with a tool's name, whether written out or given by a parameter. */
export function toolsNamedIn(ast: ASTNode, params: Map<string, { value: Json }>): string[] {
  const nodes = nodesOf(ast);

  function holdsNames(node: ASTNode): boolean {
    if (node.op === ".") return node.args[1] === "tool" || NAME_FIELDS.has(`${typeOf(node.args[0])}.${node.args[1]}`);
    // The item of a loop, as in call.earlier.exists(t, t == "verify").
    return node.op === "id" &&
      nodes.some((loop) =>
        loop.op === "rcall" && loop.args[2][0]?.args === node.args && loop.args[1].op === "." &&
        holdsNames(loop.args[1])
      );
  }

  function namesMeant(field: ASTNode, written: ASTNode): string[] {
    if (holdsNames(field)) return textsOf(written);
    const readsOrigins = nodes.some((node) => node.op === "." && node.args[1] === "origins");
    return readsOrigins ? textsOf(written).flatMap((text) => /^tool:(.+)/.exec(text)?.[1] ?? []) : [];
  }

  function textsOf(node: ASTNode): string[] {
    if (node.op === "list") return node.args.flatMap(textsOf);
    const isParam = node.op === "." && typeOf(node.args[0]) === "Params";
    const value = isParam ? params.get(node.args[1])?.value : node.op === "value" && node.args;
    return [value].flat().filter((text) => typeof text === "string");
  }

  return nodes.filter(({ op }) => op === "==" || op === "!=" || op === "in").flatMap((comparison) => {
    const [left, right] = childrenOf(comparison);
    return [...namesMeant(left, right), ...namesMeant(right, left)];
  });
}

/** A rule about a misspelt tool selects nothing, or forbids nothing. */
export function misspeltTools(named: NamedTool[], known: Set<string>): Diagnostic[] {
  return named.flatMap(({ name, holder, place }) => {
    const meant = intendedTool(name, known);
    // A list that has both names knows that they differ.
    if (meant === undefined || named.some((other) => other.holder === holder && other.name === meant)) return [];
    const message = `Cannot check ${holder}: it names the tool "${name}", which nothing declares or calls`;
    return { ...place(), message, help: `did you mean "${meant}"? If it is another tool, declare it under "tools"` };
  });
}

/** The same, by the tools that the runs have shown. */
export function misspeltToolDoubts(named: NamedTool[], { baseline, candidate, tools }: Change): Doubt[] {
  const declared = [baseline, candidate].flatMap(({ declared_tools = [] }) => declared_tools);
  const problems = misspeltTools(named, new Set([...declared, ...tools.map(({ name }) => name)]));
  return problems.map(({ message, help }) => ({ kind: "misspelt_tool", message: `${message}; ${help}.` }));
}
