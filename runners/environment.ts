import { allVariables } from "../base/host/environment.ts";
import { sleep } from "../base/host/waiting.ts";
import { InputError } from "../base/model/errors.ts";
import { Scrubber } from "../base/secrets/scrubber.ts";
import type { Suite } from "../suite/types.ts";
import { Pace } from "./pace.ts";
import { findSecrets } from "./suite_secrets.ts";
import type { SampleScope } from "./turn.ts";

/** What all of one command's targets and graders share, whichever commit they come from. */
export interface Shared {
  scrubber: Scrubber;
  pace: Pace;
  /** Resolves when the rate limit allows another request. */
  awaitTurn(signal: AbortSignal): Promise<void>;
}

/** What one suite's targets and graders run in. */
export interface Environment extends Shared {
  /** Where commands run and relative paths start. */
  dir: string;
  /** The process environment, over the suite's own variables. */
  variables: Record<string, string>;
  /** Set for a target that is served its tools over MCP. */
  mcpAddress?(): Promise<LastingAddress>;
}

/** Where a process that serves one sample after another finds its tools, for as long as it lives. */
export interface LastingAddress {
  variables: Record<string, string>;
  /** Until the sample is over, what arrives there is the sample's. */
  leadTo(scope: SampleScope): void;
}

export function newShared(requestsPerMinute?: number): Shared {
  let nextTurn = 0;
  return {
    scrubber: new Scrubber(),
    pace: new Pace(),
    async awaitTurn(signal) {
      if (!requestsPerMinute) return;
      const now = performance.now();
      const turn = Math.max(now, nextTurn);
      nextTurn = turn + 60_000 / requestsPerMinute;
      await sleep(turn - now, signal);
    },
  };
}

/** Also tells the scrubber of the suite's secrets. */
export function openEnvironment(suite: Suite, shared: Shared = newShared(suite.requests_per_minute)): Environment {
  const variables: Record<string, string> = Object.assign(Object.create(null), suite.env, allVariables());
  for (const [name, value] of Object.entries(suite.overrides ?? {})) {
    if (value === undefined) delete variables[name];
    else variables[name] = value;
  }
  for (const secret of findSecrets(suite, variables)) shared.scrubber.add(...secret);
  return { ...shared, dir: suite.dir, variables };
}

/** The value of a variable that must be set. `user` completes "Cannot call …". */
export function requiredVariable({ variables }: Environment, name: string, user: string): string {
  const value = variables[name]?.trim();
  if (value) return value;
  throw new InputError({
    message: `Cannot call ${user}: the environment variable ${name} is not set`,
    help: `export ${name}, or put it in a .env file beside the suite`,
  });
}
