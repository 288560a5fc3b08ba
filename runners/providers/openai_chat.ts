import type { Message } from "../../base/model/provider.ts";
import { serviceOf } from "../../base/model/services.ts";
import { nativeOf, resultText } from "./history.ts";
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
  toolsOf,
  userWordsIn,
} from "./model_api.ts";
import { readOpenaiUsage } from "./openai_usage.ts";

/** Where compatible servers put the reasoning that they want back in a tool loop. Other members may be refused. */
const REASONING = ["reasoning_content", "reasoning_details", "thinking_blocks", "extra_content"];

/** Chat Completions, as OpenAI, OpenRouter and compatible servers speak it. */
export const openaiChat: ModelApi = {
  path: "/chat/completions",

  request: (provider, question) => ({
    model: provider.model,
    messages: question.messages.map(messageOf),
    temperature: provider.temperature,
    [serviceOf(provider).renames?.max_tokens ?? "max_tokens"]: provider.max_tokens,
    [serviceOf(provider).renames?.seed ?? "seed"]: provider.seed,
    response_format: formatOf(provider),
    tools: toolsOf(
      question,
      (name, description, parameters) => ({ type: "function", function: { name, description, parameters } }),
    ),
  }),

  read({ choices, model, usage }) {
    const { message, finish_reason } = choices?.[0] ?? {};
    return {
      text: typeof message?.content === "string" ? message.content : joinParts(message?.content, "text"),
      calls: callsIn(message),
      refusal: textOrNothing(message?.refusal),
      finish_reason: textOrNothing(finish_reason),
      model: textOrNothing(model),
      native: { api: "chat", content: message },
      ...readOpenaiUsage(usage),
    };
  },

  assemble(chunks) {
    const body: AnyJson = {};
    const message: AnyJson = {};
    const calls: AnyJson[] = [];
    const open = new Map<unknown, AnyJson>();
    let finish_reason;
    for (const { choices, model, usage, error } of chunks) {
      Object.assign(body, model && { model }, usage && { usage }, error && { error });
      const choice = listOf(choices).find((choice) => !choice?.index);
      finish_reason = choice?.finish_reason ?? finish_reason;
      for (const key of ["content", "refusal"]) {
        if (typeof choice?.delta?.[key] === "string") message[key] = (message[key] ?? "") + choice.delta[key];
      }
      const older = choice?.delta?.function_call;
      const deltas = older ? [{ index: 0, function: older }] : listOf(choice?.delta?.tool_calls);
      for (const { index, id, ...delta } of deltas) {
        const part = delta.function ?? delta.custom;
        // Some servers give every call the same index, or none.
        if (!open.has(index) || (part?.name && (index === undefined || (id && id !== open.get(index).id)))) {
          calls.push({ id, type: "function", function: { arguments: "" } });
          open.set(index, calls.at(-1));
        }
        const call = open.get(index).function;
        call.name ||= part?.name;
        call.arguments += part?.arguments ?? part?.input ?? "";
      }
    }
    if (!finish_reason && !body.error) return undefined;
    return { ...body, choices: [{ message: { ...message, tool_calls: calls }, finish_reason }] };
  },

  readRequest: ({ messages, tools, functions }) => ({
    system: systemTextsIn(messages),
    tools: [...listOf(tools), ...listOf(functions)].map((tool) => {
      const { name = tool?.type, description, parameters } = tool?.function ?? tool?.custom ?? tool ?? {};
      return { name, description, schema: parameters };
    }),
    history: listOf(messages).flatMap(historyIn),
    continues: false,
  }),
};

function messageOf(message: Message): object {
  const { native: _, is_error: __, ...plain } = message;
  if (message.role === "tool") return { ...plain, content: resultText(message) };
  const written = nativeOf(message, "chat");
  if (!written) return plain;
  return {
    ...plain,
    ...Object.fromEntries(REASONING.map((key) => [key, written[key] ?? undefined])),
    content: written.content ?? null,
    tool_calls: plain.tool_calls?.map((call, index) => {
      const { extra_content, custom } = written.tool_calls?.[index] ?? {};
      return custom ? { id: call.id, type: "custom", custom } : { ...call, extra_content };
    }),
  };
}

function callsIn(message: AnyJson): ToolCall[] {
  const calls = message?.function_call ? [{ function: message.function_call }] : listOf(message?.tool_calls);
  return calls.map((call) => ({
    id: call?.id,
    name: (call?.function ?? call?.custom)?.name,
    input: parseArguments(call?.function?.arguments ?? call?.custom?.input),
    raw: call,
  }));
}

function historyIn(message: AnyJson): HistoryItem[] {
  if (message?.role === "tool" || message?.role === "function") {
    return [{ result: { id: message.tool_call_id, output: textOf(message.content) ?? message.content } }];
  }
  return [...userWordsIn(message), ...callsIn(message).map((call) => ({ call }))];
}
