import { displayPath } from "../../base/host/paths.ts";
import { isObject, type Json } from "../../base/model/json.ts";
import { functionReference, readFunction } from "../function_file.ts";
import type { UserFunction } from "../types.ts";
import { ConfigNode } from "./config_node.ts";
import { callWorker, failureOf, startWorker } from "./loading_worker.ts";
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
  environment: ConfigEnvironment,
): Promise<Json | undefined> {
  try {
    const worker = await startWorker(code, item.dir, environment);
    return await callWorker(worker, args).finally(() => worker.close());
  } catch (error) {
    return item.fail(`${displayPath(code.path)} made no tests: ${failureOf(error, environment)}`);
  }
}
