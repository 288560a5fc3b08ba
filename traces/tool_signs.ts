import { isObject, type Json, type JsonObject, MAX_DEPTH } from "../base/model/json.ts";
import { clip } from "../base/model/text.ts";

const TOOL_KEY =
  /^(tools?|function)[_.-]?(call(s|ed)?|use[sd]?|(invocation|execution|request|response|result|output)s?)$|^tool([_.]?name)?$|^(tool|action)_?input$|^executable_?code$/i;
const KIND_KEY = /^(type|kind|part_kind|role|run_type)$/;
const TOOL_KIND = /^(?!.*approval).*tool(?!s)|[_-]call$|^command_execution$/i;
/** Tools that were offered or counted were not thereby called. */
const NO_CALLS = /^(tools|functions|tool_?(choice|config)|usage)$/i;

/** How models that are served without a tool parser, and ReAct agents, write a call. */
const CALL_IN_TEXT =
  /<(tool_call|function_calls|tool_use)>\s*[^\s`]|<function=\w|\[TOOL_CALLS\]|<\|python_tag\|>|^Action: .+\nAction Input:/m;

/** The `unread` of a message whose JSON stops halfway. */
export const CUT_SHORT = "is cut short";

/** The `unread` of a message that starts or ends the work of an agent that is logged elsewhere. */
export const SUB_AGENT = "tells of a sub-agent whose calls are in another file";

export function spellsCall(text: Json | undefined): boolean {
  return typeof text === "string" && CALL_IN_TEXT.test(text);
}

/** The first key or type in a value that tells of a tool call. What holds one must be read, or the calls are unknown. */
export function toolSignIn(value: Json | undefined, skip?: RegExp, depth: number = 0): string | undefined {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return undefined;
  for (const key in value) {
    const member = (value as JsonObject)[key];
    if (skip?.test(key) || NO_CALLS.test(key)) continue;
    if (TOOL_KEY.test(key) && isFilled(member)) return `"${key}"`;
    if (typeof member === "string" && KIND_KEY.test(key) && TOOL_KIND.test(clip(member, 60))) {
      return `the ${key} "${clip(member, 60)}"`;
    }
    if (Array.isArray(member) && member.some(isShapedLikeCall)) return `"${key}"`;
    const inner = toolSignIn(member, undefined, depth + 1);
    if (inner) return inner;
  }
}

/** The `unread` of a value that holds a sign of a tool. */
export function unreadIn(value: Json | undefined, skip?: RegExp): string | undefined {
  const sign = toolSignIn(value, skip);
  return sign && `tells of a tool in a form that is not known (${sign})`;
}

function isShapedLikeCall(item: Json): boolean {
  return isObject(item) && typeof item.name === "string" && (item.args ?? item.arguments) !== undefined;
}

function isFilled(value: Json): boolean {
  if (typeof value === "string" || Array.isArray(value)) return value.length > 0;
  return isObject(value) && Object.keys(value).length > 0;
}
