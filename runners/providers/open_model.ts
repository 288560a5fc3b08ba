import type { Provider } from "../../base/model/provider.ts";
import { formatSpokenBy } from "../../base/model/services.ts";
import type { Environment } from "../environment.ts";
import { unusable } from "./address.ts";
import { formatOf, type Model } from "./model_api.ts";

/** Throws an `InputError` when no call to the provider could succeed. */
export async function openModel(provider: Provider, environment: Environment): Promise<Model> {
  if (provider.type === "mock") return (await import("./mock.ts")).openMock(provider);
  checkSettings(provider);
  const format = formatSpokenBy(provider);
  if (format === "gemini" || format === "bedrock") {
    return (await import("./ai_sdk.ts")).openSdkModel(provider, environment);
  }
  return (await import("./remote.ts")).openRemote(provider, environment);
}

function checkSettings(provider: Provider): void {
  const { type, model, api = "chat" } = provider;
  const format = formatSpokenBy(provider);
  // A server of one's own may have only one model.
  if (!model && type !== "openai-compatible") {
    throw unusable(provider, "it names no model", `add "model", with the id that ${type} gives the one you mean`);
  }
  if (api === "embeddings" && format !== "openai" && type !== "gemini") {
    throw unusable(provider, "driftgate cannot get embeddings from it", "use gemini, or a type with OpenAI's API");
  }
  if (formatOf(provider)?.type === "json_object" && (format === "anthropic" || format === "bedrock")) {
    const help = 'write "response_format: { type: json_schema, json_schema: { schema: … } }", or ask in the prompt';
    throw unusable(provider, "it has no JSON mode without a schema", help);
  }
}
