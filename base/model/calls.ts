import { statusOfResult } from "./call_status.ts";
import { InputError } from "./errors.ts";
import { asText, isObject, type Json, type JsonObject, nestsTooDeep, tryExact } from "./json.ts";
import type { CallStatus, Step, Unknown } from "./sample.ts";
import { clip, count } from "./text.ts";

/** A tool call, as both policies and `cel` assertions see it. */
export interface RecordedCall {
  tool: string;
  /** As it was recorded. `argumentsOf` gives what rules see. */
  args?: Json;
  /** Its index in the trace. */
  step?: number;
  turn?: number;
  status?: CallStatus;
  result?: Json;
  user_said?: string;
}

/** The tool calls of a trace. The case's `input` is what the user said, until the trace has words of theirs. */
export function callsIn(trace: Step[], input: Json | undefined): RecordedCall[] {
  const calls: RecordedCall[] = [];
  let user_said = messagesIn(input, "user").at(-1);
  for (const [step, { type, name, input, output, status, turn }] of trace.entries()) {
    if (type === "user") user_said = asText(input);
    if (type !== "tool" || !name) continue;
    const ending = { status: status ?? statusOfResult(output), result: parseResult(output) };
    calls.push({ tool: name, args: input, step, turn, ...ending, user_said });
  }
  return calls;
}

/** The fields of a call that cannot be trusted. What a record does hold is still true, whatever else it lacks. */
export function unknownFields({ args, status, result }: RecordedCall, unknown: Unknown = {}): string[] {
  const fields: string[] = [];
  if (unknown.arguments && !isObject(args)) fields.push("args");
  if (unknown.results && status === undefined) fields.push("status");
  if (unknown.results && result === undefined) fields.push("result");
  return fields;
}

/** A call's arguments as an object. Anything else that a tool was given stands under `value`. */
export function argumentsOf(args: Json | undefined): JsonObject {
  return isObject(args) ? args : args === undefined || args === null ? {} : { value: args };
}

/** For each call, how many had finished when it was asked for. Calls of one turn saw none of each other's results. */
export function finishedBefore(calls: { turn?: number }[]): number[] {
  const firstOfTurn = new Map<number, number>();
  return calls.map(({ turn }, index) => turn === undefined ? index : firstOfTurn.getOrInsert(turn, index));
}

/** Each call lists the tools before it, so a change document grows with the square of their number. */
const MAX_DISTINCT_TOOLS = 2500;

function tooManyTools(example: string): InputError {
  return new InputError({
    message: `Cannot judge a sample: it calls over the limit of ${count(MAX_DISTINCT_TOOLS, "distinct tool")}, ` +
      `such as "${clip(example, 60)}"`,
    help: "if a tool's name holds an id, record that as an argument",
  });
}

/** For each call, the distinct tools that had finished by then. Calls with the same tools share one list. */
export function earlierTools(calls: { tool: string; turn?: number }[]): string[][] {
  const afterCalls: string[][] = [[]];
  for (const { tool } of calls) {
    const tools = afterCalls.at(-1)!;
    afterCalls.push(tools.includes(tool) ? tools : tools.concat(tool));
    if (afterCalls.at(-1)!.length > MAX_DISTINCT_TOOLS) throw tooManyTools(tool);
  }
  return finishedBefore(calls).map((finished) => afterCalls[finished]);
}

/** A `final` step that only repeats the model's last words, which the user may have answered since. */
export function isEcho(trace: Step[], step: number): boolean {
  if (trace[step].type !== "final") return false;
  let before = step - 1;
  while (trace[before]?.type === "user") before--;
  return trace[before]?.type === "model" && asText(trace[before].output) === asText(trace[step].output);
}

/** The texts of one role in a case's input. An input that is no list of messages is one message of the user's. */
export function messagesIn(input: Json | undefined, role: "user" | "system"): string[] {
  if (input === undefined || input === null) return [];
  const isMessage = (item: Json): item is JsonObject => isObject(item) && typeof item.role === "string";
  if (!Array.isArray(input) || !input.every(isMessage)) return role === "user" ? [asText(input)] : [];
  return input.filter((message) => message.role === role).map(({ content }) => textOfContent(content));
}

function textOfContent(content: Json | undefined): string {
  if (!Array.isArray(content)) return asText(content);
  return content.map((part) => asText(isObject(part) ? part.text : part)).join("\n");
}

/** Most frameworks hand a model its results as JSON text. */
export function parseResult(output: Json | undefined): Json | undefined {
  if (typeof output !== "string") return output;
  const parsed = tryExact(output);
  return parsed === undefined || nestsTooDeep(parsed) ? output : parsed;
}
