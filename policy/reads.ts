import type { ASTNode } from "@marcbachmann/cel-js";
import { nodesOf } from "../base/lang/cel.ts";
import { typeOf } from "../base/lang/cel_nodes.ts";
import { detailsIn } from "../change/details.ts";
import type { Change, Detail } from "../change/types.ts";
import type { Scope } from "./scope.ts";
import type { RuleResult } from "./types.ts";

/** The details that each list of the document needs. */
export const LIST_DETAILS: Map<string, Detail[]> = new Map([
  ["arguments", ["arguments"]],
  ["samples", ["samples"]],
  ["baseline_calls", ["baseline"]],
  ["baseline_arguments", ["baseline", "arguments"]],
  ["baseline_samples", ["baseline", "samples"]],
]);

/** Likewise for the fields of a call or an argument. */
const FIELD_DETAILS: Map<string, Detail> = new Map([
  ["status", "statuses"],
  ["result", "results"],
  ["user_said", "user_words"],
  ["origins", "origins"],
]);

const DETAIL_WORDS: Record<Detail, string> = {
  statuses: "the statuses of calls",
  results: "the results of calls",
  user_words: "the user's words",
  arguments: "a list of arguments",
  origins: "the origins of arguments",
  samples: "a list of samples",
  baseline: "the baseline's calls",
};

/** The details that a checked expression may read, itself or through a variable. It errs towards more. */
export function detailsRead(ast: ASTNode, scope: Scope): Detail[] {
  const variables = scope.records.get("Variables")!;
  const nodes = nodesOf(ast);

  /** The checker gives no types inside `has()`. */
  function typeAt(node: ASTNode): string {
    const known = typeOf(node);
    if (known || node.op !== ".") return known ?? "dyn";
    return scope.records.get(typeAt(node.args[0]))?.get(node.args[1])?.type ?? "dyn";
  }

  /** Whether a node is inside arguments, a result or other JSON, where `status` is just a key. */
  function isData(node: ASTNode): boolean {
    if (node.op !== "." && node.op !== "[]") return false;
    const holder = typeAt(node.args[0]);
    return holder !== "Variables" && (scope.records.has(holder) || isData(node.args[0]));
  }

  // A value without a type can be a call only where there are calls about.
  const meetsCalls = nodes.some((node) => /\b(Call|Argument|Sample|Variables)\b/.test(typeAt(node)));

  function detailsOf(node: ASTNode): Detail[] {
    if (node.op === "id") return LIST_DETAILS.get(node.args) ?? [];
    if (node.op !== "." && node.op !== "[]") return [];
    const [holder, key] = node.args;
    const written = typeof key === "string" ? key : key.op === "value" ? String(key.args) : undefined;
    const type = typeAt(holder);
    if (type === "Variables") {
      return [...variables].flatMap(([name, { reads = [] }]) => (written ?? name) === name ? reads : []);
    }
    const mayBeCall = type === "Call" || type === "Argument" || (type === "dyn" && meetsCalls && !isData(holder));
    if (!mayBeCall) return [];
    return [...FIELD_DETAILS].filter(([name]) => (written ?? name) === name).map(([, detail]) => detail);
  }

  return [...new Set(nodes.flatMap(detailsOf))];
}

/** Why the document cannot serve what `reads` these details, if it cannot. */
export function lackingDetails(reads: readonly Detail[], change: Change): RuleResult["error"] {
  if (reads.length === 0) return undefined;
  const held = detailsIn(change);
  const lacking = reads.filter((detail) => !held.includes(detail));
  if (lacking.length === 0) return undefined;
  return {
    message: `the change document does not hold ${lacking.map((detail) => DETAIL_WORDS[detail]).join(", nor ")}`,
    help: 'a document holds these only for a policy that reads them: save it again with "driftgate diff --policy"',
  };
}
