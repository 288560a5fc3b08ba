import { worse } from "./call_result.ts";
import type { Call } from "./types.ts";

/** The calls of a conversation that wait for their results. Either side may lack an id, and ids repeat. */
export class OpenCalls {
  #waiting = new Map<string, Call[]>();
  #answered = new Set<Call>();

  /** A result goes to the latest turn that has a call for it, and there to the first. */
  addTurn(calls: Call[]): void {
    for (const call of calls.toReversed()) {
      const keys = call.id === undefined ? [`no id ${call.name}`, "no id "] : [`id ${call.id}`];
      for (const key of [...keys, `any ${call.name}`, "any "]) this.#waiting.getOrInsert(key, []).push(call);
    }
  }

  /** Gives a result to its call. False if no call asked for it. */
  answer({ id, name = "", result, status }: Call): boolean {
    const call = id === undefined ? this.#take(`any ${name}`) : this.#take(`id ${id}`) ?? this.#take(`no id ${name}`);
    if (call) {
      if (result !== undefined) call.result = result;
      call.status = worse(call.status, status);
    }
    const isRepeat = id !== undefined && this.#waiting.has(`id ${id}`) && this.#waiting.has(`any ${name}`);
    return call !== undefined || isRepeat;
  }

  #take(key: string): Call | undefined {
    const calls = this.#waiting.get(key) ?? [];
    while (this.#answered.has(calls.at(-1)!)) calls.pop();
    const call = calls.pop();
    if (call) this.#answered.add(call);
    return call;
  }
}
