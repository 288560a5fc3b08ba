import { asText } from "../base/model/json.ts";
import type { Reply, Step, TurnRecord } from "../base/model/sample.ts";
import { turnOf } from "../base/model/turns.ts";
import { CLOSING_MARK } from "../traces/conversation.ts";

/** What the user said once, and what the agent did until they spoke again. */
export type RecordedTurn = Partial<Reply> & Pick<TurnRecord, "input">;

/** A reply with its turns. One that answered a single question has none. */
export type RecordedAnswer = Partial<Reply> & { recorded_turns: RecordedTurn[] };

/** In a trace, each message of the user's starts a turn. */
export function tracedAnswer(reply: Partial<Reply>): RecordedAnswer {
  const spoken = reply.trace?.filter(({ type }) => type === "user") ?? [];
  return { ...reply, recorded_turns: spoken.length > 1 ? turnsInSteps(reply) : [] };
}

/** A sample lists its turns, unless it is itself a trace. Its other user steps may be an agent's prompts to itself. */
export function sampledAnswer(sample: Partial<Reply>): RecordedAnswer {
  if (sample.record) return tracedAnswer(sample);
  return { ...sample, recorded_turns: sample.turns?.map((_, index) => turnOf(sample, index + 1)!) ?? [] };
}

function turnsInSteps({ trace = [], output, unknown }: Partial<Reply>): RecordedTurn[] {
  const showsAnswers = trace.some(({ type }) => type === "model");
  const turns: { input: Step["input"]; trace: Step[] }[] = [];
  for (const step of trace) {
    if (step.type === "user") {
      // With its closing mark, a benchmark's simulated user speaks to the benchmark.
      if (CLOSING_MARK.test(asText(step.input ?? ""))) break;
      const last = turns.at(-1);
      const isUnanswered = showsAnswers && last?.trace.at(-1)?.type === "user";
      if (isUnanswered) last.input = [last.input, step.input].map(asText).join("\n\n");
      else turns.push({ input: step.input, trace: [] });
    }
    turns.at(-1)?.trace.push(step);
  }
  return turns.map((turn) => ({ ...turn, unknown, output: turn === turns.at(-1) ? output : answerIn(turn.trace) }));
}

function answerIn(steps: Step[]): string | undefined {
  const said = steps.filter(({ type }) => type === "model" || type === "final").map(({ output }) => output);
  return said.findLast((output) => typeof output === "string") as string | undefined;
}
