import { compileAssertion } from "../assertions/compile.ts";
import { assertionShape } from "../assertions/shape.ts";
import type { Assertion, AssertionSpec } from "../assertions/types.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";

/** A suite's distinct assertions. Each is checked and compiled once, however many cases have it. */
export class AssertionPool {
  /** By folder and content, since paths in an assertion start at its folder. */
  readonly #indexes = new Map<string, Map<string, number>>();
  readonly #distinct: { part: Part; dir: string }[] = [];

  constructor(readonly problems: Problems) {}

  /** Where each assertion of the list will stand in the result of `compile`. */
  add(list: Part, dir: string): number[] {
    const indexes = this.#indexes.getOrInsertComputed(dir, () => new Map());
    return list.items().map((part) =>
      indexes.getOrInsertComputed(JSON.stringify(part.value), () => this.#distinct.push({ part, dir }) - 1)
    );
  }

  /** The place of one that has a problem is empty. */
  async compile(): Promise<Assertion[]> {
    const compiled: unknown[] = [];
    for (const { part, dir } of this.#distinct) {
      compiled.push(
        await compileAssertion(part.value as AssertionSpec, dir).catch((error) => this.#explain(part, error)),
      );
    }
    return compiled as Assertion[];
  }

  /** Compiling checks the shape too, but only checking it here gives each field's position. */
  #explain(part: Part, error: unknown): void {
    if (!this.problems.attempt(() => part.parse(assertionShape))) return;
    const help = error instanceof InputError ? error.diagnostics[0].help : undefined;
    this.problems.add(part.locate(), messageOf(error), help);
  }
}
