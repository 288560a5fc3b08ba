import type { Json, JsonObject } from "../../base/model/json.ts";
import type { Message, Provider } from "../../base/model/provider.ts";
import type { RawReply } from "../../base/model/sample.ts";
import type { ToolDeclaration } from "../../base/model/target_info.ts";
import type { Environment } from "../environment.ts";

/** One call of a model. */
export interface Question {
  messages: Message[];
  tools?: ToolDeclaration[];
  calls_as_output?: true;
  /** These three are what a mock's `when` sees. */
  prompt?: string;
  input?: Json;
  variables: JsonObject;
}

/** A provider whose key has been found. */
export interface Model {
  ask(question: Question, signal: AbortSignal): RawReply | Promise<RawReply>;
  /** All that decides the reply, as the key of the cache. */
  request(question: Question): unknown;
}

export async function openModel(provider: Provider, environment: Environment): Promise<Model> {
  if (provider.type === "mock") return (await import("./mock.ts")).openMock(provider);
  return (await import("./remote.ts")).openRemote(provider, environment);
}
