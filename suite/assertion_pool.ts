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
  async compile(): Promise<Assertion[]> {
    const results = await Promise.allSettled(this.#distinct.map(({ part, dir }) => {
      const spec = this.problems.attempt(() => part.parse(assertionShape));
      return spec && compileAssertion(spec as AssertionSpec, dir);
    }));
    return results.map((result, index) => {
      if (result.status === "fulfilled") return result.value;
      const help = result.reason instanceof InputError ? result.reason.diagnostics[0].help : undefined;
      this.problems.add(this.#distinct[index].part.locate(), messageOf(result.reason), help);
    }) as Assertion[];
  }
}
