import * as v from "valibot";
import type { Assertion } from "../../assertions/types.ts";
import { messageOf } from "../../base/model/errors.ts";
import { asText, type Json } from "../../base/model/json.ts";
import { assignIds, type UnnamedCase } from "../case_ids.ts";
import type { Problems } from "../problems.ts";
import type { Case, Suite } from "../types.ts";
import type { Assertions } from "./assertions.ts";
import { Test } from "./layers.ts";
import { refuseOverLimit } from "./limits.ts";
import { transformIn } from "./scripts.ts";
import { allowed, type Column } from "./targets.ts";
import type { Layers } from "./tests.ts";
import { combinations, loaded, withReferences } from "./variables.ts";
import type { ConfigNode } from "./config_node.ts";

const NUMBER = v.number();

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
  defaults: ConfigNode,
  matrix: Matrix,
): Promise<Pick<Suite, "cases" | "expansions" | "warnings">> {
  const { columns, problems } = matrix;
  const tests = layered.map((layers) => new Test(layers, defaults));
  // A mistake in `defaultTest` comes up in every test.
  const reported = new Set<string>();
  const record = (error: Error): undefined => {
    if (!reported.has(error.message)) problems.record(error);
    reported.add(error.message);
  };
  let size = 0;
  for (const test of tests) {
    await test.readVariables().catch(record);
    // Its script may read any column.
    if (problems.columns.size > 0 && test.option("transformVars").value) problems.columns.clear();
    size += test.variables?.reduce((product, { values }) => product * values.length, 1) ?? 0;
    refuseOverLimit(size, columns.length, test.node);
  }

  const built: { testCase: Case; naming: UnnamedCase; test: Test }[] = [];
  for (const test of tests) {
    for (const chosen of test.variables ? combinations(test.variables) : []) {
      const testCase = await caseOf(test, chosen, matrix).catch(record);
      if (!testCase) break;
      built.push({ testCase, test, naming: test.naming(chosen, testCase) });
    }
  }
  problems.throwAny();

  const warnings = assignIds(built.map(({ naming }) => naming), (index) => built[index].test.node.locate());
  const cases = built.map(({ testCase, naming }) =>
    Object.assign(testCase, { id: naming.id!, derived_id: naming.derived_id })
  );
  const expansions = built.flatMap(({ test, testCase }, index) => {
    const lists = test === built[index - 1]?.test ? [] : test.variables!.filter(({ values }) => values.length > 1);
    const variables = Object.fromEntries(lists.map(({ name, values }) => [name, values.length]));
    return lists.length > 0 ? [{ case_id: testCase.id, variables }] : [];
  });
  return { cases, expansions, warnings };
}

async function caseOf(test: Test, chosen: Json[], { assertions, columns, files, problems }: Matrix): Promise<Case> {
  const variables = withReferences(
    Object.fromEntries(test.variables!.map(({ name, node }, i) => [name, loaded(chosen[i], node, files)])),
    (name) => problems.columns.delete(name),
  );
  const around = (key: string): Promise<string> | undefined => {
    const node = test.option(key);
    return node.text()
      ? assertions.render(node.text()!, variables).catch((error) => node.fail(messageOf(error)))
      : undefined;
  };
  const compiled: Assertion[] = [];
  for (const node of test.assertions()) compiled.push(await assertions.compile(node, variables, test));
  const { driftgate_id, ...metadata } = test.metadata();
  return {
    id: asText(driftgate_id ?? ""),
    variables,
    metadata,
    assertions: compiled,
    threshold: test.field("threshold").as(NUMBER),
    transform: transformIn(test.option("transform")) ?? transformIn(test.option("postprocess")),
    prefix: await around("prefix"),
    suffix: await around("suffix"),
    output: test.field("providerOutput").deep(),
    targets: targetsOf(test.field("prompts"), test.field("providers"), columns),
  };
}

function targetsOf(prompts: ConfigNode, providers: ConfigNode, columns: Column[]): string[] | undefined {
  if (prompts.value === undefined && providers.value === undefined) return undefined;
  const somePrompts = allowed(prompts, columns.map(({ prompt }) => prompt));
  const someProviders = allowed(providers, columns.map(({ provider }) => provider));
  return columns.filter(({ prompt, provider }) => somePrompts.includes(prompt) && someProviders.includes(provider))
    .map(({ target }) => target.label);
}
