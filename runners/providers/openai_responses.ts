import { isObject, type JsonObject } from "../../base/model/json.ts";
import type { Message } from "../../base/model/provider.ts";
import type { OfferedTool } from "../../base/model/sample.ts";
import { nativeOf, partsOf, resultText } from "./history.ts";
import {
  type AnyJson,
  formatOf,
  type HistoryItem,
  joinParts,
  listOf,
  type ModelApi,
  parseArguments,
  systemTextsIn,
  textOf,
  textOrNothing,
  type ToolCall,
  type ToolResult,
  toolsOf,
  userWordsIn,
} from "./model_api.ts";
import { readOpenaiUsage } from "./openai_usage.ts";

/** Any other field of a call to one of the service's own tools is an argument, as `code`, `queries` and `actions` are. */
const NOT_AN_ARGUMENT =
  /^(type|name|status|caller|created_by|fingerprint|pending_safety_checks|error|outputs?|results?|(\w+_)?id)$/;

/** OpenAI's Responses API. */
export const openaiResponses: ModelApi = {
  path: "/responses",

  request(provider, question) {
    const format = formatOf(provider);
    return {
      model: provider.model,
      input: inputOf(question.messages),
      temperature: provider.temperature,
      max_output_tokens: provider.max_tokens,
      text: format && { format: isObject(format.json_schema) ? { type: format.type, ...format.json_schema } : format },
      // Strict is the default here, and it refuses most schemas that people write.
      tools: toolsOf(
        question,
        (name, description, parameters) => ({ type: "function", name, description, parameters, strict: false }),
      ),
    };
  },

  read({ output, status, incomplete_details, model, usage }) {
    const items = listOf(output).filter(isObject) as AnyJson[];
    const messages = items.filter((item) => item.type === "message");
    const answers = messages.filter((message) => message.phase !== "commentary");
    const parts = answers.flatMap((message) => listOf(message.content));
    const calls = items.filter(isCall).map(callOf);
    const results = items.flatMap(resultsIn);
    const answered = new Set(results.map(({ id }) => id));
    const waitsForTool = status === "completed" && calls.some(({ id }) => !answered.has(id));
    return {
      text: joinParts(parts, "output_text"),
      calls,
      results,
      listed_tools: items.flatMap((item) => listOf(item.tools)).flatMap(toolsIn),
      refusal: joinParts(parts, "refusal", "refusal"),
      finish_reason: waitsForTool ? "tool_calls" : textOrNothing(incomplete_details?.reason ?? status),
      model: textOrNothing(model),
      native: { api: "responses", content: items },
      ...readOpenaiUsage(usage),
    };
  },

  assemble(events) {
    const last = events.findLast(({ type }) => /^(error|response\.(completed|incomplete|failed))$/.test(type));
    if (last?.type === "error") return { error: last.error ?? last };
    if (!last?.response || listOf(last.response.output).length > 0) return last?.response;
    // Some servers do not repeat at the end what they have streamed.
    const output = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item);
    return { ...last.response, output };
  },

  readRequest: ({ instructions, input, tools, previous_response_id, conversation }) => ({
    system: [textOrNothing(instructions) ?? [], systemTextsIn(input)].flat(),
    tools: listOf(tools).flatMap(toolsIn),
    history: typeof input === "string" ? [{ user: input }] : listOf(input).filter(isObject).flatMap(historyIn),
    continues: Boolean(previous_response_id ?? conversation),
  }),
};

function inputOf(messages: Message[]): object[] {
  const items: AnyJson[] = [];
  for (const message of messages) {
    if (message.role !== "tool") {
      items.push(...nativeOf(message, "responses") ?? itemsOf(message));
      continue;
    }
    const call_id = message.tool_call_id;
    const call = items.findLast((item) => item.call_id === call_id && isCall(item));
    items.push({ type: `${call?.type ?? "function_call"}_output`, call_id, output: resultText(message) });
  }
  return items;
}

function itemsOf({ tool_calls, native: _, ...message }: Message): object[] {
  const { role, content } = message;
  const said = Array.isArray(content) ? { ...message, content: content.map((part) => partOf(part, role)) } : message;
  const calls = listOf(tool_calls).map((call) => ({ type: "function_call", call_id: call.id, ...call.function }));
  return calls.length > 0 && partsOf(content).length === 0 ? calls : [said, ...calls];
}

/** A part in this API's own form passes as it is. */
function partOf(part: AnyJson, role: string): object {
  if (part?.type === "text") return { ...part, type: role === "assistant" ? "output_text" : "input_text" };
  if (part?.type === "file") return { type: "input_file", ...part.file };
  if (part?.type !== "image_url") return part;
  return { type: "input_image", image_url: part.image_url?.url, detail: part.image_url?.detail ?? "auto" };
}

function isCall({ type }: AnyJson): boolean {
  return /_call$|^mcp_approval_request$|^program$/.test(type);
}

/** The service's own tools, such as `web_search_call`, are named by their type. */
function callOf(item: AnyJson): ToolCall {
  const written = item.arguments ?? item.input ?? item.action ?? item.operation ?? undefined;
  const fields = Object.entries(item).filter(([key, value]) => value !== null && !NOT_AN_ARGUMENT.test(key));
  return {
    id: callIdOf(item),
    name: item.name ?? item.type.replace(/_call$/, ""),
    input: written === undefined ? Object.fromEntries(fields) as JsonObject : parseArguments(written),
    raw: item,
  };
}

/** An MCP call that had to be approved goes by the id of that request. */
function callIdOf(item: AnyJson): string | undefined {
  return item.call_id ?? item.approval_request_id ?? item.id;
}

/** A result is an item of its own, or part of a call that the service ran. */
function resultsIn(item: AnyJson): ToolResult[] {
  const id = callIdOf(item);
  if (item.type === "mcp_approval_response") {
    return item.approve ? [] : [{ id, output: item.reason ?? "", status: "rejected" }];
  }
  const ranAtService = /_call$/.test(item.type) && !item.call_id && item.type !== "function_call";
  if (!ranAtService && !/_output$/.test(item.type)) return [];
  const output = item.error ?? item.output ?? item.outputs ?? item.result ?? item.results ?? item.tools ?? undefined;
  const failed = Boolean(item.error) || item.status === "failed";
  const endedSilently = output === undefined && item.status === "completed";
  const status = failed ? "error" : endedSilently ? "ok" : undefined;
  return [{ id, output: (ranAtService ? undefined : textOf(output)) ?? output, status }];
}

function historyIn(item: AnyJson): HistoryItem[] {
  const calls = isCall(item) ? [{ call: callOf(item) }] : [];
  return [...userWordsIn(item), ...calls, ...resultsIn(item).map((result) => ({ result }))];
}

/** An MCP server stands for its tools, which the response lists. */
function toolsIn(tool: AnyJson): OfferedTool[] {
  if (!tool || tool.type === "mcp") return [];
  if (Array.isArray(tool.tools)) return tool.tools.flatMap(toolsIn);
  return [{
    name: tool.name ?? tool.type,
    description: tool.description,
    schema: tool.parameters ?? tool.input_schema,
  }];
}
