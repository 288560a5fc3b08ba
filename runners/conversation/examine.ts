import { sharedTransform, type Transform } from "../../assertions/transform.ts";
import type { GradingContext, SeenTurn } from "../../assertions/types.ts";
import type { Json } from "../../base/model/json.ts";
import type { RawTurn, Reply } from "../../base/model/sample.ts";
import { turnOf } from "../../base/model/turns.ts";
import type { Case } from "../../suite/types.ts";
import { isStoredAnswer } from "../answers.ts";
import { type Contract, underContract } from "../tool_contract.ts";
import { type CheckedTurn, joinTurns, saidIn, transcriptOf } from "./join_turns.ts";

/** The turns of one sample on their way to being graded. */
export class ExaminedTurns {
  readonly #turns: CheckedTurn[];
  readonly #prompts: (string | undefined)[];
  #whole?: Partial<Reply>;
  /** The target's transform, until `readAnswers` has applied it. */
  #unapplied?: Transform;

  constructor(raw: RawTurn[], readonly testCase: Case, contract: Contract, transform: Transform | undefined) {
    this.#turns = raw.map(({ prompt: _, passed: _recorded, ...turn }) => (
      { ...underContract(turn, contract), input: turn.input }
    ));
    this.#prompts = raw.map(({ prompt }) => prompt);
    this.#unapplied = raw.some(isStoredAnswer) ? undefined : transform;
  }

  /** The conversation as one reply. */
  get whole(): Partial<Reply> {
    if (this.#whole) return this.#whole;
    const joined = joinTurns(this.#turns);
    const spelt = this.testCase.conversation!.as_transcript && { output: transcriptOf(this.#turns) };
    return this.#whole = spelt ? { ...joined, ...spelt, output_is_json: undefined } : joined;
  }

  /** Puts each answer through the target's transform. */
  async readAnswers(context: GradingContext): Promise<void> {
    if (!this.#unapplied) return;
    for (const [index, turn] of this.#turns.entries()) {
      const read = await this.#unapplied(turn as Reply, { ...context, ...this.#askedIn(index) });
      this.#turns[index] = { ...read, input: turn.input };
    }
    this.#unapplied = this.#whole = undefined;
  }

  /** What assertions see. For a case's own, the input is the conversation up to the last answer. */
  contextOver(context: GradingContext): GradingContext {
    const isSpoken = this.testCase.conversation!.turns.every(({ input }) => input !== undefined);
    const said = saidIn(this.#turns).slice(0, this.#turns.at(-1)?.output === undefined ? undefined : -1);
    return {
      ...context,
      input: isSpoken ? said as unknown as Json : undefined,
      prompt: this.#prompts.at(-1),
      turn: (number) => this.#seenIn(number, context),
    };
  }

  #askedIn(index: number): Omit<SeenTurn, "reply"> {
    const scripted = this.testCase.conversation!.turns[index];
    const input = scripted ? scripted.input : this.#turns[index].input;
    return { input, variables: scripted?.variables ?? this.testCase.variables, prompt: this.#prompts[index] };
  }

  async #seenIn(number: number, context: GradingContext): Promise<SeenTurn | undefined> {
    let reply: Partial<Reply> | undefined = turnOf(this.whole, number);
    if (!reply) return undefined;
    const asked = this.#askedIn(number - 1);
    const { transform } = this.testCase;
    const rewrites = [this.#unapplied, transform && sharedTransform(transform, context.dir)];
    for (const rewrite of reply.output === undefined ? [] : rewrites) {
      if (rewrite) reply = await rewrite(reply as Reply, { ...context, ...asked });
    }
    return { reply, ...asked };
  }
}
