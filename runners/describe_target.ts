import { fingerprint } from "../base/model/digest.ts";
import type { JsonObject } from "../base/model/json.ts";
import type { Provider } from "../base/model/provider.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import type { Target } from "../suite/types.ts";
import type { Environment } from "./environment.ts";

/** What a run records about its target: nothing secret, and nothing that differs between two checkouts. */
export function describeTarget(target: Target, { dir, scrubber }: Environment): TargetInfo {
  const template = "prompt" in target ? target.prompt : undefined;
  const prompt = template?.text ?? ("instructions" in target ? target.instructions : undefined);
  const provider = target.kind === "prompt" || ("capture" in target && target.capture) ? target.provider : undefined;
  const registry = template?.registry;
  const settings = JSON.stringify({ ...samplingOf(provider), ...settingsOf(target), transform: target.transform });
  const inSuite = JSON.stringify(`${dir}/`).slice(0, -1);
  return {
    label: target.label,
    kind: target.kind,
    prompt_digest: prompt === undefined ? undefined : fingerprint(prompt),
    registry: registry &&
      { name: registry.name, version: registry.version, digest: registry.digest, variables: registry.variables },
    provider: provider?.type,
    model: provider?.model,
    ...scrubber.value({
      prompt,
      settings: JSON.parse(settings.replaceAll(inSuite, '"./')) as JsonObject,
      tools: target.tools,
    }),
  };
}

function samplingOf(provider: Provider | undefined): object {
  if (!provider) return {};
  const { temperature, max_tokens, seed, response_format, extra_body, responses } = provider;
  const { base_url, region, project, api_version, api } = provider;
  const address = { base_url, region, project, api_version, api };
  return { temperature, max_tokens, seed, response_format, ...address, extra_body, responses };
}

function settingsOf(target: Target): object {
  switch (target.kind) {
    case "agent":
      return { command: target.command, capture: target.capture, pass_keys: target.pass_keys, mcp: target.mcp };
    case "function": {
      if ("call" in target) return { mcp: target.mcp };
      const { code: { path, name }, interpreter, adapter, capture, pass_keys, mcp } = target;
      return { file: `${path}:${name}`, interpreter, arguments: adapter?.digest, capture, pass_keys, mcp };
    }
    case "http": {
      const { url, method, headers, body, response, accept_status } = target;
      return { url, method, headers, body, response, accept_status };
    }
    case "trace":
      return { file: target.file, format: target.format, response: target.response, records: target.records };
    case "prompt":
      return { max_steps: target.max_steps };
  }
}
