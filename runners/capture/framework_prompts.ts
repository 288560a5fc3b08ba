import { type Json, tryExact } from "../../base/model/json.ts";
import { geminiResult } from "../../traces/parts.ts";
import { pythonLiteral } from "../../traces/python_literal.ts";
import type { HistoryItem, SentPrompt, ToolResult } from "../providers/model_api.ts";

const ADK_IDENTITY = /^You are an agent\. Your internal name is /m;
const ADK_RETELLING = "For context:";
const ADK_RETOLD_RESULT = /\] `([^`]+)` tool returned result:\s+(?:<<<\w+>>>\n)?(\{.*\})/g;

/** The Vercel AI SDK has no flag for a failure in OpenAI's APIs, so it wraps the error's text. */
const VERCEL_ERROR = /^\{"error":("\w*Error: (?:[^"\\]|\\.)*")\}$/;

/** Undoes what frameworks do to a conversation on its way to a model, so that results are as the tools gave them. */
export function withoutFrameworkWording(prompt: SentPrompt): SentPrompt {
  const isAdk = prompt.system.some((text) => ADK_IDENTITY.test(text));
  return { ...prompt, history: prompt.history.flatMap(isAdk ? fromAdk : fromVercel) };
}

/** After a handoff, Google ADK retells the first agent's calls as if the user had written them, without their ids. */
function fromAdk(item: HistoryItem): HistoryItem[] {
  if ("result" in item) return [{ result: { ...item.result, output: adkResult(item.result.output) } }];
  if (!("user" in item) || !item.user.startsWith(ADK_RETELLING)) return [item];
  return Array.from(item.user.matchAll(ADK_RETOLD_RESULT), ([, name, written]) => {
    return { result: { name, output: geminiResult(pythonLiteral(written) ?? written) } };
  });
}

function adkResult(output: Json | undefined): Json | undefined {
  return geminiResult(typeof output === "string" ? tryExact(output) ?? output : output);
}

function fromVercel(item: HistoryItem): HistoryItem[] {
  if (!("result" in item) || typeof item.result.output !== "string") return [item];
  const quoted = VERCEL_ERROR.exec(item.result.output)?.[1];
  if (!quoted) return [item];
  const result: ToolResult = { ...item.result, output: tryExact(quoted) ?? quoted, status: "error" };
  return [{ result }];
}
