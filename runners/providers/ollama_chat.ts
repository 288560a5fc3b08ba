import type { Message } from "../../base/model/provider.ts";
import { readUsage } from "../../traces/read_reply.ts";
import { nativeOf, partsOf, readDataUrl, resultText, toolsById } from "./history.ts";
import {
  formatOf,
  listOf,
  type ModelApi,
  parseArguments,
  schemaOf,
  textOf,
  textOrNothing,
  toolsOf,
} from "./model_api.ts";

/** Ollama's own API. Its copy of OpenAI's takes no `num_ctx`, nor any other of a model's `options`. */
export const ollamaChat: Pick<ModelApi, "path" | "request" | "read"> = {
  path: "/api/chat",

  request(provider, question) {
    const tools = toolsById(question.messages);
    return {
      model: provider.model,
      messages: question.messages.map((message) => messageOf(message, tools)),
      stream: false,
      options: { temperature: provider.temperature, num_predict: provider.max_tokens, seed: provider.seed },
      format: schemaOf(provider) ?? (formatOf(provider)?.type === "json_object" ? "json" : undefined),
      tools: toolsOf(
        question,
        (name, description, parameters) => ({ type: "function", function: { name, description, parameters } }),
      ),
    };
  },

  read({ message, done_reason, model, prompt_eval_count, eval_count }) {
    const calls = listOf(message?.tool_calls).map((call) => {
      const { name, arguments: input = {} } = call?.function ?? {};
      return { id: call?.id, name, input, raw: { ...call, function: { name, arguments: JSON.stringify(input) } } };
    });
    return {
      text: typeof message?.content === "string" ? message.content : undefined,
      calls,
      finish_reason: calls.length > 0 && done_reason === "stop" ? "tool_calls" : textOrNothing(done_reason),
      model: textOrNothing(model),
      usage: readUsage({ input_tokens: prompt_eval_count, output_tokens: eval_count }),
      native: { api: "ollama", content: message },
    };
  },
};

function messageOf(message: Message, tools: Map<string | undefined, string>): object {
  const { role, content, tool_calls, tool_call_id } = message;
  if (role === "tool") return { role, content: resultText(message), tool_name: tools.get(tool_call_id) };
  const images = partsOf(content).filter((part) => part?.type !== "text").map((part) => {
    const inline = readDataUrl(part?.image_url?.url ?? "");
    if (!inline) throw new Error("Ollama takes only text, and images as data: URLs");
    return inline.data;
  });
  return nativeOf(message, "ollama") ?? {
    ...images.length > 0 && { images },
    role,
    content: textOf(partsOf(content)) ?? "",
    tool_calls: tool_calls?.map(({ function: { name, arguments: text } }) => (
      { function: { name, arguments: parseArguments(text) } }
    )),
  };
}
