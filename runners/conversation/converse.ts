import { mostTurns, type ScriptedTurn } from "../../base/model/conversation.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { isObject, type Json, tryJson } from "../../base/model/json.ts";
import type { Message } from "../../base/model/provider.ts";
import { FailedAnswer, type RawReply, type RawTurn, totalUsage } from "../../base/model/sample.ts";
import type { EarlierTurn } from "../../suite/render_prompt.ts";
import { messagesOf, type Turn } from "../turn.ts";
import type { Job, Runner } from "../types.ts";
import type { Simulator, Utterance } from "./simulator.ts";

/** Who takes part in a conversation. */
interface Parties {
  runner: Runner;
  simulator?: Simulator;
}

/**
 * Takes the target through a case's conversation, and gives the last answer with every turn under `turns`. If either
 * side fails, a `FailedAnswer` holds the turns until then.
 */
export async function converse(start: Turn, job: Job, parties: Parties, signal: AbortSignal): Promise<RawReply> {
  const conversation = new LiveConversation(start, job, parties, signal);
  try {
    await conversation.runToEnd();
    return { ...conversation.recorded(), output: conversation.turns.at(-1)!.output! };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new FailedAnswer(messageOf(error), conversation.recorded());
  }
}

class LiveConversation {
  readonly turns: RawTurn[] = [];
  /** What the user and the target have told each other. */
  #said: Message[] = [];
  /** The same, with the tool calls that the target wants to be told of again. */
  #messages: Message[] = [];
  readonly #earlier: EarlierTurn[] = [];
  readonly #utterances: Utterance[] = [];
  /** The last answer waits for the results of tools that nothing runs. */
  #waitsForTools = false;

  constructor(readonly start: Turn, readonly job: Job, readonly parties: Parties, readonly signal: AbortSignal) {}

  async runToEnd(): Promise<void> {
    const conversation = this.start.conversation!;
    while (this.turns.length < mostTurns(conversation)) {
      const next = conversation.turns[this.turns.length] ?? await this.#simulatedTurn();
      if (!next) return;
      await this.#take(next);
    }
  }

  recorded(): Partial<RawReply> {
    return { turns: this.turns, simulator_usage: this.start.stored?.simulator_usage ?? totalUsage(this.#utterances) };
  }

  async #simulatedTurn(): Promise<ScriptedTurn | undefined> {
    const { stored } = this.start;
    const number = this.turns.length + 1;
    // In a replay, the user says the same again.
    if (stored) {
      const turn = stored.turns?.[number - 1];
      return turn && { input: messagesOf(turn.input).at(-1)!.content };
    }
    try {
      const said = number === 1 ? this.start.conversation!.history ?? [] : this.#said;
      const utterance = await this.parties.simulator!.next(this.job, said, this.signal);
      this.#utterances.push(utterance);
      if (utterance.words !== undefined) return { input: utterance.words };
      if (number === 1) throw new Error("it ended the conversation before it said anything");
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new Error(`Cannot simulate the user in turn ${number}: ${messageOf(error)}`);
    }
  }

  async #take(scripted: ScriptedTurn): Promise<void> {
    const number = this.turns.length + 1;
    const history = number === 1 ? this.start.conversation!.history ?? [] : [];
    const spoken = [...history, ...messagesOf(scripted.input)];
    if (this.#waitsForTools && spoken.length > 0) {
      const reason = "the model called a tool, and nothing answers it";
      throw new Error(`Cannot go on after turn ${number - 1}: ${reason}; give the case "stubs"`);
    }
    const messages = [...this.#messages, ...spoken];
    const turn: Turn = { ...this.start, ...scripted, number, messages, earlier: [...this.#earlier] };
    const written = history.length > 0 ? spoken as unknown as Json : scripted.input;

    let answer: RawReply;
    try {
      answer = await this.parties.runner.answer(turn, this.job.repeat, this.signal);
    } catch (error) {
      if (error instanceof InputError) throw error;
      this.turns.push({ ...error instanceof FailedAnswer && error.recorded, input: written, output: undefined });
      throw new Error(`In turn ${number}: ${messageOf(error)}`);
    }
    const { added, message, ...reply } = answer;
    const { output } = reply;
    const prompt = reply.prompt === undefined ? "" : tryJson(reply.prompt) || reply.prompt;
    const input = written ?? lastInputOf(prompt);
    this.turns.push({ ...reply, input });
    this.#earlier.push({ prompt, input, output: reply.output_is_json ? JSON.parse(output) : output });
    this.#waitsForTools = message !== undefined;
    // A turn that is all prompt tells of the earlier ones itself.
    if (spoken.length === 0) return;
    this.#said = [...this.#said, ...spoken, { role: "assistant", content: output }];
    this.#messages = [...messages, ...added ?? [{ role: "assistant", content: output }]];
  }
}

/** What the user said in a rendered prompt: the last message of a chat, or else all of it. */
function lastInputOf(prompt: Json): Json {
  const last = Array.isArray(prompt) ? prompt.at(-1) : undefined;
  return (isObject(last) && last.content) || last || prompt;
}
