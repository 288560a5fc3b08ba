import { sha256 } from "../../base/model/digest.ts";
import { InputError } from "../../base/model/errors.ts";
import { MAX_DEPTH, nestsTooDeep, tryExact } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { RunWithEvidence } from "../../base/model/run.ts";
import { serviceOf } from "../../base/model/services.ts";
import type { ProgramTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import { keyVariableOf, sdkVariables, uncapturedKeys } from "./agent_variables.ts";
import { apiOf, bodyOf } from "./exchange.ts";
import { forwardTo } from "./forward.ts";
import { readExchanges } from "./read_exchanges.ts";
import { replayFrom } from "./replay_calls.ts";
import type { Exchange, OpenRecorder, Sdk } from "./types.ts";

const SDKS: Sdk[] = ["openai", "anthropic"];

const NO_WEBSOCKET = "Cannot capture the agent: it calls its model over WebSocket, which the proxy does not speak; " +
  'let it use HTTP, or use "capture: otel"';

/** Stands where the agent's SDKs expect their providers, and answers from those providers or from a stored run. */
export function openProxy(target: ProgramTarget, environment: Environment, replay?: RunWithEvidence): OpenRecorder {
  const { scrubber, variables } = environment;
  const kinds = [target.capture].flat();
  const captured = SDKS.filter((sdk) => kinds.includes(sdk));
  const providers = new Map(captured.map((sdk) => [sdk, providerOf(sdk, target, captured.length > 1 || !!replay)]));
  const openUpstream = replay ? replayFrom(replay, environment) : forwardTo(providers, target, environment);

  // Spans tell of every provider. Without them, an SDK that is not captured comes here too, to be refused.
  const hasSpans = kinds.includes("otel");
  const passed = target.pass_keys ?? [];
  const redirected = SDKS.filter((sdk) => providers.has(sdk) || !(hasSpans || passed.includes(keyVariableOf(sdk))));
  const withheld = hasSpans ? [] : uncapturedKeys(variables, passed);

  function variablesFor(address: string): Record<string, string> {
    return Object.assign(
      Object.fromEntries(withheld.map((name) => [name, ""])),
      // That SDK would upload its own traces to OpenAI, with the stand-in key.
      hasSpans ? {} : { OPENAI_AGENTS_DISABLE_TRACING: "1" },
      ...redirected.map((sdk) => sdkVariables(sdk, address, providers.get(sdk), variables)),
    );
  }

  /** A secret that a stream spells a few letters at a time cannot be taken out of it. */
  function isStorable(exchange: Exchange): boolean {
    const body = exchange.type.includes("event-stream") && bodyOf(exchange);
    return scrubber.value(body) === body;
  }

  return (sample) => {
    const upstream = openUpstream(sample);
    let wantsWebSocket = false;
    return {
      variables: variablesFor,

      async handle({ method, headers }, address, bytes) {
        const route = routeOf(address);
        if (!route) return new Response(null, { status: 404 });
        const { sdk, path } = route;
        if (!providers.has(sdk)) throw notCaptured(sdk);
        if (headers.get("upgrade")?.toLowerCase() === "websocket") {
          wantsWebSocket = true;
          // Some clients go on over HTTP.
          return new Response(NO_WEBSOCKET, { status: 426 });
        }
        const body = bytes.length === 0 ? null : tryExact(new TextDecoder().decode(bytes)) ?? await sha256(bytes);
        if (nestsTooDeep(body)) throw new Error(`its request nests over ${MAX_DEPTH} levels deep`);
        const request = { method, path, body };
        if (apiOf(request)) wantsWebSocket = false;
        return await upstream.answer({ sdk, request, headers, bytes });
      },

      async finish() {
        const { exchanges, problem, ...measured } = await upstream.finish();
        const recording = {
          ...readExchanges(exchanges, providers),
          ...measured,
          exchanges: exchanges.filter(isStorable),
        };
        if (wantsWebSocket) return { ...recording, problem: NO_WEBSOCKET, hint: NO_WEBSOCKET };
        const hint = withheld.length === 0
          ? undefined
          : `help: the agent was not given ${withheld.join(", ")}, since those calls are not captured; see "pass_keys"`;
        return { ...recording, problem: problem ?? (recording.trace ? undefined : noCalls(captured)), hint };
      },
    };
  };
}

/** The path is as the provider's base URL wants it. Some Anthropic clients take `/v1` to be part of that URL. */
function routeOf(address: string): { sdk: Sdk; path: string } | undefined {
  const [, root, path] = /^\/(openai\/v1|anthropic)(\/.*)/.exec(address) ?? [];
  if (!root) return undefined;
  if (root !== "anthropic") return { sdk: "openai", path };
  return { sdk: root, path: path.replace(/^\/(messages|models|files|skills)\b/, "/v1$&") };
}

function notCaptured(sdk: Sdk): Error {
  return new Error(
    `it also calls ${sdk}; write "capture: [openai, anthropic]", or "pass_keys: [${keyVariableOf(sdk)}]" to leave ` +
      "those calls unrecorded",
  );
}

function noCalls(captured: Sdk[]): string {
  const names = captured.map((sdk) => `${sdk.toUpperCase()}_BASE_URL`).join(" or ");
  return `Cannot capture the agent: it made no model call through ${names}; let its SDK read that variable`;
}

/** A target has one provider. With `orDefault`, an SDK that it does not suit goes where that SDK would have gone. */
function providerOf(sdk: Sdk, { label, provider }: ProgramTarget, orDefault: boolean): Provider {
  if (provider && provider.type !== "mock" && serviceOf(provider).speaks === sdk) {
    return provider;
  }
  if (orDefault) return { type: sdk };
  throw new InputError({
    message: `Cannot capture target "${label}": "capture: ${sdk}" needs a provider that speaks that API`,
    help: `add "provider: { type: ${sdk} }" to the target or the suite`,
  });
}
