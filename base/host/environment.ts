import { runtime } from "./runtime.ts";

export const IS_WINDOWS: boolean = runtime.isWindows;

/** A variable of this process's environment. CI gives a missing secret as empty text, so that is absent too. */
export function variable(name: string): string | undefined {
  return runtime.variable(name) || undefined;
}

/** Like `variable`, for a command that must also work without access to the environment. It never asks for any. */
export function variableIfAllowed(name: string): string | undefined {
  return runtime.isAllowed({ name: "env", variable: name }) ? variable(name) : undefined;
}

export function allVariables(): Record<string, string> {
  return runtime.variables();
}

/** Like `allVariables`, for a command that must also work without access to the environment. */
export function allVariablesIfAllowed(): Record<string, string> {
  return runtime.isAllowed({ name: "env" }) ? allVariables() : {};
}

/** Whether what is printed lands in a log that others read. */
export function inCi(): boolean {
  return ["CI", "GITHUB_ACTIONS", "GITLAB_CI"].some((name) => !["0", "false"].includes(variableIfAllowed(name) ?? "0"));
}
