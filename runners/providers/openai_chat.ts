import { amount, readUsage } from "../../traces/read_reply.ts";
import {
  type AnyJson,
  formatOf,
  joinParts,
  listOf,
  type ModelApi,
  parseArguments,
  textOrNothing,
  toolsOf,
} from "./model_api.ts";

/** Chat Completions, as OpenAI, OpenRouter and compatible servers speak it. */
export const openaiChat: ModelApi = {
  path: "/chat/completions",

  request: (provider, question) => ({
    model: provider.model,
    messages: question.messages,
    temperature: provider.temperature,
    // OpenAI's reasoning models refuse the older name, and not every compatible server knows the newer.
    [provider.type === "openai" ? "max_completion_tokens" : "max_tokens"]: provider.max_tokens,
    seed: provider.seed,
    response_format: formatOf(provider),
    tools: toolsOf(
      question,
      (name, description, parameters) => ({ type: "function", function: { name, description, parameters } }),
    ),
  }),

  read({ choices, model, usage }) {
    const { message, finish_reason } = choices?.[0] ?? {};
    const calls = message?.function_call ? [{ function: message.function_call }] : listOf(message?.tool_calls);
    return {
      text: typeof message?.content === "string" ? message.content : joinParts(message?.content, "text"),
      calls: calls.map((call) => ({
        id: call?.id,
        name: (call?.function ?? call?.custom)?.name,
        input: parseArguments(call?.function?.arguments ?? call?.custom?.input),
        raw: call,
      })),
      refusal: textOrNothing(message?.refusal),
      finish_reason: textOrNothing(finish_reason),
      model: textOrNothing(model),
      usage: readUsage(usage),
      cached_tokens: amount(usage?.prompt_tokens_details?.cached_tokens),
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
      for (const { index, id, function: part } of listOf(choice?.delta?.tool_calls)) {
        // Some servers give every call the same index, or none.
        if (!open.has(index) || (part?.name && (index === undefined || (id && id !== open.get(index).id)))) {
          calls.push({ id, type: "function", function: { arguments: "" } });
          open.set(index, calls.at(-1));
        }
        const call = open.get(index).function;
        call.name ||= part?.name;
        call.arguments += part?.arguments ?? "";
      }
    }
    if (!finish_reason && !body.error) return undefined;
    return { ...body, choices: [{ message: { ...message, tool_calls: calls }, finish_reason }] };
  },

  results: ({ messages }) =>
    listOf(messages)
      .filter((message) => message?.role === "tool" || message?.role === "function")
      .map(({ tool_call_id, content }) => ({ id: tool_call_id, output: joinParts(content, "text") ?? content })),
};
