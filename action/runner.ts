// What a step takes from the Actions runner and hands back to it.
import { InputError, messageOf } from "../base/model/errors.ts";
import { annotation } from "../report/github.ts";

export interface PullRequest {
  number: number;
  user: { login: string };
  head: { sha: string };
  base: { sha: string };
  labels: { name: string }[];
}

export interface PullRequestEvent {
  action: string;
  /** What an `edited` event changed. */
  changes?: { base?: unknown };
  label?: { name: string };
  sender: { login: string };
  pull_request: PullRequest;
}

/** A pull request's turn in a merge queue. */
export interface MergeGroupEvent {
  merge_group: { base_sha: string; head_sha: string; head_ref: string };
}

/** The event that started the run. A re-run gets the same one again. */
export type RunEvent = (PullRequestEvent | MergeGroupEvent) & { repository?: { private: boolean } };

export function variable(name: string): string {
  return Deno.env.get(name)?.trim() ?? "";
}

export function input(name: string): string {
  return variable(`INPUT_${name.toUpperCase().replaceAll("-", "_")}`);
}

export function isOn(name: string): boolean {
  const value = input(name).toLowerCase();
  if (value === "true" || value === "false") return value === "true";
  throw new InputError({ message: `Cannot read input "${name}": it is "${input(name)}"`, help: "give true or false" });
}

export function readEvent(): RunEvent {
  const name = variable("GITHUB_EVENT_NAME");
  if (name === "pull_request" || name === "merge_group") {
    return JSON.parse(Deno.readTextFileSync(variable("GITHUB_EVENT_PATH")));
  }
  throw new InputError({
    message: `Cannot judge a ${name} event: this action runs on pull_request and merge_group`,
    help: 'on other events, run "driftgate check" yourself',
  });
}

export function setOutputs(outputs: Record<string, string | boolean>): void {
  const end = crypto.randomUUID();
  const lines = Object.entries(outputs).map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`);
  Deno.writeTextFileSync(variable("GITHUB_OUTPUT"), lines.join(""), { append: true });
}

export function annotate(level: "error" | "warning", message: string): void {
  console.log(annotation(level, message).trimEnd());
}

/** Runs a step. Whatever it throws becomes an annotation and exit 2. */
export async function step(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const help = error instanceof InputError && error.diagnostics[0].help;
    annotate("error", messageOf(error) + (help ? `\nhelp: ${help}` : ""));
    Deno.exitCode = 2;
  }
}
