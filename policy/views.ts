import { toCel } from "../base/lang/cel.ts";
import { UnusableValue } from "../base/lang/cel_conversions.ts";
import { finishedBefore } from "../base/model/calls.ts";

const UNKNOWN_HELP =
  "a run was redacted or recorded in part: have the agent's tracing keep whole arguments and results";

/** How a view gets the value of one field. */
interface Reading {
  convert?: (value: never) => unknown;
  default?: unknown;
  linked?: true;
}

interface Stored extends Record<string, unknown> {
  case_id?: string;
  turn?: number;
  unknown_fields?: string[];
}

type Reader = (view: View) => unknown;

/** Gives the calls that a view's linked field holds. */
type Linker = (view: View) => View[];

/** A record of the change document as CEL reads it. No field is copied or converted until it is read. */
export class View {
  readonly #stored: Stored;
  /** Arguments and results, which are walked whole to convert them. */
  #converted?: Record<string, unknown>;
  #linker?: Linker;

  constructor(stored: object) {
    this.#stored = stored as Stored;
  }

  /** CEL knows a record's type by its class, so each kind of record has its own. */
  static classFor(readers: Map<string, Reader>): new (stored: object) => View {
    class RecordView extends View {}
    for (const [name, read] of readers) {
      const get = function (this: View): unknown {
        return read(this);
      };
      // To print each call with all those before it, and each of those likewise, would never end.
      Object.defineProperty(RecordView.prototype, name, { get, enumerable: name !== "before" });
    }
    return RecordView;
  }

  /** Reads one field. A record that `mayBePartial` can list it as unknown. */
  static readerOf(name: string, { convert, default: absent, linked }: Reading, mayBePartial: boolean): Reader {
    const isJson = convert === toCel;
    return (view) => {
      const stored = view.#stored;
      if (mayBePartial && stored.unknown_fields?.includes(name)) {
        throw new UnusableValue(`"${name}" is unknown`, UNKNOWN_HELP);
      }
      if (linked) return view.#linker!(view);
      let value = stored[name];
      if (value === undefined) value = absent;
      if (value === undefined || !convert) return value;
      return isJson ? (view.#converted ??= {})[name] ??= toCel(value) : convert(value as never);
    };
  }

  /** Gives each call the ones before it. They are worked out when a rule first asks for any. */
  static linkCalls(calls: View[]): void {
    let places: Map<View, { sampleCalls: View[]; finished: number }> | undefined;
    const linker: Linker = (call) => {
      places ??= new Map(
        View.#bySample(calls).values().flatMap((sampleCalls) => {
          const counts = finishedBefore(sampleCalls.map((one) => one.#stored));
          return sampleCalls.map((one, index) => [one, { sampleCalls, finished: counts[index] }] as const);
        }),
      );
      const { sampleCalls, finished } = places.get(call)!;
      return sampleCalls.slice(0, finished);
    };
    for (const call of calls) call.#linker = linker;
  }

  /** Gives each sample its calls. */
  static linkSamples(samples: View[], calls: View[]): void {
    const bySample = View.#bySample(calls);
    const linker: Linker = (sample) => bySample.get(sampleKey(sample.#stored)) ?? [];
    for (const sample of samples) sample.#linker = linker;
  }

  static #bySample(calls: View[]): Map<string, View[]> {
    return Map.groupBy(calls, (call) => sampleKey(call.#stored));
  }
}

/** The same for a sample, and for each of its calls and arguments. */
export function sampleKey(item: Partial<Record<"case_id" | "form" | "sample" | "index", unknown>>): string {
  return `${item.sample ?? item.index} ${item.form} ${item.case_id}`;
}
