import { millisecondsSince, orAbort, withDeadline } from "../../base/host/waiting.ts";
import { messageOf } from "../../base/model/errors.ts";
import { exactly, isObject, parseExact } from "../../base/model/json.ts";
import { MCP_URL } from "../../suite/stubs/stubs.ts";
import type { FunctionTarget } from "../../suite/types.ts";
import { readReply, readReturned } from "../../traces/read_reply.ts";
import type { Environment } from "../environment.ts";
import type { Runner } from "../types.ts";

/** Calls the function once for each sample. Like an agent, it may have acted, so it is never retried. */
export function openFunctionTarget(target: FunctionTarget, environment: Environment): Runner {
  return {
    async answer({ id, input, variables, messages, conversation_id, scope }, _repeat, signal) {
      await environment.awaitTurn(signal);
      // Copies both ways: a function that changes what it was given, or returned, must not change other samples.
      const given = structuredClone({ id, input, variables, messages, conversation_id });
      const mcp_url = scope.variables[MCP_URL];
      const start = performance.now();
      try {
        const value = await withDeadline(
          target.timeout_ms,
          signal,
          (deadline) => orAbort(target.call({ ...given, ...mcp_url && { mcp_url }, signal: deadline }), deadline),
        );
        const latency_ms = millisecondsSince(start);
        const json = parseExact(JSON.stringify(value, exactly) ?? "null");
        // JSON drops an `output` that is undefined.
        const isReply = isObject(value) && "output" in value;
        return { ...isReply ? readReply(json) : readReturned(json), latency_ms };
      } catch (error) {
        throw new Error(`Cannot get an answer from the function: ${messageOf(error)}`);
      }
    },
  };
}
