import { InputError } from "../base/errors.ts";
import type { Suite } from "../suite/types.ts";
import { findSecrets } from "./find_secrets.ts";
import { Scrubber } from "./scrubber.ts";

/** A suite's variables, and which of their values must never be stored. */
export interface Environment {
  /** The process environment, over the `.env` file. */
  variables: Record<string, string | undefined>;
  scrubber: Scrubber;
  /** The value of a variable that must be set. `user` completes "Cannot call …". */
  required(name: string, user: string): string;
}

const environments = new WeakMap<Suite, Environment>();

export function environmentOf(suite: Suite): Environment {
  return environments.getOrInsertComputed(suite, readEnvironment);
}

function readEnvironment(suite: Suite): Environment {
  const variables: Record<string, string> = Object.assign(Object.create(null), suite.env, Deno.env.toObject());
  const scrubber = new Scrubber();
  for (const secret of findSecrets(suite, variables)) scrubber.add(...secret);

  function required(name: string, user: string): string {
    const value = variables[name]?.trim();
    if (!value) {
      throw new InputError({
        message: `Cannot call ${user}: the environment variable ${name} is not set`,
        help: `export ${name}, or put it in a .env file beside the suite`,
      });
    }
    return value;
  }
  return { variables, scrubber, required };
}
