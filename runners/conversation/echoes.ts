import { messagesIn } from "../../base/model/calls.ts";
import { asText, canonicalJson, type Json } from "../../base/model/json.ts";
import { type RawReply, type Step, totalUsage } from "../../base/model/sample.ts";
import type { Turn } from "../turn.ts";
import type { Runner } from "../types.ts";

/**
 * An agent with a memory may report all of its steps, those of earlier turns too. Left in, an old call would
 * count again, and could pass for the call that this turn had to make.
 */
export function withoutEchoes(runner: Runner): Runner {
  return {
    ...runner,
    async answer(turn, repeat, signal) {
      const reply = await runner.answer(turn, repeat, signal);
      if (!turn.conversation || !reply.trace) return reply;
      const earlier = turn.scope.once(withoutEchoes, (): string[] => []);
      const own = ownPart(reply, turn, [...earlier]);
      for (const step of own.trace as Step[]) if (step?.type === "tool") earlier.push(keyOf(step));
      return own;
    },
  };
}

/** A call that no earlier turn reported is kept, wherever it stands. */
function ownPart(reply: RawReply, turn: Turn, earlier: string[]): RawReply {
  const steps = reply.trace as Step[];
  const start = startOfTurn(steps, messagesIn(turn.messages as unknown as Json, "user"));
  if (start === 0) return reply;
  const isEcho = (step: Step): boolean => {
    if (step?.type !== "tool") return ["user", "model", "final"].includes(step?.type);
    return earlier.includes(keyOf(step)) && earlier.splice(earlier.indexOf(keyOf(step)), 1).length > 0;
  };
  const trace = steps.filter((step, index) => index >= start || !isEcho(step));
  const usageOf = (some: Step[]) => totalUsage(some.filter((step) => step?.type === "model"));
  const isSumOfSteps = canonicalJson(reply.usage) === canonicalJson(usageOf(steps));
  return { ...reply, trace, usage: isSumOfSteps ? usageOf(trace) : reply.usage };
}

/** Where this turn's words are, if the steps open with those of the turns before it. A memory may forget the oldest. */
function startOfTurn(steps: Step[], said: string[]): number {
  const places = steps.flatMap((step, index) => step?.type === "user" ? index : []);
  for (let turns = Math.min(places.length, said.length); turns > 1; turns--) {
    const isRetold = said.slice(-turns).every((words, i) =>
      asText(steps[places[i]].input ?? "").includes(words.trim())
    );
    if (isRetold) return places[turns - 1];
  }
  return 0;
}

function keyOf({ name, input }: Step): string {
  return canonicalJson([name, input]);
}
