import { basename, dirname, extname, isAbsolute } from "node:path";
import * as v from "valibot";
import { readEnvFile } from "../../base/host/files.ts";
import { milliseconds } from "../../base/lang/value_shapes.ts";
import type { Source } from "../../base/lang/yaml.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import type { Provider } from "../../base/model/provider.ts";
import { readPolicy } from "../gate_settings.ts";
import { sourceFiles } from "../part.ts";
import { Problems } from "../problems.ts";
import { settingsShape } from "../shape.ts";
import type { Loading, Suite } from "../types.ts";
import { checkColumns } from "../unread_columns.ts";
import { Assertions } from "./assertions.ts";
import { casesOf } from "./cases.ts";
import { Columns, listedColumns } from "./columns.ts";
import { ConfigNode } from "./config_node.ts";
import { runOptions } from "./run_options.ts";
import { VariableScripts } from "./script_variables.ts";
import { ConfigEnvironment } from "./secrets.ts";
import { SimulatedUsers } from "./simulated_user.ts";
import { type Column, readGrader } from "./targets.ts";
import { checkedDefaults, modelSettings, readTests } from "./tests.ts";
import { missingGrader } from "./unnamed_models.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

/** driftgate's own keys, which promptfoo ignores. */
const OWN_KEYS = ["project", "slices", "confirm", "ignore_args"];
export const READ_KEYS = [
  "prompts",
  "providers",
  "targets",
  "tests",
  "scenarios",
  "defaultTest",
  "env",
  "evaluateOptions",
  "commandLineOptions",
  "policy",
  "simulator",
  ...OWN_KEYS,
];

const CONFIG_RULES: KeyRules = {
  place: "the config",
  read: [...READ_KEYS, "basePath"],
  idle: ["outputPath", "sharing", "writeLatestResults", "derivedMetrics", "tracing"],
  refused: ["extensions", "nunjucksFilters"],
  misplaced: { keys: /^assert(ions?)?$/, help: 'did you mean "defaultTest.assert"?' },
};

/** Configs keep what `$ref` and YAML's aliases point to under keys like these. */
const HOLDS_DEFINITIONS = /templates?$|^definitions$|^x-|^[$_.]/i;

/** Turns a promptfoo config into a suite: each prompt × provider is a target, and each expanded test a case. */
export async function loadPromptfooSuite(
  source: Source,
  path: string,
  dotEnv: Record<string, string> = {},
  loading: Loading & { registry?: string } = {},
): Promise<Suite> {
  const { dry = false } = loading;
  const config = withBasePath(new ConfigNode(source, dirname(path)));
  const problems = new Problems();
  const unread: Diagnostic[] = [];
  problems.attempt(() => checkConfigKeys(config, unread));
  const option = runOptions(config, unread);
  const environment = new ConfigEnvironment(config.get("env"), dotEnv, loading);
  for (const file of option("envPath").items()) {
    Object.assign(environment.defined, await readEnvFile(file.pathOf(file.text()!)));
  }

  const defaults = problems.attempt(() => checkedDefaults(config.get("defaultTest").orFile(), unread)) ??
    config.get("");
  const timeout_ms = option("timeoutMs").value === 0 ? undefined : option("timeoutMs").as(milliseconds);
  const targetOptions = { timeout_ms, dry, settings: modelSettings([defaults.get("options")]) };
  const listed = await listedColumns(config, environment, { ...targetOptions, registry: loading.registry }, problems);
  const matrix = new Columns(listed, environment, targetOptions);
  const tests = await readTests(config, problems, environment).catch(problems.record) ?? [];
  const usualGrader = option("grader").value === undefined ? defaults.get("options").get("provider") : option("grader");
  const assertions = new Assertions(environment, defaults.get("options").get("provider"));
  const scripts = new VariableScripts(environment);
  const { cases, expansions, warnings, withShared, variables_unknown } = await casesOf(tests, defaults, {
    dir: config.dir,
    columns: matrix,
    assertions,
    users: new SimulatedUsers([config.get("simulator"), usualGrader], listed, assertions),
    scripts,
    problems,
    files: new Map(),
    dotEnv,
    dry,
  }).finally(() => scripts.close());
  const columns = matrix.all;
  if (cases.length === 0) config.get("tests").fail("it has no test, so nothing would be checked", "add one");

  const targets = columns.map(({ target }) => target).filter(({ label }) =>
    cases.some((each) => each.targets?.includes(label) ?? true)
  );
  if (targets.length === 0) config.get("tests").fail("the filters leave no test for any prompt and provider");
  const { repeats, concurrency } = settingsShape.entries;
  const own = config.picked((key) => OWN_KEYS.includes(key));
  const { project = basename(path, extname(path)), slices, confirm, ignore_args } = own.parse(settingsShape);
  const delays = [option("delay"), ...columns.map(({ provider }) => provider.entry.get("delay"))];
  const delay = Math.max(...delays.map((node) => node.as(v.number()) ?? 0));
  const isSerial = [defaults, ...tests.flat()].some((test) => test.get("options").get("runSerially").value === true);
  const grader = assertions.needsGrader && namedGrader(assertions.needsGrader, columns, usualGrader, environment);
  const suite: Suite = {
    project,
    dir: config.dir,
    slices,
    confirm,
    ignore_args,
    grader,
    custom_graders: environment.customGraders,
    targets,
    matrix: matrix.headings,
    cases,
    case_files: sourceFiles(tests.flat()),
    expansions,
    withShared,
    variables_unknown,
    policy: readPolicy(config, dirname(path)),
    repeats: v.parse(repeats, defaults.get("options").get("repeat").as(repeats) ?? option("repeat").as(repeats)),
    concurrency: isSerial ? 1 : v.parse(concurrency, option("maxConcurrency").as(concurrency)),
    requests_per_minute: delay > 0 ? 60_000 / delay : undefined,
    default_assertions: [],
    env: environment.defined,
    warnings: [...unread, ...environment.warnings, ...warnings],
  };
  const check = 'did you mean "__expected"? Its cells are assertions, like "icontains: refund"';
  checkColumns(suite, problems, { check, metadata: "__metadata:", templates: assertions.templates });
  suite.warnings.push(...problems.warnings);
  return suite;
}

/** Every path in the config starts at its `basePath`. */
function withBasePath(config: ConfigNode): ConfigNode {
  const basePath = config.get("basePath");
  const folder = basePath.text();
  if (folder === undefined) return config;
  // Each side of a check reads its own commit, which an absolute path would leave.
  if (isAbsolute(folder)) basePath.unsupported('an absolute "basePath"', "write it from the config's folder");
  return new ConfigNode(config.source, basePath.pathOf(folder));
}

function checkConfigKeys(config: ConfigNode, warnings: Diagnostic[]): void {
  // `redteam` makes tests under a command of its own. An eval runs those that are written.
  const hasTests = !config.get("tests").isEmpty;
  const rules = hasTests
    ? { ...CONFIG_RULES, idle: [...CONFIG_RULES.idle!, "redteam"] }
    : { ...CONFIG_RULES, refused: [...CONFIG_RULES.refused!, "redteam"] };
  checkKeys(config.picked((key) => !HOLDS_DEFINITIONS.test(key)), rules, warnings);
}

/** With none named, the baseline's model grades. */
function namedGrader(
  assertion: ConfigNode,
  columns: Column[],
  named: ConfigNode,
  environment: ConfigEnvironment,
): Provider | undefined {
  const testsModel = columns.some(({ target }) => target.kind === "prompt" && target.provider.type !== "mock");
  return readGrader(named, "text", environment) ?? (testsModel ? undefined : missingGrader(assertion, environment));
}
