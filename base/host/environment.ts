export const IS_WINDOWS: boolean = Deno.build.os === "windows";

/** A variable of this process's environment. CI gives a missing secret as empty text, so that is absent too. */
export function variable(name: string): string | undefined {
  return Deno.env.get(name) || undefined;
}

/** Like `variable`, for a command that must also work without access to the environment. It never asks for any. */
export function variableIfAllowed(name: string): string | undefined {
  const allowed = Deno.permissions.querySync({ name: "env", variable: name }).state === "granted";
  return allowed ? variable(name) : undefined;
}

export function allVariables(): Record<string, string> {
  return Deno.env.toObject();
}

/** Like `allVariables`, for a command that must also work without access to the environment. */
export function allVariablesIfAllowed(): Record<string, string> {
  return Deno.permissions.querySync({ name: "env" }).state === "granted" ? allVariables() : {};
}

/** Whether what is printed lands in a log that others read. */
export function inCi(): boolean {
  return ["CI", "GITHUB_ACTIONS", "GITLAB_CI"].some((name) => !["0", "false"].includes(variableIfAllowed(name) ?? "0"));
}
