import type { JsonObject } from "./json.ts";
import type { Effect } from "./sample.ts";

/** A tool that a target may call. */
export interface ToolDeclaration {
  /** The name that the model calls it by. */
  name: string;
  /** What the model is told of it. */
  description?: string;
  /** What a call does to the world. */
  effect?: Effect;
  /** A JSON Schema. A call that breaks it is a violation. */
  args_schema?: JsonObject;
  /** Argument paths of this tool that never count as drift. */
  ignore_args?: string[];
}

/** What was run, as far as a reviewer needs to know. It holds no secret. */
export interface TargetInfo {
  /** The target's name in the suite. */
  label: string;
  /** The kind of target. */
  kind: string;
  /** The prompt template or the agent's instructions. */
  prompt?: string;
  /** Tells whether two runs had the same prompt. */
  prompt_digest?: string;
  /** The registry version that the prompt came from. */
  registry?: { name: string; version: number; digest: string; variables?: string[] };
  /** The provider and model that were asked for. */
  provider?: string;
  /** The model that was asked for. */
  model?: string;
  /** All else that shapes the answers: sampling, command, URL and request, trace file. No path of one machine. */
  settings: JsonObject;
  /** Absent when the target opts out of the tool contract. */
  tools?: ToolDeclaration[];
}

/** The argument paths that never count as drift. One of a single tool is written `TOOL/PATH`. */
export function ignoredArguments(ofAllTools: string[], tools: ToolDeclaration[] = []): string[] {
  return [
    ...ofAllTools,
    ...tools.flatMap(({ name, ignore_args = [] }) => ignore_args.map((path) => `${name}/${path}`)),
  ];
}
