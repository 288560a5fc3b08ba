import type { ASTNode } from "@marcbachmann/cel-js";
import { fromCel, loadRe2For } from "../base/lang/cel.ts";
import { positionAt } from "../base/lang/yaml_positions.ts";
import { type Diagnostic, InputError, placed } from "../base/model/errors.ts";
import type { Json } from "../base/model/json.ts";
import type { Change } from "../change/types.ts";
import { type Budget, budgetFor, MAX_STEPS } from "./budget.ts";
import { exceptionWarnings } from "./exceptions.ts";
import { explainError } from "./explain.ts";
import { checkExpression, type Expression } from "./expression.ts";
import { judge, questionsOf } from "./judge.ts";
import { parseLayer, readLayers } from "./layers.ts";
import { type Locate, type Merged, mergeLayers } from "./merge_layers.ts";
import { PACKS } from "./packs.ts";
import { type Param, resolveParams } from "./params.ts";
import { lackingDetails } from "./reads.ts";
import { checkRule, diagnosticsOf, isBuiltIn, neverApplies, type Rule } from "./rule.ts";
import { itemScope, policyScope, type Scope, valuesOf, type Variable } from "./scope.ts";
import { isDigest, loadDigester } from "./subject_digest.ts";
import { misspeltTools, type NamedTool, toolsNamedIn } from "./tool_names.ts";
import type { Policy, PolicyOptions } from "./types.ts";

const QUERY_ACTION = "Cannot evaluate the expression";

/**
 * Checks a policy's YAML text, and all that it extends, against the change document.
 * ```ts
 * import assert from "node:assert/strict";
 * import { exampleChange } from "@driftgate/driftgate";
 * const policy = await compilePolicy("rules: [{ id: enough-cases, require: summary.cases >= 20 }]");
 * assert.equal(policy.judge(exampleChange(), new Date()).verdict, "block");
 * ```
 * @throws {InputError} with every problem found, each at its file, line and column.
 */
export function compilePolicy(text: string, options: PolicyOptions & { file?: string } = {}): Promise<Policy> {
  const { file = "policy.yaml", read = readNothing } = options;
  return openPolicy(file, { ...options, read: (name) => name === file ? text : read(name) });
}

/**
 * Like {@linkcode compilePolicy}, for a built-in pack or a file that `options.read` can give.
 *
 * @throws {InputError} with every problem found, each at its file, line and column.
 */
