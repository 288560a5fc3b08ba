import { extname } from "node:path";
import { displayPath } from "../../base/host/paths.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { isObject } from "../../base/model/json.ts";
import { jsonLines } from "../json_source.ts";
import type { Problems } from "../problems.ts";
import { openTable, splitSheet } from "../table_files.ts";
import { filesOf } from "./files.ts";
import { refuseOverLimit } from "./limits.ts";
import { ConfigNode } from "./config_node.ts";
import { generatedTests, scriptOfTests } from "./script_tests.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

/** What one test is made of, apart from `defaultTest`: itself, after a scenario's `config` entry if it has one. */
export type Layers = ConfigNode[];

export const TEST_KEYS = [
  "description",
  "vars",
  "assert",
  "options",
  "metadata",
  "threshold",
  "provider",
  "providers",
  "prompts",
  "providerOutput",
];
export const TEST_OPTIONS = [
  ...["prefix", "suffix", "transform", "postprocess", "transformVars", "provider", "rubricPrompt", "factuality"],
  ...["disableVarExpansion", "disableDefaultAsserts", "disableConversationVar"],
];

const CHECK = /^_*(assert|expect|check|must|should)/i;
const TEST_RULES: KeyRules = {
  place: "a test",
  read: TEST_KEYS,
  refused: ["assertScoringFunction"],
  misplaced: {
    keys: new RegExp(`${CHECK.source}|^(type|value|tests|variables|inputs?|transform)$`, "i"),
    help: 'put variables under "vars", checks under "assert" and a transform under "options"',
  },
};
const OPTION_RULES: KeyRules = {
  place: `a test's "options"`,
  read: [...TEST_OPTIONS, "runSerially"],
  refused: ["storeOutputAs", "repeat"],
  misplaced: { keys: new RegExp(`${CHECK.source}|^(vars|threshold)$`, "i"), help: 'move it out of "options"' },
};
const SCENARIO_RULES: KeyRules = {
  place: "a scenario",
  read: ["config", "tests"],
  misplaced: { keys: /./, help: 'put it in an entry of "config" or "tests"' },
};
const DEFAULT_OPTION_RULES = { ...OPTION_RULES, read: [...OPTION_RULES.read, "repeat"] };

/** Of each of these `options`, the keys that promptfoo passes on to the model, like `temperature`. */
export function modelSettings(options: ConfigNode[]): ConfigNode[] {
  const isSetting = (key: string): boolean => !DEFAULT_OPTION_RULES.read.includes(key) && !NOT_SENT.test(key);
  return options.map((layer) => layer.picked(isSetting)).filter((layer) => layer.keys().length > 0);
}

/** Often written under `options`, where they mean nothing. */
const NOT_SENT = /^(timeout(Ms)?|cache|maxConcurrency|delay|retries|description)$/;

export function checkedDefaults(test: ConfigNode, warnings: Diagnostic[]): ConfigNode {
  return checkedTest(test, DEFAULT_OPTION_RULES, warnings);
}

function checkedTest(test: ConfigNode, optionRules: KeyRules, warnings: Diagnostic[]): ConfigNode {
  if (test.value !== undefined && !isObject(test.value)) test.fail("a test must be a mapping, or the path of a file");
  if (isObject(test.value) && "path" in test.value) {
    test.unsupported(`the test generator "${test.value.path}"`, "save its tests in a file");
  }
  checkKeys(test, TEST_RULES, warnings);
  // Whether a model setting has an effect is for the provider to say.
  checkKeys(test.get("options"), optionRules, []);
  checkKeys(test.get("options").picked((key) => NOT_SENT.test(key)), optionRules, warnings);
  return test;
}

/** A row of data, such as `{question, answer}`, is no test: promptfoo would not take its keys for variables. */
function refuseBareRow(test: ConfigNode): void {
  const keys = test.keys().filter((key) => key !== "description");
  if (keys.length === 0 || keys.some((key) => TEST_RULES.read.includes(key))) return;
  test.fail(`the test has "${keys[0]}", but neither "vars" nor "assert"`, 'put its variables under "vars"');
}

/** The tests of `tests`, and then those of each scenario. */
export async function readTests(
  config: ConfigNode,
  problems: Problems,
  environment: ConfigEnvironment,
): Promise<Layers[]> {
  const all = (await testsIn(config.get("tests"), problems, environment)).map((test) => [test]);
  for (
    const scenario of await itemsIn(
      config.get("scenarios").items(),
      "scenarios",
      (path, item) => item.open(path).items(),
    )
  ) {
    checkKeys(scenario, SCENARIO_RULES, problems.warnings);
    const settings = await testsIn(scenario.get("config"), problems, environment);
    const tests = await testsIn(scenario.get("tests"), problems, environment);
    if (settings.length === 0) scenario.fail('a scenario needs a "config" with at least one entry');
    refuseOverLimit(all.length + settings.length * tests.length, 1, scenario);
    for (const setting of settings) {
      if (tests.length === 0) all.push([scenario.get(""), setting]);
      for (const test of tests) all.push([setting, test]);
    }
  }
  // Without tests, promptfoo runs each prompt once.
  return all.length === 0 && config.get("tests").value === undefined ? [[config.get("tests")]] : all;
}

/** The items of a list, with each path or glob among them replaced by what `read` finds in its files. */
async function itemsIn(
  items: ConfigNode[],
  role: string,
  read: (path: string, item: ConfigNode) => ConfigNode[] | Promise<ConfigNode[]>,
): Promise<ConfigNode[]> {
  const found: ConfigNode[][] = [];
  for (const item of items) {
    if (typeof item.value !== "string") found.push([item]);
    else {for (const path of await filesOf(splitSheet(item.value).pattern, item, role)) {
        found.push(await read(path, item));
      }}
  }
  return found.flat();
}

async function testsIn(list: ConfigNode, problems: Problems, environment: ConfigEnvironment): Promise<ConfigNode[]> {
  const read = (path: string, item: ConfigNode) => testsInFile(path, item, problems);
  const tests: ConfigNode[][] = [];
  for (const item of list.items()) {
    tests.push(await (scriptOfTests(item) ? generatedTests(item, environment) : itemsIn([item], "tests", read)));
  }
  return tests.flat().filter((test) =>
    problems.attempt(() => {
      refuseBareRow(checkedTest(test, OPTION_RULES, problems.warnings));
      return true;
    })
  );
}

async function testsInFile(path: string, item: ConfigNode, problems: Problems): Promise<ConfigNode[]> {
  const kind = extname(path).toLowerCase();
  if ([".csv", ".tsv", ".xlsx"].includes(kind)) {
    const table = await openTable(path, splitSheet(item.text()!).sheet, problems.warnings);
    return (await import("./csv_tests.ts")).csvTests(table, path, item.dir, problems);
  }
  const tests = kind === ".jsonl"
    ? (await jsonLines(path, problems)).map((source) => new ConfigNode(source, item.dir))
    : item.open(path).items();
  return tests.length > 0 || problems.any ? tests : item.fail(`"${displayPath(path)}" holds no tests`);
}
