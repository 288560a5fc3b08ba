import * as v from "valibot";
import { isObject, type Json, type JsonObject } from "../model/json.ts";

/** Text that is not empty. */
export const filledText: v.GenericSchema<string> = v.pipe(v.string(), v.nonEmpty());

export const anyJson = v.unknown() as v.GenericSchema<Json>;

/** Any mapping, kept as it is. Valibot's own record lets lists in, and drops keys like `constructor`. */
export const anyMapping = mappingOf(v.unknown()) as v.GenericSchema<JsonObject>;

/** Longer waits overflow a timer, which then fires at once. */
export const milliseconds: v.GenericSchema<number> = wholeNumber(1, 2 ** 31 - 1);

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
}

/** A mapping whose values have one shape. It is checked and kept as it is, so that shape cannot transform. */
export function mappingOf<T>(value: v.GenericSchema<T>): v.GenericSchema<Record<string, T>> {
  const record = v.record(v.string(), value);
  const mapping = { ...v.custom(isObject), expects: "Object" };
  return {
    ...record,
    "~run"(dataset, config) {
      const input = dataset.value;
      if (value.type === "unknown" || !isObject(input)) return mapping["~run"](dataset, config);
      return { ...record["~run"](dataset, config), value: input };
    },
  } as v.GenericSchema<Record<string, T>>;
}
