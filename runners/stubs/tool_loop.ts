import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText } from "../../base/model/json.ts";
import type { Message, MessageCall } from "../../base/model/provider.ts";
import { FailedAnswer, type RawReply, type Step, totalUsage } from "../../base/model/sample.ts";
import { count } from "../../base/model/text.ts";
import { parseArguments } from "../providers/model_api.ts";
import type { Turn } from "../turn.ts";
import { StubbedTools } from "./stubbed_tools.ts";

/** Asks the model, with these messages after those that the turn starts with. */
type Ask = (added: Message[]) => RawReply | Promise<RawReply>;

/**
 * Answers a model's tool calls from the case's stubs and asks it again, until it calls no more. If it never gets that
 * far, a `FailedAnswer` holds the steps until then.
 */
export async function runToolLoop(turn: Turn, ask: Ask, maxSteps: number, signal: AbortSignal): Promise<RawReply> {
  const stubs = await turn.scope.once(StubbedTools, () => StubbedTools.open(turn.stubs));
  const replies: RawReply[] = [];
  const trace: Step[] = [];
  const added: Message[] = [];
  let delays_ms = 0;

  /** Calls that were asked for together are answered together, so the slowest decides how long they take. */
  async function answerCalls(calls: MessageCall[], steps: Step[]): Promise<Message[]> {
    const unanswered = new Set(steps.filter(({ type }) => type === "tool"));
    let longest_ms = 0;
    const answers = await Promise.allSettled(calls.map(async ({ id, function: call }): Promise<Message> => {
      const args = parseArguments(call.arguments);
      const step = unanswered.values().find(({ name = "" }) => name === call.name)!;
      unanswered.delete(step);
      const { result = null, error, delay_ms = 0 } = await stubs.answer(call.name, args, signal);
      longest_ms = Math.max(longest_ms, delay_ms);
      Object.assign(step, error === undefined ? { output: result } : { output: error, status: "error" });
      const answer = { role: "tool", tool_call_id: id };
      return error === undefined ? { ...answer, content: asText(result) } : { ...answer, ...failure(error) };
    }));
    delays_ms += longest_ms;
    return answers.map((answer) => {
      if (answer.status === "rejected") throw answer.reason;
      return answer.value;
    });
  }

  const recorded = (): Partial<RawReply> => ({ ...joined(replies, delays_ms), trace });
  try {
    while (true) {
      const reply = await ask(added);
      replies.push(reply);
      const steps = stepsOf(reply, replies.length);
      trace.push(...steps);
      if (!reply.message) {
        added.push({ role: "assistant", content: reply.output });
        return { ...reply, ...recorded(), added };
      }
      if (replies.length === maxSteps) throw tooManySteps(maxSteps);
      added.push(reply.message, ...await answerCalls(reply.message.tool_calls!, steps));
    }
  } catch (error) {
    if (error instanceof InputError || replies.length === 0) throw error;
    throw new FailedAnswer(messageOf(error), recorded());
  }
}

/** Not every API can mark a result as an error, so the words say it too. */
function failure(error: string): Pick<Message, "content" | "is_error"> {
  return { content: /^\s*error/i.test(error) ? error : `Error: ${error}`, is_error: true };
}

function stepsOf({ trace, provider, model, output, usage }: RawReply, turn: number): Step[] {
  const steps = trace as Step[] | undefined ?? [{ type: "model", provider, model, output }];
  return steps.map((step) => step.type === "tool" ? { ...step, turn } : { ...step, usage });
}

function joined(replies: RawReply[], delays_ms: number): Partial<RawReply> {
  const doubts = replies.flatMap(({ unknown = {} }) => Object.entries(unknown));
  return {
    usage: totalUsage(replies),
    latency_ms: replies.reduce((sum, { latency_ms = 0 }) => sum + latency_ms, delays_ms),
    unknown: doubts.length > 0 ? Object.fromEntries(doubts) : undefined,
  };
}

function tooManySteps(maxSteps: number): Error {
  return new Error(
    `Cannot get an answer from the model: it still called tools after ${count(maxSteps, "model call")}\n` +
      'help: if it needs more, raise the target\'s "max_steps"',
  );
}
