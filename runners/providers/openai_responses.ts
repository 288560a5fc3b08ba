import { isObject } from "../../base/model/json.ts";
import { amount, readUsage } from "../../traces/read_reply.ts";
import { formatOf, joinParts, listOf, type ModelApi, parseArguments, textOrNothing, toolsOf } from "./model_api.ts";

/** OpenAI's Responses API. */
export const openaiResponses: ModelApi = {
  path: "/responses",

  request(provider, question) {
    const format = formatOf(provider);
    return {
      model: provider.model,
      input: question.messages,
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
    const items = listOf(output);
    const parts = items.flatMap((item) => item?.type === "message" ? listOf(item.content) : []);
    return {
      text: joinParts(parts, "output_text"),
      // The service's own tools, such as `web_search_call`, are named by their type.
      calls: items.filter((item) => /_call$/.test(item?.type)).map((call) => ({
        id: call.call_id,
        name: call.name ?? call.type.replace(/_call$/, ""),
        input: parseArguments(call.arguments ?? call.input ?? call.action),
        raw: call,
      })),
      refusal: joinParts(parts, "refusal", "refusal"),
      finish_reason: textOrNothing(incomplete_details?.reason ?? status),
      model: textOrNothing(model),
      usage: readUsage(usage),
      cached_tokens: amount(usage?.input_tokens_details?.cached_tokens),
    };
  },

  assemble(events) {
    const last = events.findLast(({ type }) => /^(error|response\.(completed|incomplete|failed))$/.test(type));
    return last?.type === "error" ? { error: last.error ?? last } : last?.response;
  },

  results: ({ input }) =>
    listOf(input)
      .filter((item) => /_call_output$/.test(item?.type))
      .map(({ call_id, output }) => ({ id: call_id, output })),
};
