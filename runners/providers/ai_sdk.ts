// Gemini's and Bedrock's formats are written and read by the AI SDK. It is given no address, key or network of its own.
import { InputError, messageOf } from "../../base/model/errors.ts";
import { isLongInteger, parseExact } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { clip } from "../../base/model/text.ts";
import type { Environment } from "../environment.ts";
import { unusable } from "./address.ts";
import { callOptionsOf, completionOf } from "./ai_sdk_forms.ts";
import { type Answered, connect } from "./connection.ts";
import type { AnyJson, Completion, Model, Question } from "./model_api.ts";
import { replyOf, requireAnswer } from "./reply.ts";

const NOWHERE = "https://sdk.invalid";

/** What the two SDKs have in common. */
type CreateSdk = (
  settings: { name: string; baseURL: string; apiKey: string; generateId(): string; fetch: typeof fetch },
) => { languageModel(id: string): AnyJson; embeddingModel(id: string): AnyJson };

/** A model of Gemini, Vertex or Bedrock. */
export async function openSdkModel(provider: Provider, environment: Environment): Promise<Model> {
  const connection = await connect(provider, environment);
  const createSdk: CreateSdk = provider.type === "bedrock"
    ? (await import("@ai-sdk/amazon-bedrock")).createAmazonBedrock
    : (await import("@ai-sdk/google")).createGoogle;

  async function complete(sdk: ReturnType<CreateSdk>, question: Question): Promise<Completion> {
    if (provider.api === "embeddings") {
      const values = question.messages.map(({ content }) => content);
      const { embeddings } = await sdk.embeddingModel(provider.model!).doEmbed({ values });
      return { text: JSON.stringify(embeddings), calls: [] };
    }
    const result = await sdk.languageModel(provider.model!).doGenerate(callOptionsOf(provider, question));
    // A setting that is dropped or clamped would make two versions that differ in it the same.
    const altered = result.warnings.find(({ type }: AnyJson) => type === "unsupported");
    if (altered) {
      const problem = altered.details ?? `it does not support ${altered.feature}`;
      throw unusable(provider, problem, 'change or remove that setting, or force it through "extra_body"');
    }
    return completionOf(withLongIntegers(result));
  }

  return {
    async ask(question, signal) {
      const answers: Answered[] = [];
      let failure: unknown;
      let ids = 0;
      const sdk = createSdk({
        name: provider.type === "vertex" ? "google.vertex.chat" : "google.generative-ai",
        baseURL: NOWHERE,
        apiKey: "unused",
        // Not random, so that the next request of a tool loop is found in the cache.
        generateId: () => `call_${question.messages.length}_${ids++}`,
        async fetch(url, init) {
          const request = connection.request(
            String(url).slice(NOWHERE.length),
            parseExact(String(init?.body)) as object,
          );
          answers.push(await connection.send(request, signal).catch((error) => Promise.reject(failure = error)));
          return new Response(JSON.stringify(answers.at(-1)!.body, hideLongIntegers));
        },
      });

      const completion = await complete(sdk, question).catch((error) => {
        // The SDK wraps what `fetch` throws, and so would hide a failure that stops the run.
        if (failure || error instanceof InputError) throw failure ?? error;
        const response = answers.length > 0 ? `: ${clip(answers.at(-1)!.text, 200)}` : "";
        throw new Error(`Cannot call ${connection.name}: ${clip(messageOf(error), 300)}${response}`);
      });
      requireAnswer(completion, connection.name, answers.at(-1)!.text);
      const latency_ms = answers.reduce((sum, answer) => sum + answer.latency_ms, 0);
      return { ...replyOf(completion, question, provider), latency_ms };
    },
    request: ({ messages, tools }) => [connection.request("/", {}), provider, messages, tools],
  };
}

/** The SDK would round a long integer in a call's arguments, so it passes through as marked text. */
function hideLongIntegers(_key: string, value: unknown): unknown {
  return isLongInteger(value) ? `\0${value.rawJSON}` : value;
}

function withLongIntegers(result: AnyJson): AnyJson {
  const restore = (json: string | undefined): string | undefined => json?.replace(/"\\u0000(-?\d+)"/g, "$1");
  const content = result.content.map((part: AnyJson) => ({
    ...part,
    input: restore(part.input),
    text: restore(part.text),
  }));
  return { ...result, content };
}
