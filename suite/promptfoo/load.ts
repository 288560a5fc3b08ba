import { basename, dirname, extname } from "node:path";
import * as v from "valibot";
import { milliseconds } from "../../base/lang/value_shapes.ts";
import type { Source } from "../../base/lang/yaml.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { nearest } from "../../base/model/nearest.ts";
import type { Provider } from "../../base/model/provider.ts";
import { readPolicy } from "../gate_settings.ts";
import { sourceFiles } from "../part.ts";
import { Problems } from "../problems.ts";
import { settingsShape } from "../shape.ts";
import type { Case, Suite } from "../types.ts";
import { checkColumns } from "../unread_columns.ts";
import { Assertions } from "./assertions.ts";
import { casesOf } from "./cases.ts";
import { ConfigNode, lastGiven } from "./config_node.ts";
import { refuseOverLimit } from "./limits.ts";
import { defaultOpenAi } from "./models.ts";
import { promptEntries, readPrompts } from "./prompts.ts";
import { ConfigEnvironment } from "./secrets.ts";
import {
  allowed,
  type Column,
  readGrader,
  readProviders,
  targetOf,
  type TargetOptions,
  withTypeableNames,
} from "./targets.ts";
import { checkedTest, readTests } from "./tests.ts";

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
  ...OWN_KEYS,
];
const REFUSED_KEYS = ["extensions", "nunjucksFilters", "redteam", "basePath"];

/** These only shape how promptfoo shows, stores and shares results. */
const IDLE_KEYS = [
  "description",
  "tags",
  "metadata",
  "outputPath",
  "sharing",
  "writeLatestResults",
  "derivedMetrics",
  "tracing",
];
const IDLE_OPTIONS = [
  "cache",
  "showProgressBar",
  "silent",
  "share",
  "table",
  "verbose",
  "progressBar",
  "write",
  "output",
  "watch",
];
const RUN_OPTIONS = ["repeat", "maxConcurrency", "delay", "timeoutMs", "grader", ...IDLE_OPTIONS];

