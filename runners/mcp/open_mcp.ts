import { serveOnLoopback } from "../../base/host/network.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { FailedAnswer, type RawReply, type Step } from "../../base/model/sample.ts";
import { MCP_URL, stubsFor } from "../../suite/stubs/stubs.ts";
import type { Environment } from "../environment.ts";
import type { Turn } from "../turn.ts";
import type { Runner } from "../types.ts";
import { joinRecords } from "./join_records.ts";
import type { Tools } from "./open_tools.ts";
import type { SampleServer } from "./sample_server.ts";
import { httpHandler } from "./serve.ts";

/** One sample's part of the server. */
interface Place {
  url: string;
  server: SampleServer;
  visited: boolean;
  handle(request: Request): Promise<Response>;
}

/**
 * A Model Context Protocol server on loopback, at which each sample has a path of its own. Unless the target itself
 * `asksForIt`, only a case with stubs expects the agent there.
 */
export async function openMcp(
  tools: Tools,
  environment: Environment,
  asksForIt: boolean,
): Promise<{ serving(runner: Runner): Runner; close(): Promise<void> }> {
  const places = new Map<string, Place>();
  const { origin, close } = await serveOnLoopback(async (request) => {
    const place = places.get(new URL(request.url).pathname.replace(/\/$/, ""));
    if (!place) return new Response(null, { status: 404 });
    try {
      const response = await place.handle(request);
      place.visited ||= response.ok;
      return response;
    } catch (error) {
      // What was not recorded may be the very call that a rule forbids.
      place.server.fail(new Error(`Cannot read the agent's MCP request: ${messageOf(error)}`));
      return new Response(null, { status: 400 });
    }
  });
  const { NO_PROXY, no_proxy } = environment.variables;
  const direct = [no_proxy ?? NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");

  async function openPlace(turn: Turn): Promise<Place> {
    const server = await tools.forSample(turn);
    const handler = httpHandler(server);
    const path = `/${crypto.randomUUID()}/mcp`;
    const place = { url: origin + path, server, visited: false, handle: handler.handle };
    places.set(path, place);
    Object.assign(turn.scope.variables, { [MCP_URL]: place.url, NO_PROXY: direct, no_proxy: direct });
    turn.scope.defer(async () => {
      places.delete(path);
      await Promise.all([server.close(), handler.close()]);
    });
    return place;
  }

  const serving = (runner: Runner): Runner => ({
    ...runner,
    async answer(turn, repeat, signal) {
      const place = await turn.scope.once(places, () => openPlace(turn));
      const ending = await endingOf(() => runner.answer(turn, repeat, signal));
      const { steps, failure } = await place.server.endTurn();
      if (failure instanceof InputError) throw failure;
      const { reply, elsewhere } = joinRecords(ending.reply, steps, place.server.listing.tools);
      const isExpected = asksForIt || turn.stubs !== undefined;
      const unvisited = !place.visited && !ending.reply.trace;
      const error = failure?.message ?? ending.error ?? bypassedStub(turn, elsewhere, place.visited) ??
        (unvisited && isExpected ? NEVER_CONNECTED : undefined);
      // An agent that never came may have called tools elsewhere, so its calls are unknown, and not none.
      const recorded = place.visited ? reply : ending.reply;
      if (error !== undefined) throw new FailedAnswer(error, { ...recorded, output: undefined });
      return recorded as RawReply;
    },
  });
  return { serving, close };
}

async function endingOf(
  answer: () => RawReply | Promise<RawReply>,
): Promise<{ reply: Partial<RawReply>; error?: string }> {
  try {
    return { reply: await answer() };
  } catch (error) {
    if (error instanceof InputError) throw error;
    return { reply: error instanceof FailedAnswer ? error.recorded : {}, error: messageOf(error) };
  }
}

const NEVER_CONNECTED = `Cannot stub the agent's tools: it never connected to ${MCP_URL}, ` +
  "so any tool that it called was its own, and really fired\n" +
  `help: have it connect there when it starts; a client that runs "driftgate mcp" must pass ${MCP_URL} on`;

/** An agent that is connected may refuse a call itself, or hold it for approval, and then no tool has run. */
function bypassedStub({ stubs }: Turn, elsewhere: Step[], visited: boolean): string | undefined {
  const ran = ({ status }: Step): boolean => visited ? status === "ok" : status !== "rejected";
  const call = elsewhere.find((step) => stubsFor(stubs, step.name!) && ran(step));
  return call &&
    `Cannot stub "${call.name}": the agent's call never came to ${MCP_URL}, so its own tool really fired\n` +
      'help: have it take that tool from there; if it refuses a call itself, start the result with "Error"';
}