export async function openPolicy(file: string, options: PolicyOptions = {}): Promise<Policy> {
  const layers = await readLayers(file, options.read ?? readNothing);
  for (const pack of options.packs ?? []) layers.push(parseLayer(PACKS.get(pack)!, pack));
  const problems: Diagnostic[] = [];
  const merged = mergeLayers(layers, problems);
  const texts = [
    ...Array.from(merged.variables.values(), ({ text }) => text),
    ...merged.rules.flatMap(({ spec }) => [spec.when, spec.require, spec.allow, spec.message].map((it) => it ?? "")),
  ];
  await loadRe2For(texts);
  const params = resolveParams(layers, options.params ?? {}, texts, problems);
  const budget: Budget = { left: 0 };
  const variables = checkVariables(merged, params, budget, problems);
  const scope = policyScope(params, variables, budget);
  const scopes = new Map<string, Scope>();
  const rules = merged.rules.map((rule) => {
    const { each } = rule.spec;
    const inner = each ? scopes.getOrInsertComputed(each, () => itemScope(scope, each)) : scope;
    return checkRule(rule, inner, scope, problems);
  }).filter(({ spec }) => spec.level !== "off");
  if (problems.length === 0 && rules.length === 0) {
    const help = 'add a rule, or add builtin:default to "extends"';
    problems.push({ file, message: "Cannot load policy: it has no active rule, so nothing would be checked", help });
  }
  if (problems.length > 0) throw new InputError(problems);

  const { exceptions } = merged;
  const name = [file, ...options.packs ?? []].join(" + ");
  const maxErrors = params.get("max_errors")!.value as number;
  const alpha = params.get("alpha")!.value as number;
  const namedTools = toolsNamedBy(rules, variables, merged, params);
  const digestOf = exceptions.some(isDigest) ? await loadDigester() : undefined;
  const whole = { name, rules, exceptions, digestOf, namedTools, maxErrors, alpha, budget, unworded: options.unworded };
  const valuesAt = (now: Date) => (change: Change) => valuesOf(change, now, params, variables);
  const checkQuery = async (text: string): Promise<Expression> => {
    await loadRe2For([text]);
    const checked = checkExpression(text, scope);
    if (!Array.isArray(checked)) return checked;
    throw new InputError(diagnosticsOf(checked, QUERY_ACTION, (at) => positionAt(text, at as number, "EXPR")));
  };
  const queried = options.query === undefined ? [] : (await checkQuery(options.query)).reads;
  const reads = new Set([...rules.flatMap((rule) => [...rule.reads, ...rule.shows]), ...queried]);
  return {
    files: [...new Set(layers.map(({ source }) => source.file))],
    params: Object.fromEntries(Array.from(params, ([name, { value }]) => [name, value])),
    alpha,
    reads: [...reads],
    variables: Object.fromEntries(Array.from(merged.variables, ([name, { text }]) => [name, text])),
    rules: merged.rules.map(({ spec: { id, level = "block", ...rest }, origins }) => ({ id, level, ...rest, origins })),
    exceptions,
    warnings(now) {
      budget.left = MAX_STEPS;
      const idle = rules.filter(neverApplies).map(({ spec, places }) =>
        placed(places.when!(), `rule "${spec.id}" can never apply, as its "when" is always false`)
      );
      return [...idle, ...exceptionWarnings(exceptions, now)];
    },
    refuseMisspeltTools(known) {
      const misspelt = misspeltTools(namedTools, new Set(known));
      if (misspelt.length > 0) throw new InputError(misspelt);
    },
    judge: (change, now) => judge(whole, change, valuesAt(now), now),
    ...rules.some(({ spec }) => spec.only) &&
      { questions: (change, now) => questionsOf(whole, change, valuesAt(now)) },
    async query(text, change, now) {
      const checked = await checkQuery(text);
      const lacking = lackingDetails(checked.reads, change);
      if (lacking) throw new InputError({ ...lacking, message: `${QUERY_ACTION}: ${lacking.message}` });
      budget.left = budgetFor(change);
      try {
        return fromCel(checked.run(valuesOf(change, now, params, variables))) as Json;
      } catch (error) {
        const { message, help } = explainError(error, false);
        throw new InputError({ message: `${QUERY_ACTION}: ${message}`, help });
      }
    },
  };
}

function toolsNamedBy(
  rules: Rule[],
  variables: Map<string, Variable>,
  merged: Merged,
  params: Map<string, Param>,
): NamedTool[] {
  const named = (holder: string, place: Locate, ast?: ASTNode): NamedTool[] =>
    Array.from(new Set(ast ? toolsNamedIn(ast, params) : []), (name) => ({ name, holder, place }));
  return [
    ...[...variables].flatMap(([name, { ast }]) =>
      named(`variable "${name}"`, merged.variables.get(name)!.locate, ast)
    ),
    ...rules.filter((rule) => !isBuiltIn(rule)).flatMap((rule) =>
      (["when", "require"] as const).flatMap((key) =>
        named(`rule "${rule.spec.id}"`, rule.places[key]!, rule[key]?.ast)
      )
    ),
  ];
}

function readNothing(file: string): never {
  throw new InputError({ file, message: "Cannot read policy: no way to read files was given", help: 'pass "read"' });
}

/** Each variable sees only those before it, which rules out cycles. */
function checkVariables(
  merged: Merged,
  params: Map<string, Param>,
  budget: Budget,
  problems: Diagnostic[],
): Map<string, Variable> {
  const variables = new Map<string, Variable>();
  for (const [name, { text, locate }] of merged.variables) {
    const checked = checkExpression(text, policyScope(params, new Map(variables), budget));
    if (Array.isArray(checked)) {
      problems.push(...diagnosticsOf(checked, `Cannot check variable "${name}"`, locate));
      // Rules that read it are still checked, without a second complaint about it.
      variables.set(name, { type: "dyn", run: () => undefined });
    } else {
      const { ast, type, readsArguments, readsTraces, reads, run } = checked;
      variables.set(name, { ast, type, private: readsArguments, readsTraces, reads, run });
    }
  }
  return variables;
}
