// Workers for the scripts that run while a config loads.
import { allVariables } from "../../base/host/environment.ts";
import type { Worker } from "../../base/host/workers/worker.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import type { Json } from "../../base/model/json.ts";
import { localScrubber } from "../../base/secrets/variable_secrets.ts";
import { noSuchFunction } from "../function_file.ts";
import type { UserFunction } from "../types.ts";
import type { ConfigEnvironment } from "./secrets.ts";

const workers = () => import("../../base/host/workers/worker.ts");
const { signal } = new AbortController();

/** The worker finds the modules of the commit that the config comes from. */
export async function startWorker(
  code: UserFunction,
  cwd: string,
  { defined, dotEnv, loading }: ConfigEnvironment,
): Promise<Worker> {
  const { NoSuchFunction, Worker } = await workers();
  const written = { ...defined, ...dotEnv };
  const variables = Object.entries({ ...written, ...allVariables(), ...loading.overrides?.(written) });
  const env = Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined));
  return await Worker.start(code, { cwd, env }, signal).catch((error) => {
    throw error instanceof NoSuchFunction ? new InputError(noSuchFunction(code)) : error;
  });
}

export async function callWorker(worker: Worker, args: Json[]): Promise<Json | undefined> {
  const { LOAD_MS, valueOf } = await workers();
  return valueOf(await worker.call({ args, env: {} }, LOAD_MS, signal));
}

/** Why a script failed, without secrets. An error that has its own place is thrown again. */
export function failureOf(error: unknown, { defined, dotEnv }: ConfigEnvironment): string {
  if (error instanceof InputError) throw error;
  return localScrubber({ ...defined, ...dotEnv }).message(messageOf(error));
}
