import { publicChange } from "../change/public_change.ts";
import type { Change } from "../change/types.ts";
import { itemsOf, type Values } from "./scope.ts";
import { BINDINGS, type Collection } from "./shape.ts";

/** What a message sees when it is worded for others: the values of the change's public copy, made on first use. */
export class PublicValues {
  #values?: Values;
  readonly #twins = new Map<Collection, Map<object, object>>();

  constructor(readonly original: Values, readonly change: Change, readonly valuesOf: (change: Change) => Values) {}

  /** The public values, with the twin of `item` bound to the name that `each` gives it. */
  at(each: Collection | undefined, item: object): Values {
    const values = this.#values ??= this.#make();
    if (!each) return values;
    values[BINDINGS[each]] = this.#twinOf(item, each, values);
    return values;
  }

  #twinOf(item: object, each: Collection, values: Values): object | undefined {
    if (each !== "groups" && values[each] === this.original[each]) return item;
    const twins = this.#twins.getOrInsertComputed(each, () => {
      const copies = itemsOf(values, each);
      const byOriginal = new Map<object, object>();
      itemsOf(this.original, each).forEach((one, index) => byOriginal.set(one, copies[index]));
      return byOriginal;
    });
    return twins.get(item);
  }

  /** A list that held nothing private is not converted a second time. */
  #make(): Values {
    const copy = publicChange(this.change);
    const fresh = this.valuesOf(copy);
    const values: Values = {};
    for (const name of Object.keys(fresh) as (keyof Change)[]) {
      const source = Array.isArray(copy[name]) && copy[name] === this.change[name] ? this.original : fresh;
      Object.defineProperty(values, name, { get: () => source[name], enumerable: true });
    }
    return values;
  }
}
