import { allVariables } from "../host/environment.ts";
import { readEnvFile } from "../host/files.ts";
import { Scrubber } from "./scrubber.ts";
import { secretsInVariables } from "./variable_secrets.ts";

/** `value` without the secrets of the environment and of this folder's `.env`, for commands that load no suite. */
export async function withoutLocalSecrets<T>(value: T): Promise<T> {
  const scrubber = new Scrubber();
  for (const secret of secretsInVariables(allVariables(), await readEnvFile(".env"))) scrubber.add(...secret);
  return scrubber.value(value);
}