/** Turns a promptfoo config into a suite: each prompt × provider is a target, and each expanded test a case. */
export async function loadPromptfooSuite(
  source: Source,
  path: string,
  dotEnv: Record<string, string> = {},
  dry: boolean = false,
): Promise<Suite> {
  const config = new ConfigNode(source, dirname(path));
  const problems = new Problems();
  const unread = config.keys().flatMap((key) => problems.attempt(() => checkKey(config, key)) ?? []);
  const environment = new ConfigEnvironment(config.get("env"), dotEnv);
  const options = ["evaluateOptions", "commandLineOptions"].map((key) => config.get(key).only(RUN_OPTIONS, `"${key}"`));
  const option = (key: string): ConfigNode => lastGiven(options, key);

  const timeout_ms = option("timeoutMs").value === 0 ? undefined : option("timeoutMs").as(milliseconds);
  const columns = await columnsOf(config, environment, { timeout_ms, dry }, problems);
  const defaults = problems.attempt(() => checkedTest(config.get("defaultTest").orFile())) ?? config.get("");
  const tests = await readTests(config, problems).catch(problems.record) ?? [];
  const usualGrader = option("grader").value === undefined ? defaults.get("options").get("provider") : option("grader");
  const assertions = new Assertions(environment, defaults.get("options").get("provider"));
  const { cases, expansions, warnings, withShared, variables_unknown } = await casesOf(tests, defaults, {
    dir: config.dir,
    columns,
    assertions,
    problems,
    files: new Map(),
    dotEnv,
    dry,
  });
  if (cases.length === 0) config.get("tests").fail("it has no test, so nothing would be checked", "add one");

  const targets = columns.map(({ target }) => target).filter(({ label }) =>
    cases.some((each) => each.targets?.includes(label) ?? true)
  );
  if (targets.length === 0) config.get("tests").fail("the filters leave no test for any prompt and provider");
  const { repeats, concurrency } = settingsShape.entries;
  const own = new ConfigNode(
    source,
    config.dir,
    [],
    Object.fromEntries(OWN_KEYS.map((key) => [key, config.get(key).value])),
  );
  const { project = basename(path, extname(path)), slices, confirm, ignore_args } = own.parse(settingsShape);
  const delays = [option("delay"), ...columns.map(({ provider }) => provider.entry.get("delay"))];
  const delay = Math.max(...delays.map((node) => node.as(v.number()) ?? 0));
  const grader = namedGrader(cases, columns, usualGrader, environment);
  const suite: Suite = {
    project,
    dir: config.dir,
    slices,
    confirm,
    ignore_args,
    grader,
    targets,
    cases,
    case_files: sourceFiles(tests.flat()),
    expansions,
    withShared,
    variables_unknown,
    policy: readPolicy(config, config.dir),
    repeats: v.parse(repeats, option("repeat").as(repeats)),
    concurrency: v.parse(concurrency, option("maxConcurrency").as(concurrency)),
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

/** promptfoo ignores a key that it does not know, and configs keep what `$ref` points to under such keys. */
function checkKey(config: ConfigNode, key: string): Diagnostic | undefined {
  const node = new ConfigNode(config.source, config.dir, [key], (config.value as Record<string, unknown>)[key]);
  if (READ_KEYS.includes(key) || IDLE_KEYS.includes(key) || node.value === undefined) return undefined;
  if (REFUSED_KEYS.includes(key)) node.unsupported(`"${key}"`);
  const meant = nearest(key, READ_KEYS) ?? (/^assert(ions?)?$/.test(key) ? "defaultTest.assert" : undefined);
  if (meant) node.fail(`unknown key "${key}"`, `did you mean "${meant}"?`, "key");
  if (/templates?$|^definitions$|^x-|^[$_.]/i.test(key)) return undefined;
  return { ...node.locate("key"), message: `The key "${key}" has no effect, here or in promptfoo` };
}

async function columnsOf(
  config: ConfigNode,
  environment: ConfigEnvironment,
  options: TargetOptions,
  problems: Problems,
): Promise<Column[]> {
  const listed = config.get(config.get("providers").value === undefined ? "targets" : "providers");
  const entries = promptEntries(config.get("prompts"));
  if (listed.items().length === 0) listed.fail("it has no provider", 'add "providers", like [echo]');
  if (entries.length === 0) config.get("prompts").fail("it has no prompt", 'add "prompts", like ["{{question}}"]');
  const read = await Promise.all(entries.map((entry, index) => readPrompts(entry, index).catch(problems.record)));
  const prompts = withTypeableNames(read.flatMap((found) => found ?? []));
  const providers = withTypeableNames(
    listed.items().flatMap((item) => problems.attempt(() => readProviders(item, environment)) ?? []),
  );
  refuseOverLimit(1, prompts.length * providers.length, listed);
  const labelOf = (prompt: string, provider: string): string => {
    if (providers.length === 1) return prompt;
    return prompts.length === 1 ? provider : `${prompt}@${provider}`;
  };
  return providers.flatMap((provider) =>
    problems.attempt(() =>
      allowed(provider.entry.get("prompts"), prompts).map((prompt): Column => {
        const label = labelOf(prompt.name, provider.name);
        return { prompt, provider, target: targetOf(label, prompt, provider, environment, options) };
      })
    ) ?? []
  );
}

/** With none named, the baseline's model grades. A config that tests no model gets promptfoo's own default. */
function namedGrader(
  cases: Case[],
  columns: Column[],
  named: ConfigNode,
  environment: ConfigEnvironment,
): Provider | undefined {
  if (!cases.some(({ assertions }) => assertions.some(({ grader_calls }) => grader_calls > 0))) return undefined;
  const testsModel = columns.some(({ target }) => target.kind === "prompt" && target.provider.type !== "mock");
  return readGrader(named, "text", environment) ?? (testsModel ? undefined : defaultOpenAi("gpt-5", environment));
}
