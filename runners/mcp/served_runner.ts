import { InputError, messageOf } from "../../base/model/errors.ts";
import { FailedAnswer, type RawReply, type Step } from "../../base/model/sample.ts";
import { MCP_URL, stubsFor } from "../../suite/stubs/stubs.ts";
import type { Turn } from "../turn.ts";
import type { Runner } from "../types.ts";
import { joinRecords } from "./join_records.ts";
import type { Places } from "./places.ts";

/** What is known of an agent before it runs. */
interface Expectation {
  /** The target itself has `mcp`. If not, only a case with stubs expects the agent at the server. */
  asksForIt: boolean;
  /** Why the server's record may lack some of its calls, unless it reports them. */
  doubt?: string;
}

/** Tells the runner's agent where its tools are, and adds the calls that came there to its reply. */
export function servedRunner(runner: Runner, places: Places, { asksForIt, doubt }: Expectation): Runner {
  return {
    ...runner,
    async answer(turn, repeat, signal) {
      const place = await places.of(turn);
      const ending = await endingOf(() => runner.answer(turn, repeat, signal));
      const { steps, failure } = await place.server.endTurn();
      if (failure instanceof InputError) throw failure;
      const { reply, elsewhere } = joinRecords(ending.reply, steps, place.server.listing.tools);
      if (doubt && !ending.reply.trace) reply.unknown = { calls: doubt, ...reply.unknown };
      const isExpected = asksForIt || turn.stubs !== undefined;
      const unvisited = !place.visited && !ending.reply.trace;
      const error = failure?.message ?? ending.error ?? bypassedStub(turn, elsewhere, place.visited) ??
        (unvisited && isExpected ? NEVER_CONNECTED : undefined);
      // An agent that never came may have called tools elsewhere, so its calls are unknown, and not none.
      const recorded = place.visited ? reply : ending.reply;
      if (error !== undefined) throw new FailedAnswer(error, { ...recorded, output: undefined });
      return recorded as RawReply;
    },
  };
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
