import type { HttpRequest } from "../../base/host/runtime/types.ts";
import type { Provider } from "../../base/model/provider.ts";
import { formatSpokenBy } from "../../base/model/services.ts";
import type { Environment } from "../environment.ts";
import { anthropicMessages, withAnthropicSchema } from "./anthropic.ts";
import { connect } from "./connection.ts";
import type { Model, Question } from "./model_api.ts";
import { ollamaChat } from "./ollama_chat.ts";
import { openaiChat } from "./openai_chat.ts";
import { openaiEmbeddings } from "./openai_embeddings.ts";
import { openaiResponses } from "./openai_responses.ts";
import { replyOf, requireAnswer } from "./reply.ts";

const OPENAI_APIS = { chat: openaiChat, responses: openaiResponses, embeddings: openaiEmbeddings };

/** A model behind one of OpenAI's APIs, Anthropic's or Ollama's. */
export async function openRemote(provider: Provider, environment: Environment): Promise<Model> {
  const isAnthropic = formatSpokenBy(provider) === "anthropic";
  const apis = provider.type === "ollama" ? { ...OPENAI_APIS, chat: ollamaChat } : OPENAI_APIS;
  const api = isAnthropic ? anthropicMessages : apis[provider.api ?? "chat"];
  const asked = isAnthropic ? await withAnthropicSchema(provider) : provider;
  const connection = await connect(provider, environment);
  const requestOf = (question: Question): HttpRequest => connection.request(api.path, api.request(asked, question));

  return {
    async ask(question, signal) {
      const { body, text, latency_ms } = await connection.send(requestOf(question), signal);
      const completion = api.read(body);
      requireAnswer(completion, connection.name, text);
      return { ...replyOf(completion, question, provider), latency_ms };
    },
    request: (question) => [requestOf(question), provider.price],
  };
}
