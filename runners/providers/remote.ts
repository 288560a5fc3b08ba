import { isObject, MAX_DEPTH, nestsTooDeep, tryExact } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { clip } from "../../base/model/text.ts";
import type { Environment } from "../environment.ts";
import { openSender, type Outgoing, type Received, Transient } from "../send.ts";
import { anthropicMessages } from "./anthropic.ts";
import { endpointOf } from "./endpoint.ts";
import { failureOf } from "./failures.ts";
import type { Completion, Model, Question } from "./model_api.ts";
import { openaiChat } from "./openai_chat.ts";
import { openaiEmbeddings } from "./openai_embeddings.ts";
import { openaiResponses } from "./openai_responses.ts";
import { replyOf } from "./reply.ts";

/** Reasoning models can think for minutes. */
const DEFAULT_TIMEOUT_MS = 120_000;

/** Finish reasons after which the model has more to say, and those of a limit on tokens. */
const UNFINISHED = /^(pause_turn|server_timeout|compaction|queued|in_progress)$/;
const CUT_OFF = /^(length|max_(output_)?tokens|model_context_window_exceeded|incomplete)$/;

const OPENAI_APIS = { chat: openaiChat, responses: openaiResponses, embeddings: openaiEmbeddings };

/** A model behind an HTTP API. */
export function openRemote(provider: Provider, environment: Environment): Model {
  const api = provider.type === "anthropic" ? anthropicMessages : OPENAI_APIS[provider.api ?? "chat"];
  const endpoint = endpointOf(provider, environment);
  const asked = { ...provider, model: endpoint.model };
  const url = endpoint.url(api.path);
  const headers = { "content-type": "application/json", ...endpoint.headers };

  function read(received: Received): [Completion, number] {
    const body = tryExact(received.text);
    if (nestsTooDeep(body)) throw new Error(`its response nests over ${MAX_DEPTH} levels deep`);
    const failure = failureOf(received, body, endpoint);
    if (failure) throw failure;
    if (!isObject(body)) throw new Transient(`its response is not JSON: "${clip(received.text, 200)}"`);
    const completion = api.read(body);
    const lack = whyNoAnswer(completion, received.text);
    if (lack) throw new Error(lack);
    return [completion, received.latency_ms];
  }
  const timeout_ms = provider.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  const send = openSender(environment, { name: endpoint.name, timeout_ms, repeatable: true, read });

  function requestOf(question: Question): Outgoing {
    const body = JSON.stringify({ ...api.request(asked, question), ...provider.extra_body });
    return { url, method: "POST", headers, body };
  }

  return {
    async ask(question, signal) {
      const [completion, latency_ms] = await send(requestOf(question), signal);
      return { ...replyOf(completion, question, asked), latency_ms };
    },
    request: (question) => [requestOf(question), provider.price],
  };
}

function whyNoAnswer({ text, calls, refusal, finish_reason = "" }: Completion, received: string): string | undefined {
  if (UNFINISHED.test(finish_reason)) return `its response is unfinished: it ended as "${finish_reason}"`;
  if (calls.length > 0 || refusal || finish_reason === "content_filter") return undefined;
  const hasText = CUT_OFF.test(finish_reason) ? Boolean(text?.trim()) : text !== undefined;
  if (hasText) return undefined;
  const cause = finish_reason ? `it ended as "${finish_reason}"` : clip(received, 200);
  return `its response has neither text nor tool calls: ${cause}`;
}
