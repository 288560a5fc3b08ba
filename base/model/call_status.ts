import { isObject, type Json, tryJson } from "./json.ts";
import type { CallStatus } from "./sample.ts";

/** Some frameworks mark a call only by the fixed words that they give the model in place of a result. */
const REJECTIONS = [
  "Tool execution was not approved.", // OpenAI Agents SDK
  "The tool call was denied.", // Pydantic AI
  "This tool call is rejected.", // Google ADK
  "User rejected the tool call", // LangChain
  "Tool execution denied.", // Vercel AI SDK
  "Tool call execution denied.",
  "The user doesn't want to proceed with this tool use.", // Claude Code
];
const FAILURE = /^\s*"?(Error|An error occurred while running the tool)/;

/** What a result itself says of how its call ended. Without a result, that is unknown. */
export function statusOfResult(result: Json | undefined): CallStatus | undefined {
  if (result === undefined) return undefined;
  const mayHoldError = typeof result === "string" && result.includes('"error"');
  const value = mayHoldError ? tryJson(result) ?? result : result;
  const error = isObject(value) ? value.error : undefined;
  const words = error ?? value;
  if (typeof words === "string" && REJECTIONS.some((rejection) => words.startsWith(rejection))) return "rejected";
  if (typeof value === "string") return FAILURE.test(value) ? "error" : "ok";
  return isSet(error) ? "error" : "ok";
}

function isSet(error: Json | undefined): boolean {
  if (error === undefined || error === null || error === false || error === "") return false;
  return typeof error !== "object" || Object.keys(error).length > 0;
}
