import { readEnvFile } from "../../base/files.ts";
import type { Suite } from "../../suite/types.ts";
import { environmentOf } from "../environment.ts";

/** `value` without the secrets of the environment and of this folder's `.env`, for commands that load no suite. */
export async function withoutLocalSecrets<T>(value: T): Promise<T> {
  const env = await readEnvFile(".env");
  return environmentOf({ env, targets: [] } as unknown as Suite).scrubber.value(value);
}
