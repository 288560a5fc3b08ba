import { finishedBefore } from "../base/model/calls.ts";
import { canonicalJson, isObject, type Json } from "../base/model/json.ts";
import { Origins } from "./origins.ts";
import type { CallArgument, ToolCall } from "./types.ts";

/** Something that the model was told, other than a result. */
export interface Told {
  origin: "user" | "system";
  content: Json;
  /** Its index in the trace, or -1 for what came before the first step. */
  step: number;
}

/** Whether a value is new to a tool in one case. It gives nothing where that cannot be told. */
export type Novelty = (tool: string, value: Json) => boolean | undefined;

type Leaf = Pick<CallArgument, "name" | "path" | "value">;

/** Each leaf of the arguments of one sample's calls. Without `told`, which is in order, they have no origins. */
export function listArguments(calls: ToolCall[], told: Told[] | undefined, isNew: Novelty): CallArgument[] {
  const listed: CallArgument[] = [];
  const originsAt = told && originsReader(calls, told);
  for (const [index, { case_id, form, sample, step, tool, effect, status, args, unknown_fields }] of calls.entries()) {
    const call = { case_id, form, sample, step, tool, effect, status };
    const unknownStatus = unknown_fields?.includes("status") ? ["status"] : [];
    if (unknown_fields?.includes("args")) {
      // One entry stands for them all, so that a rule about this tool's arguments cannot pass.
      const unknown = ["name", "path", "value", "origins", "is_new", ...unknownStatus];
      listed.push({ ...call, name: "", path: "", value: null, is_new: true, unknown_fields: unknown });
      continue;
    }
    for (const leaf of leavesOf(args)) {
      const is_new = isNew(tool, leaf.value);
      const argument: CallArgument = { ...call, ...leaf, is_new: is_new ?? true };
      const unknown = is_new === undefined ? ["is_new", ...unknownStatus] : unknownStatus;
      if (unknown.length > 0) argument.unknown_fields = unknown;
      const origins = originsAt?.(index)?.of(leaf.value);
      listed.push(origins ? { ...argument, origins } : argument);
    }
  }
  return listed;
}

/** Tells values from those that the baseline passed in one case. If its calls are not `complete`, no value is surely new. */
export function noveltyAgainst(baselineCalls: ToolCall[], complete: boolean): Novelty {
  const keyOf = (tool: string, value: Json): string => `${tool}\n${canonicalJson(value)}`;
  const passed = new Set<string>();
  const unreadTools = new Set<string>();
  for (const { tool, args, unknown_fields } of baselineCalls) {
    if (unknown_fields?.includes("args")) unreadTools.add(tool);
    else for (const { value } of leavesOf(args)) passed.add(keyOf(tool, value));
  }
  return (tool, value) => {
    if (passed.has(keyOf(tool, value))) return false;
    return complete && !unreadTools.has(tool) ? true : undefined;
  };
}

/** An item of a list has the name of the list. */
function* leavesOf(value: Json, path: string[] = [], name: string = ""): Generator<Leaf> {
  if (!isObject(value) && !Array.isArray(value)) return yield { name, path: path.join("."), value };
  for (const [key, member] of Object.entries(value)) {
    yield* leavesOf(member, [...path, key], Array.isArray(value) ? name : key);
  }
}

/** Gives what the model knew when it made a call, or nothing if some of that is unknown. Ask for the calls in order. */
function originsReader(calls: ToolCall[], told: Told[]): (index: number) => Origins | undefined {
  const origins = new Origins();
  const finished = finishedBefore(calls);
  let messagesRead = 0;
  let resultsRead = 0;
  let isComplete = true;
  return (index) => {
    const { step = index, unknown_fields } = calls[index];
    for (; messagesRead < told.length && told[messagesRead].step < step; messagesRead++) {
      origins.add(told[messagesRead].origin, told[messagesRead].content);
    }
    for (; resultsRead < finished[index]; resultsRead++) {
      const { tool, status, result } = calls[resultsRead];
      if (status === "error" || status === "rejected") continue;
      if (result === undefined) isComplete = false;
      else origins.add(`tool:${tool}`, result);
    }
    return isComplete && !unknown_fields?.includes("before") ? origins : undefined;
  };
}
