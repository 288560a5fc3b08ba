import * as v from "valibot";
import { messageOf } from "../../base/errors.ts";
import { isObject, type Json, type JsonObject } from "../../base/json.ts";
import { anyMapping } from "../../base/value_shapes.ts";
import { assignIds, type UnnamedCase } from "../case_ids.ts";
import type { Problems } from "../problems.ts";
import type { Case, Suite } from "../types.ts";
import type { Assertions } from "./assertions.ts";
import { refuseOverLimit } from "./limits.ts";
import { scriptIn, transformIn } from "./scripts.ts";
import { allowed, type Column } from "./targets.ts";
import type { Layers } from "./tests.ts";
import { combinations, loaded, type Variable, variablesIn, withReferences } from "./variables.ts";
import type { Written } from "./written.ts";

const [FLAG, NUMBER] = [v.boolean(), v.number()];

/** A test over `defaultTest`: the last layer that gives a field wins. */
class Test {
  readonly all: Written[];
  readonly #options: Written[];

  constructor(readonly own: Layers, defaults: Written) {
    this.all = [defaults, ...own];
    this.#options = this.all.map((layer) => layer.get("options"));
  }

  field = (key: string): Written => lastGiven(this.all, key);
  option = (key: string): Written => lastGiven(this.#options, key);
}

function lastGiven(layers: Written[], key: string): Written {
  return (layers.findLast(({ value }) => isObject(value) && (value[key] ?? undefined) !== undefined) ?? layers[0]).get(
    key,
  );
}

interface Matrix {
  columns: Column[];
  assertions: Assertions;
  problems: Problems;
  /** The variable files that were read. */
  files: Map<string, string>;
}

/** Expands tests into cases. */
export async function casesOf(
  layered: Layers[],
  defaults: Written,
  matrix: Matrix,
): Promise<Pick<Suite, "cases" | "expansions" | "warnings">> {
  const { columns, problems } = matrix;
  const tests: { test: Test; variables: Variable[]; own: Set<string> }[] = [];
  let size = 0;
  for (const layers of layered) {
    const test = new Test(layers, defaults);
    const found = await variablesOf(test).catch(problems.record);
    if (!found) continue;
    size += found.variables.reduce((product, { values }) => product * values.length, 1);
    refuseOverLimit(size, columns.length, layers.at(-1)!);
    tests.push({ test, ...found });
  }

  const built: { testCase: Case; naming: UnnamedCase; test: Test }[] = [];
  const multiplied: [index: number, lists: Variable[]][] = [];
  for (const { test, variables, own } of tests) {
    const lists = variables.filter(({ values }) => values.length > 1);
    if (lists.length > 0) multiplied.push([built.length, lists]);
    for (const chosen of combinations(variables)) {
      const values = () => chosen.map(([name, value], i) => [name, loaded(value, variables[i].written, matrix.files)]);
      const given = problems.attempt(values);
      const testCase = given && await caseOf(test, Object.fromEntries(given), matrix).catch(problems.record);
      if (!testCase) break;
      // An id rests on the test's own variables as written, so editing a default or a variable's file keeps it.
      const named = chosen.filter(([name], i) => own.has(name) || variables[i].values.length > 1);
      const description = test.field("description").value;
      const { metadata, assertions, targets, prefix, suffix, output, transform, threshold } = testCase;
      const rest = { checks: assertions.map(({ id }) => id).sort(), prefix, suffix, output, transform, threshold };
      const naming = {
        input: named.length === 0 ? description : undefined,
        variables: Object.fromEntries(named),
        ...rest,
      };
      built.push({ testCase, test, naming: { ...naming, metadata: { description, metadata, targets } as JsonObject } });
    }
  }
  problems.throwAny();
  const warnings = assignIds(built.map(({ naming }) => naming), (index) => built[index].test.own.at(-1)!.locate());
  const cases = built.map(({ testCase, naming }) => Object.assign(testCase, { id: naming.id!, derived_id: true }));
  const expansions = multiplied.map(([index, lists]) => ({
    case_id: cases[index].id,
    variables: Object.fromEntries(lists.map(({ name, values }) => [name, values.length])),
  }));
  return { cases, expansions, warnings };
}

async function variablesOf(test: Test): Promise<{ variables: Variable[]; own: Set<string> }> {
  const expand = !test.option("disableVarExpansion").as(FLAG) &&
    !/^(1|true)$/i.test(Deno.env.get("PROMPTFOO_DISABLE_VAR_EXPANSION") ?? "");
  const byName = new Map<string, Variable>();
  const own = new Set<string>();
  for (const layer of test.all) {
    for (const variable of await variablesIn(layer.get("vars"), expand)) {
      byName.set(variable.name, variable);
      if (layer !== test.all[0]) own.add(variable.name);
    }
  }
  return { variables: [...byName.values()], own };
}

async function caseOf(test: Test, given: JsonObject, { assertions, columns }: Matrix): Promise<Case> {
  const { field, option } = test;
  const variables = withReferences(await transformed(given, option("transformVars")));
  const around = async (key: string): Promise<string | undefined> => {
    const text = option(key).text();
    return text && await assertions.render(text, variables).catch((error) => option(key).fail(messageOf(error)));
  };
  const checked = option("disableDefaultAsserts").as(FLAG) ? test.own : test.all;
  const written = checked.flatMap((layer) => layer.get("assert").items());
  return {
    id: "",
    variables,
    metadata: test.all.reduce((merged, layer) => ({ ...merged, ...layer.get("metadata").as(anyMapping) }), {}),
    assertions: await Promise.all(written.map((each) => assertions.compile(each, { variables, option }))),
    threshold: field("threshold").as(NUMBER),
    transform: transformIn(option(option("transform").value === undefined ? "postprocess" : "transform")),
    prefix: await around("prefix"),
    suffix: await around("suffix"),
    output: field("providerOutput").deep(),
    targets: targetsOf(field("prompts"), field("providers"), columns),
  };
}

async function transformed(variables: JsonObject, code: Written): Promise<JsonObject> {
  const script = scriptIn(code, ["vars", "context"]);
  if (!script) return variables;
  let result: Json | undefined;
  try {
    result = JSON.parse(JSON.stringify(await script(structuredClone(variables), {}) ?? null));
  } catch (error) {
    code.fail(`"transformVars" failed: ${messageOf(error)}`);
  }
  return isObject(result) ? { ...variables, ...result } : code.fail('"transformVars" must give an object');
}

function targetsOf(prompts: Written, providers: Written, columns: Column[]): string[] | undefined {
  if (prompts.value === undefined && providers.value === undefined) return undefined;
  const somePrompts = allowed(prompts, columns.map(({ prompt }) => prompt));
  const someProviders = allowed(providers, columns.map(({ provider }) => provider));
  return columns.filter(({ prompt, provider }) => somePrompts.includes(prompt) && someProviders.includes(provider))
    .map(({ target }) => target.label);
}
