import { sleep } from "../../base/host/waiting.ts";
import { messageOf } from "../../base/model/errors.ts";
import type { Json } from "../../base/model/json.ts";
import type { Stub, Stubs } from "../../base/model/stubs.ts";
import { compileWhen, stubsFor } from "../../suite/stubs/stubs.ts";

/** Nothing may answer a call, which makes its sample an error. The message holds no argument values. */
export class UnansweredCall extends Error {
  constructor(tool: string, reason: string, help: string) {
    super(`Cannot answer a call of "${tool}": ${reason}\nhelp: ${help}`);
  }
}

type Condition = Awaited<ReturnType<typeof compileWhen>>;

/** Many cases share a condition, and every sample asks for its own. */
const conditions = new Map<string, Condition>();

/** The stubs of one sample, which know how often each has answered. */
export class StubbedTools {
  readonly #stubs?: Stubs;
  /** By tool, and then by the entry's place: YAML's aliases let two tools share one entry. */
  readonly #uses = new Map<string, number[]>();

  private constructor(stubs?: Stubs) {
    this.#stubs = stubs;
  }

  static async open(stubs: Stubs | undefined): Promise<StubbedTools> {
    for (const { when } of Object.values(stubs ?? {}).flat()) {
      if (when !== undefined && !conditions.has(when)) conditions.set(when, await compileWhen(when));
    }
    return new StubbedTools(stubs);
  }

  has(tool: string): boolean {
    return stubsFor(this.#stubs, tool) !== undefined;
  }

  /** The first entry that matches and is not used up, once its delay is over. Throws an `UnansweredCall`. */
  async answer(tool: string, args: Json, signal: AbortSignal): Promise<Stub> {
    const stub = this.#take(tool, args);
    if (stub.delay_ms) await sleep(stub.delay_ms, signal);
    return stub;
  }

  #take(tool: string, args: Json): Stub {
    const entries = stubsFor(this.#stubs, tool);
    if (!entries) throw new UnansweredCall(tool, "the case has no stub for it", 'add one under "stubs"');
    const uses = this.#uses.getOrInsert(tool, entries.map(() => 0));
    const index = entries.findIndex(({ when, times = Infinity }, index) =>
      uses[index] < times && holds(when, tool, args)
    );
    if (index < 0) {
      const reason = "none of its stubs matches the arguments, or those that do are used up";
      throw new UnansweredCall(tool, reason, 'end its list with an entry that has no "when" and no "times"');
    }
    uses[index]++;
    return entries[index];
  }
}

/** A condition that cannot be evaluated is not false: a misspelt argument would then pick the wrong entry. */
function holds(when: string | undefined, tool: string, args: Json): boolean {
  try {
    return when === undefined || conditions.get(when)!(args);
  } catch (error) {
    const reason = `the "when" of a stub cannot be evaluated: ${messageOf(error).split("\n")[0]}`;
    throw new UnansweredCall(tool, reason, "guard an argument that may be absent with has(args.NAME)");
  }
}
