import { compileAssertion } from "../assertions/compile.ts";
import { assertionShape } from "../assertions/shape.ts";
import type { Assertion, AssertionSpec } from "../assertions/types.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";

/** With all of a large suite's assertions in flight, their promises would take more memory than the suite. */
const BATCH = 200;

/** A suite's distinct assertions. Each is checked and compiled once, however many cases have it. */
export class AssertionPool {
  /** By folder, since paths in an assertion start there, and then by content. */
  readonly #indexes = new Map<string, Map<string, number>>();
  readonly #distinct: { part: Part; dir: string }[] = [];

  constructor(readonly problems: Problems) {}

  /** Where each assertion of the list will stand in the result of `compile`. */
  add(list: Part, dir: string): number[] {
    if (!Array.isArray(list.value)) return [];
    const indexes = this.#indexes.getOrInsertComputed(dir, () => new Map());
    return list.value.map((spec, position) => {
      const key = JSON.stringify(spec);
      let index = indexes.get(key);
      if (index === undefined) {
        index = this.#distinct.push({ part: list.get(position), dir }) - 1;
        indexes.set(key, index);
      }
      return index;
    });
  }

  /** The place of one that has a problem is empty. */
  async compile(): Promise<Assertion[]> {
    const compiled: unknown[] = [];
    for (let start = 0; start < this.#distinct.length; start += BATCH) {
      const batch = this.#distinct.slice(start, start + BATCH).map(({ part, dir }) =>
        compileAssertion(part.value as AssertionSpec, dir).catch((error) => this.#explain(part, error))
      );
      compiled.push(...await Promise.all(batch));
    }
    return compiled as Assertion[];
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
