import type { Provider } from "../../base/model/provider.ts";
import type { Environment } from "../environment.ts";
import type { Model } from "./model_api.ts";

export async function openModel(provider: Provider, environment: Environment): Promise<Model> {
  if (provider.type === "mock") return (await import("./mock.ts")).openMock(provider);
  return (await import("./remote.ts")).openRemote(provider, environment);
}
