import * as v from "valibot";
import { fields } from "../base/lang/shape.ts";
import { anyJson, filledText, wholeNumber } from "../base/lang/value_shapes.ts";
import { isObject } from "../base/model/json.ts";

export const MAX_TURNS = 200;
export const DEFAULT_MAX_TURNS = 10;

export const userShape = fields({ persona: filledText, max_turns: v.optional(wholeNumber(1, MAX_TURNS)) });

/** A turn's `input` is required. The loader says so itself, in words that also fit an empty one. */
export function turnsShape<Assertion extends v.GenericSchema>(assertion: Assertion) {
  const turn = fields({ input: v.optional(anyJson), assertions: v.optional(v.array(assertion)) });
  return v.pipe(v.array(turn), v.nonEmpty());
}

/** In a flat record or a table, `turns` and `user` are variables like any other, unless they plainly hold these. */
export function holdsConversation(key: string, value: unknown): boolean {
  const hasAny = (item: unknown, ...keys: string[]): boolean => isObject(item) && keys.some((key) => key in item);
  if (key === "user") return hasAny(value, "persona", "max_turns");
  return key === "turns" && Array.isArray(value) && value.some((turn) => hasAny(turn, "input", "assertions"));
}
