import { messageOf } from "../../base/errors.ts";
import { isObject, type Json } from "../../base/json.ts";
import type { FunctionTarget, Suite } from "../../suite/types.ts";
import { readReply } from "../read_reply.ts";
import type { Runner } from "../types.ts";
import { awaitTurn, millisecondsSince, orAbort, withDeadline } from "../waiting.ts";

/** Calls the function once for each sample. Like an agent, it may have acted, so it is never retried. */
export function openFunctionTarget(target: FunctionTarget, suite: Suite): Runner {
  return {
    async answer({ id, input, variables }, _repeat, signal) {
      await awaitTurn(suite, signal);
      // Copies both ways: a function that changes what it was given, or returned, must not change other samples.
      const given = structuredClone({ id, input, variables });
      const start = performance.now();
      try {
        const value = await withDeadline(
          target.timeout_ms,
          signal,
          (deadline) => orAbort(target.call({ ...given, signal: deadline }), deadline),
        );
        const latency_ms = millisecondsSince(start);
        const json: Json = JSON.parse(JSON.stringify(value) ?? "null");
        if (json === null) throw new Error("it returned nothing");
        const isReply = isObject(value) && "output" in value;
        return { ...readReply(isReply ? json : { output: json }), latency_ms };
      } catch (error) {
        throw new Error(`Cannot get an answer from the function: ${messageOf(error)}`);
      }
    },
  };
}
