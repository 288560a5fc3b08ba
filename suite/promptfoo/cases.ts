import * as v from "valibot";
import type { Assertion } from "../../assertions/types.ts";
import { messageOf } from "../../base/model/errors.ts";
import { asText, type Json, type JsonObject } from "../../base/model/json.ts";
import type { OwnInput } from "../../base/model/run.ts";
import { localScrubber } from "../../base/secrets/variable_secrets.ts";
import { assignIds } from "../case_ids.ts";
import type { Problems } from "../problems.ts";
import { publicNamer } from "../public_names.ts";
import type { Case, Suite } from "../types.ts";
import type { Assertions } from "./assertions.ts";
import type { Columns } from "./columns.ts";
import type { ConfigNode } from "./config_node.ts";
import { type Built, joinConversations } from "./conversations.ts";
import { Test } from "./layers.ts";
import { refuseOverLimit } from "./limits.ts";
import { fillOptionalVariables } from "./optional_variables.ts";
import { scriptOfVariable, type VariableScripts, type Written } from "./script_variables.ts";
import { transformIn } from "./scripts.ts";
import type { SimulatedUsers } from "./simulated_user.ts";
import type { Layers } from "./tests.ts";
import { combinations, loaded, transformed, variablesIn, withReferences } from "./variables.ts";

const NUMBER = v.number();

interface Matrix {
  /** The config's folder. */
  dir: string;
  columns: Columns;
  assertions: Assertions;
  users: SimulatedUsers;
  scripts: VariableScripts;
  problems: Problems;
  /** The variable files that were read. */
  files: Map<string, string>;
  dotEnv: Record<string, string>;
  /** No code of the config's may run. */
  dry: boolean;
}

/** Expands tests into cases. */
export async function casesOf(
  layered: Layers[],
  defaults: ConfigNode,
  matrix: Matrix,
): Promise<Pick<Suite, "cases" | "expansions" | "warnings" | "withShared" | "variables_unknown">> {
  const { columns, problems } = matrix;
  const tests = layered.map((layers) => new Test(layers, defaults));
  const { record } = problems;
  let size = 0;
  for (const test of tests) {
    await test.readVariables(matrix.dry).catch(record);
    // Its script may read any column.
    if (problems.columns.size > 0 && test.option("transformVars").value) problems.columns.clear();
    size += test.variables?.reduce((product, { values }) => product * values.length, 1) ?? 0;
    refuseOverLimit(size, columns.listed.length, test.node);
  }

  const variables_unknown = matrix.assertions.environment.hasUnmadeTests || tests.some((test) => test.untransformed);
  matrix.assertions.fillsTemplates = !variables_unknown;

  const built: Built[] = [];
  for (const test of tests) {
    for (const chosen of test.variables ? combinations(test.variables) : []) {
      const testCase = await caseOf(test, chosen, matrix).catch(record);
      if (!testCase) break;
      built.push({ testCase, test, naming: test.naming(chosen, testCase) });
    }
  }
  problems.throwAny();

  const joined = await joinConversations(built, columns.all);
  const locate = (index: number) => joined[index].test.node.locate();
  const warnings = assignIds(joined.map(({ naming }) => naming), locate, localScrubber(matrix.dotEnv));
  const targets = columns.all.map(({ target }) => target);
  if (columns.all.length > columns.listed.length) {
    const listed = columns.listed.map(({ target }) => target.label);
    for (const { testCase } of built) testCase.targets ??= listed;
  }
  const placed = built.map(({ testCase, test }) => ({ testCase, node: test.node }));
  if (!variables_unknown) warnings.push(...await fillOptionalVariables(placed, targets));
  const nameOf = publicNamer(matrix.dir);
  const cases = joined.map(({ testCase, test, naming: { id, derived_id } }) => {
    const public_name = derived_id && nameOf(test.field("description").value, () => test.node.locate());
    return Object.assign(testCase, { id: id!, derived_id, public_name });
  });
  const expansions = joined.flatMap(({ test, testCase }, index) => {
    const lists = test === joined[index - 1]?.test ? [] : test.variables!.filter(({ values }) => values.length > 1);
    const variables = Object.fromEntries(lists.map(({ name, values }) => [name, values.length]));
    return lists.length > 0 ? [{ case_id: testCase.id, variables }] : [];
  });
  return { cases, expansions, warnings, variables_unknown, withShared: (own) => withShared(own, defaults, matrix) };
}

