import * as v from "valibot";
import { fields } from "../../base/lang/shape.ts";
import { anyJson, filledText, mappingOf, wholeNumber } from "../../base/lang/value_shapes.ts";
import type { Stubs } from "../../base/model/stubs.ts";

/** The most model calls that one turn of a prompt target with stubs makes, unless the target says. */
export const DEFAULT_MAX_STEPS = 20;
export const maxStepsShape = v.optional(wholeNumber(1, 1000));

const HOUR_MS = 3_600_000;

const stubShape = fields({
  when: v.optional(filledText),
  result: v.optional(anyJson),
  error: v.optional(filledText),
  delay_ms: v.optional(wholeNumber(0, HOUR_MS)),
  times: v.optional(wholeNumber(1)),
});

export const stubsShape: v.GenericSchema<Stubs> = mappingOf(v.pipe(v.array(stubShape), v.nonEmpty()));

export const mcpShape = v.optional(v.union([
  v.literal(true),
  fields({
    command: v.optional(v.pipe(v.array(v.string()), v.nonEmpty())),
    url: v.optional(filledText),
    headers: v.optional(mappingOf(v.string())),
    live: v.optional(v.array(filledText)),
  }),
]));
