import { toCel } from "../base/lang/cel.ts";
import { UnusableValue } from "../base/lang/cel_conversions.ts";
import { finishedBefore } from "../base/model/calls.ts";

/** How a view gets the value of one field. */
interface Reading {
  convert?: (value: never) => unknown;
  default?: unknown;
  linked?: true;
}

interface Stored extends Record<string, unknown> {
  case_id?: string;
  unknown_fields?: string[];
}

/** A record of the change document as CEL reads it. No field is copied or converted until it is read. */
export class View {
  readonly #stored: Stored;
  /** Arguments and results, which are walked whole to convert them. */
  #converted?: Record<string, unknown>;
  #sampleCalls: View[] | undefined;
  #linkedCount = 0;

  constructor(stored: object) {
    this.#stored = stored as Stored;
  }

  static read(view: View, name: string, { convert, default: absent, linked }: Reading): unknown {
    if (view.#stored.unknown_fields?.includes(name)) {
      const help = 'the record of that sample is incomplete: "driftgate show RUN --case ID" says what it lacks';
      throw new UnusableValue(`"${name}" is unknown`, help);
    }
    if (linked) return view.#sampleCalls!.slice(0, view.#linkedCount);
    const value = view.#stored[name];
    if (value === undefined) return absent === undefined || !convert ? absent : convert(absent as never);
    if (convert === toCel) return (view.#converted ??= {})[name] ??= toCel(value);
    return convert ? convert(value as never) : value;
  }

  /** Gives each call the ones before it, and each sample its calls. They share one list for each sample. */
  static link(calls: View[], samples: View[] = []): void {
    const bySample = Map.groupBy(calls, (call) => sampleKey(call.#stored));
    for (const sampleCalls of bySample.values()) {
      const counts = finishedBefore(sampleCalls.map((call) => call.#stored as { turn?: number }));
      for (const [index, call] of sampleCalls.entries()) {
        call.#sampleCalls = sampleCalls;
        call.#linkedCount = counts[index];
      }
    }
    for (const sample of samples) {
      sample.#sampleCalls = bySample.get(sampleKey(sample.#stored)) ?? [];
      sample.#linkedCount = Infinity;
    }
  }
}

/** CEL knows a record's type by its class, so each kind of record has its own. */
export function viewClass(fields: Map<string, Reading>): new (stored: object) => View {
  class RecordView extends View {}
  for (const [name, field] of fields) {
    Object.defineProperty(RecordView.prototype, name, {
      // To print each call with all those before it, and each of those likewise, would never end.
      enumerable: name !== "before",
      get(this: View): unknown {
        return View.read(this, name, field);
      },
    });
  }
  return RecordView;
}

/** The same for a sample, and for each of its calls and arguments. */
export function sampleKey(item: Partial<Record<"case_id" | "form" | "sample" | "index", unknown>>): string {
  return `${item.sample ?? item.index} ${item.form} ${item.case_id}`;
}
