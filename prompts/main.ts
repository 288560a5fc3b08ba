import { dispatch } from "../base/cli/dispatch.ts";
import { type Output, processOutput } from "../base/host/program.ts";
import { promptMenu } from "./menu.ts";
import type { Registry } from "./types.ts";

/**
 * Runs one command of `driftgate prompt`, such as `["list", "triage"]`, on the given stores. Returns the exit code:
 * 0 done, 1 refused, 2 an unreadable command line or file. It never throws and never exits the process.
 * ```ts
 * import assert from "node:assert/strict";
 * import { openRegistry } from "@driftgate/driftgate";
 * assert.equal(await promptsMain(["list"], openRegistry(Deno.makeTempDirSync())), 0);
 * ```
 */
export function promptsMain(argv: string[], registry: Registry, output: Output = processOutput()): Promise<number> {
  return dispatch("prompt", promptMenu({}, () => registry), argv, output);
}