async function caseOf(test: Test, chosen: Json[], matrix: Matrix): Promise<Case> {
  const { assertions, columns, files, problems, scripts, users } = matrix;
  const read = (value: Json, node: ConfigNode): Json => loaded(value, node, files, assertions.environment);
  const given = test.variables!.map(({ name, node }, i): Written => [name, chosen[i], node]);
  const unmade = Object.fromEntries(given.map(([name, value, node]) => [name, read(value, node)]));
  const made = await scripts.fill(unmade, given, columns.of(test) ?? columns.listed);
  // A script may read any column.
  if (chosen.some(scriptOfVariable)) problems.columns.clear();
  const variables = withReferences(made, (name) => problems.columns.delete(name));
  const prefix = await renderAround(test.option("prefix"), variables, assertions);
  const suffix = await renderAround(test.option("suffix"), variables, assertions);
  const hasTransform = test.ownsOption("transformVars");
  const written = test.ownVariables(chosen).map((
    [name, value, node],
  ) => [name, scriptOfVariable(value) ? made[name] : read(value, node)]);
  const own: OwnInput = {
    variables: hasTransform ? variables : Object.fromEntries(written),
    prefix: test.ownsOption("prefix") ? prefix ?? "" : undefined,
    suffix: test.ownsOption("suffix") ? suffix ?? "" : undefined,
    transformed: hasTransform || undefined,
  };
  const compiled: Assertion[] = [];
  for (const node of test.assertions()) {
    const assertion = await assertions.compile(node, variables, test).catch(problems.record);
    if (assertion) compiled.push(assertion);
  }
  const { driftgate_id, ...metadata } = test.metadata();
  const conversation = await users.conversationOf(test.field("provider"), variables);
  if (conversation) problems.columns.delete("initialMessages");
  return {
    ...conversation && { conversation },
    id: asText(driftgate_id ?? ""),
    variables,
    metadata,
    assertions: compiled,
    threshold: test.field("threshold").as(NUMBER),
    transform: transformIn(test.option("transform")) ?? transformIn(test.option("postprocess")),
    prefix,
    suffix,
    own,
    output: test.field("providerOutput").deep(),
    targets: columns.of(test)?.map(({ target }) => target.label),
  };
}

/** Another suite's case under this config's `defaultTest`. */
async function withShared(
  own: OwnInput,
  defaults: ConfigNode,
  { assertions, columns, files, scripts }: Matrix,
): ReturnType<Suite["withShared"]> {
  const options = defaults.get("options");
  let given = new Map(await variablesIn(defaults.get("vars")));
  for (const [name, value] of Object.entries(own.variables)) given.set(name, { value, node: defaults });
  if (!own.transformed) given = await transformed(given, options.get("transformVars"));
  // The case's own were read in its own commit.
  const shared = Array.from(given, ([name, { value, node }]): Written => [name, value, node])
    .filter(([name, value]) => value !== own.variables[name]);
  const read = Object.fromEntries(Array.from(given, ([name, { value }]) => [name, value]));
  for (const [name, value, node] of shared) read[name] = loaded(value, node, files, assertions.environment);
  const variables = withReferences(await scripts.fill(read, shared, columns.listed), () => {});
  return {
    variables,
    prefix: own.prefix ?? await renderAround(options.get("prefix"), variables, assertions),
    suffix: own.suffix ?? await renderAround(options.get("suffix"), variables, assertions),
  };
}

function renderAround(node: ConfigNode, variables: JsonObject, assertions: Assertions): Promise<string> | undefined {
  if (!node.text()) return undefined;
  return assertions.render(node.text()!, variables).catch((error) => node.fail(messageOf(error)));
}
