import { extname } from "node:path";
import { displayPath } from "../../base/host/paths.ts";
import { isObject } from "../../base/model/json.ts";
import { jsonLines } from "../json_source.ts";
import type { Problems } from "../problems.ts";
import { filesOf } from "./files.ts";
import { refuseOverLimit } from "./limits.ts";
import { ConfigNode } from "./config_node.ts";

/** What one test is made of, apart from `defaultTest`: itself, after a scenario's `config` entry if it has one. */
export type Layers = ConfigNode[];

export const TEST_KEYS = [
  "description",
  "vars",
  "assert",
  "options",
  "metadata",
  "threshold",
  "providers",
  "prompts",
  "providerOutput",
];
export const TEST_OPTIONS = [
  ...["prefix", "suffix", "transform", "postprocess", "transformVars", "provider", "rubricPrompt"],
  ...["disableVarExpansion", "disableDefaultAsserts", "disableConversationVar"],
];

export function checkedTest(test: ConfigNode): ConfigNode {
  if (test.value !== undefined && !isObject(test.value)) test.fail("a test must be a mapping, or the path of a file");
  if (isObject(test.value) && "path" in test.value) {
    test.unsupported(`the test generator "${test.value.path}"`, "save its tests in a file");
  }
  test.only(TEST_KEYS, "a test").get("options").only(TEST_OPTIONS, `a test's "options"`);
  return test;
}

/** The tests of `tests`, and then those of each scenario. */
export async function readTests(config: ConfigNode, problems: Problems): Promise<Layers[]> {
  const all = (await testsIn(config.get("tests"), problems)).map((test) => [test]);
  for (const scenario of await itemsIn(config.get("scenarios"), "scenarios", (path, item) => item.open(path).items())) {
    scenario.only(["description", "config", "tests"], "a scenario");
    const settings = await testsIn(scenario.get("config"), problems);
    const tests = await testsIn(scenario.get("tests"), problems);
    if (settings.length === 0) scenario.fail('a scenario needs a "config" with at least one entry');
    refuseOverLimit(all.length + settings.length * tests.length, 1, scenario);
    for (const setting of settings) {
      if (tests.length === 0) all.push([setting]);
      for (const test of tests) all.push([setting, test]);
    }
  }
  // Without tests, promptfoo runs each prompt once.
  return all.length === 0 && config.get("tests").value === undefined ? [[config.get("tests")]] : all;
}

/** The items of a list, with each path or glob among them replaced by what `read` finds in its files. */
async function itemsIn(
  list: ConfigNode,
  role: string,
  read: (path: string, item: ConfigNode) => ConfigNode[] | Promise<ConfigNode[]>,
): Promise<ConfigNode[]> {
  const found: ConfigNode[][] = [];
  for (const item of list.items()) {
    if (typeof item.value !== "string") found.push([item]);
    else for (const path of await filesOf(item.value, item, role)) found.push(await read(path, item));
  }
  return found.flat();
}

async function testsIn(list: ConfigNode, problems: Problems): Promise<ConfigNode[]> {
  return (await itemsIn(list, "tests", (path, item) => testsInFile(path, item, problems))).map(checkedTest);
}

async function testsInFile(path: string, item: ConfigNode, problems: Problems): Promise<ConfigNode[]> {
  const kind = extname(path).toLowerCase();
  if (kind === ".csv" || kind === ".tsv") return (await import("./csv_tests.ts")).csvTests(path, item.dir, problems);
  const tests = kind === ".jsonl"
    ? (await jsonLines(path, problems)).map((source) => new ConfigNode(source, item.dir))
    : item.open(path).items();
  return tests.length > 0 || problems.any ? tests : item.fail(`"${displayPath(path)}" holds no tests`);
}
