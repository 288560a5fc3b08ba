import { sha256 } from "../../base/model/digest.ts";
import { InputError } from "../../base/model/errors.ts";
import { MAX_DEPTH, nestsTooDeep, tryJson } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { RunWithEvidence } from "../../base/model/run.ts";
import type { RawReply } from "../../base/model/sample.ts";
import type { AgentTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import { forwardTo } from "./forward.ts";
import { bodyOf, readExchanges } from "./read_exchanges.ts";
import { replayFrom } from "./replay_calls.ts";
import type { Exchange, LiveSample, Recorder } from "./types.ts";

/** SDKs refuse to start without a key. The real one is added on the way, so the agent cannot go round the proxy. */
const STAND_IN_KEY = "added-by-driftgate";

/** Stands where the agent's SDK expects its provider, and answers from that provider or from a stored run. */
export function openProxy(
  target: AgentTarget,
  environment: Environment,
  replay?: RunWithEvidence,
): (sample: LiveSample) => Recorder {
  const provider = providerOf(target, replay);
  const begin = replay ? replayFrom(replay, environment) : forwardTo(provider, target, environment);
  const sdk = target.capture!.toUpperCase();
  const prefix = target.capture === "openai" ? "/v1" : "";
  const keys = Object.fromEntries(
    [`${sdk}_API_KEY`, provider.api_key_env ?? []].flat().map((name) => [name, STAND_IN_KEY]),
  );
  const { scrubber } = environment;

  /** A secret that a stream spells a few letters at a time cannot be taken out of it. */
  function isStorable(exchange: Exchange): boolean {
    const body = exchange.type.includes("event-stream") && bodyOf(exchange);
    return scrubber.value(body) === body;
  }

  return (sample) => {
    const upstream = begin(sample);
    return {
      variables: (address) => ({
        ...keys,
        [`${sdk}_BASE_URL`]: address + prefix,
        [`${sdk}_API_BASE`]: address + prefix,
      }),

      async handle({ method, headers }, path, bytes) {
        if (!path.startsWith(`${prefix}/`)) return new Response(null, { status: 404 });
        const body = bytes.length === 0 ? null : tryJson(new TextDecoder().decode(bytes)) ?? await sha256(bytes);
        if (nestsTooDeep(body)) throw new Error(`its request nests over ${MAX_DEPTH} levels deep`);
        return await upstream.answer({ method, path: path.slice(prefix.length), body }, headers, bytes);
      },

      async finish(): Promise<Partial<RawReply>> {
        const { exchanges, ...measured } = await upstream.finish();
        const conversation = readExchanges(exchanges, provider);
        if (!conversation) {
          throw new Error(
            `Cannot capture the agent: it made no model call through ${sdk}_BASE_URL; let its SDK read that variable`,
          );
        }
        return { ...conversation, ...measured, exchanges: exchanges.filter(isStorable) };
      },
    };
  };
}

function providerOf({ label, capture, provider }: AgentTarget, replay: RunWithEvidence | undefined): Provider {
  if (provider && provider.type !== "mock" && (provider.type === "anthropic") === (capture === "anthropic")) {
    return provider;
  }
  if (replay) return { type: capture as Provider["type"] };
  throw new InputError({
    message: `Cannot capture target "${label}": "capture: ${capture}" needs a provider that speaks that API`,
    help: `add "provider: { type: ${capture} }" to the target or the suite`,
  });
}
