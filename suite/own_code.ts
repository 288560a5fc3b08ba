import type { Target, UserFunction } from "./types.ts";

/** The functions in the user's files that a target calls: its own, and the one that makes its prompt. */
export function functionsOf(target: Target): UserFunction[] {
  const script = "prompt" in target ? target.prompt?.script : undefined;
  return [..."code" in target ? [target.code] : [], ...script ? [script.code] : []];
}

/** Whether what a target does depends on the project's code, and not on its description alone. */
export function runsOwnCode(target: Target): boolean {
  return target.kind === "agent" || target.kind === "function" || functionsOf(target).length > 0;
}
