import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import type { Unknown } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { readMessage } from "./messages.ts";
import { spellsCall, toolSignIn } from "./tool_signs.ts";
import { decoded, isCutJson, objectsIn } from "./values.ts";

const STEP_FIELDS = /^(type|name|provider|model|input|output|usage)$/;

/**
 * What the steps that an agent printed leave in doubt. `beside` is the rest of its reply: any sign of a call there, or
 * in a step that is no tool step, must be accounted for by a tool step.
 */
export function unknownInSteps(steps: Json[], output?: string, beside?: JsonObject): Unknown | undefined {
  const tools = objectsIn(steps).filter(({ type }) => type === "tool");
  let calls = beside && doubtIn(beside, tools, "the reply");
  if (tools.length === 0 && spellsCall(output)) calls ??= "the answer holds a tool call as text";
  for (const [index, step] of steps.entries()) calls ??= doubtAboutStep(step, index, tools);
  const cut = tools.find(({ input }) => isCutJson(decoded(input)));
  if (!cut) return calls ? { calls } : undefined;
  return { ...calls && { calls }, arguments: `the arguments of step ${steps.indexOf(cut) + 1} are cut short` };
}

function doubtAboutStep(step: Json, index: number, tools: JsonObject[]): string | undefined {
  if (!isObject(step)) return `step ${index + 1} is not an object`;
  if (step.type === "tool") return step.name ? undefined : "a tool call has no name";
  if (step.type === "user" || step.type === "final") return undefined;
  const place = `step ${index + 1}`;
  if (step.type !== "model") {
    const sign = toolSignIn(step);
    return sign && `${place} tells of a tool in a form that is not known (${sign})`;
  }
  if (tools.length === 0 && spellsCall(step.output)) return `${place} holds a tool call as text`;
  const said = Array.isArray(step.output) ? { content: step.output } : step.output;
  return doubtIn(step, tools, place, STEP_FIELDS) ?? (isObject(said) ? uncalled(said, tools, place) : undefined);
}

function doubtIn(holder: JsonObject, tools: JsonObject[], place: string, skip?: RegExp): string | undefined {
  const sign = toolSignIn(holder, skip);
  if (!sign) return undefined;
  if (tools.length === 0) return `${place} tells of a tool (${sign}), and no step is of the type "tool"`;
  return uncalled(holder, tools, place);
}

/** Names a tool that a message asks for more often than the steps call it. */
function uncalled(message: JsonObject, tools: JsonObject[], place: string): string | undefined {
  const listed = objectsIn(message.actions).map((action) => action.action ?? action.tool ?? action.name);
  const asked = readMessage(message, "assistant")!.calls.map(({ name }) => name);
  const spare = Map.groupBy(tools, ({ name }) => name);
  const missing = [...asked, ...listed].find((name) => typeof name === "string" && !spare.get(name)?.pop());
  return missing ? `${place} asks for "${clip(missing as string, 60)}", which no tool step records` : undefined;
}
