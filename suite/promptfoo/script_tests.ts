import { allVariables } from "../../base/host/environment.ts";
import { displayPath } from "../../base/host/paths.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { isObject, type Json } from "../../base/model/json.ts";
import { localScrubber } from "../../base/secrets/variable_secrets.ts";
import { functionReference, noSuchFunction, readFunction } from "../function_file.ts";
import type { UserFunction } from "../types.ts";
import { ConfigNode } from "./config_node.ts";
import { scriptConfig } from "./script_providers.ts";
import type { ConfigEnvironment } from "./secrets.ts";

/** The script of an entry of `tests` like `file://tests.py:make`, or `{path, config}`. */
export function scriptOfTests({ value }: ConfigNode): string | undefined {
  const path = isObject(value) ? value.path : value;
  const text = typeof path === "string" ? path.replace(/^file:\/\//, "") : "";
  return functionReference(text) && text;
}

/** The tests that a script makes. A JavaScript file may also export them as they are. A dry load counts them as one. */
export async function generatedTests(item: ConfigNode, environment: ConfigEnvironment): Promise<ConfigNode[]> {
  if (isObject(item.value)) item.only(["path", "config"], "a test generator");
  const script = scriptOfTests(item)!;
  const code = readFunction(item, script, item.dir, "generate_tests");
  const file = displayPath(code.path);
  const config = item.get("config").orFile();
  const args = config.value === undefined ? [] : [scriptConfig(config, environment).filled];
  const { dry } = environment.loading;
  environment.hasUnmadeTests ||= Boolean(dry);
  const value = dry ? [{ description: script }] : await callOnce({ ...code, isData: true }, args, item, environment);
  if (!Array.isArray(value) || value.length === 0) item.fail(`${file} gave no list of tests`);
  // A test has no line of its own, so its place in the list stands for one.
  const locate = ([index]: (string | number)[]) => ({ file: `${file} (test ${Number(index) + 1})` });
  return new ConfigNode({ file, value, locate }, item.dir).items();
}

async function callOnce(
  code: UserFunction,
  args: Json[],
  item: ConfigNode,
  { defined, dotEnv, loading }: ConfigEnvironment,
): Promise<Json | undefined> {
  const { LOAD_MS, NoSuchFunction, valueOf, Worker } = await import("../../base/host/workers/worker.ts");
  const written = { ...defined, ...dotEnv };
  const variables = Object.entries({ ...written, ...allVariables(), ...loading.overrides?.(written) });
  const env = Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined));
  const { signal } = new AbortController();
  try {
    const worker = await Worker.start(code, { cwd: item.dir, env }, signal);
    return valueOf(await worker.call({ args, env: {} }, LOAD_MS, signal).finally(() => worker.close()));
  } catch (error) {
    if (error instanceof NoSuchFunction) throw new InputError(noSuchFunction(code));
    return item.fail(`${displayPath(code.path)} made no tests: ${localScrubber(written).message(messageOf(error))}`);
  }
}
