import { compileAssertion } from "../assertions/compile.ts";
import { assertionShape } from "../assertions/shape.ts";
import type { Assertion, AssertionSpec } from "../assertions/types.ts";
import { InputError, messageOf } from "../base/errors.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";

/** A suite's distinct assertions. Each is checked and compiled once, however many cases have it. */
export class AssertionPool {
  readonly #indexes = new Map<string, number>();
  readonly #distinct: { part: Part; dir: string }[] = [];

  constructor(readonly problems: Problems) {}

  /** Where each assertion of the list will stand in the result of `compile`. */
  add(list: Part, dir: string): number[] {
    if (!Array.isArray(list.value)) return [];
    return list.value.map((spec, position) => {
      const key = JSON.stringify(spec) + dir;
      let index = this.#indexes.get(key);
      if (index === undefined) {
        index = this.#distinct.push({ part: list.get(position), dir }) - 1;
        this.#indexes.set(key, index);
      }
      return index;
    });
  }

  /** The place of one that has a problem is empty. */
  compile(): Promise<Assertion[]> {
    const compiling = this.#distinct.map(({ part, dir }) =>
      compileAssertion(part.value as AssertionSpec, dir).catch((error) => this.#explain(part, error))
    );
    return Promise.all(compiling) as Promise<Assertion[]>;
  }

  /** Compiling checks the shape too, but only checking it here gives each field's position. */
  #explain(part: Part, error: unknown): void {
    if (!this.problems.attempt(() => part.parse(assertionShape))) return;
    this.problems.add(
      part.locate(),
      messageOf(error),
      error instanceof InputError ? error.diagnostics[0].help : undefined,
    );
  }
}
