import type { Step } from "../base/model/sample.ts";
import type { Call } from "./types.ts";

/** The calls of a conversation that wait for their results. Either side may lack an id, and ids repeat. */
export class OpenCalls {
  #waiting = new Map<string, Step[]>();
  #answered = new Set<Step>();

  /** A result goes to the latest turn that has a call for it, and there to the first. */
  addTurn(calls: { id?: string; step: Step }[]): void {
    for (const { id, step } of calls.toReversed()) {
      const keys = id === undefined ? [`no id ${step.name}`, "no id "] : [`id ${id}`];
      for (const key of [...keys, `any ${step.name}`, "any "]) this.#waiting.getOrInsert(key, []).push(step);
    }
  }

  /** Gives a result to its call. False if no call asked for it. */
  answer({ id, name = "", result }: Call): boolean {
    const step = id === undefined ? this.#take(`any ${name}`) : this.#take(`id ${id}`) ?? this.#take(`no id ${name}`);
    if (step && result !== undefined) step.output = result;
    const isRepeat = id !== undefined && this.#waiting.has(`id ${id}`) && this.#waiting.has(`any ${name}`);
    return step !== undefined || isRepeat;
  }

  #take(key: string): Step | undefined {
    const steps = this.#waiting.get(key) ?? [];
    while (this.#answered.has(steps.at(-1)!)) steps.pop();
    const step = steps.pop();
    if (step) this.#answered.add(step);
    return step;
  }
}
