import { asText, isLongInteger, isObject, type Json, tryExact } from "../base/model/json.ts";

/** Tells whether a call's value counts as the one that an assertion names. */
export type Likeness = (actual: Json | undefined, wanted: Json) => boolean;

export const exactly: Likeness = (actual, wanted) => actual === wanted;

/** For a value from a table, whose cells are all text: `42`, `TRUE` and `["a"]` also match what they spell. */
export const asSpelt: Likeness = (actual, wanted) => {
  if (typeof wanted !== "string" || typeof actual === "string") return actual === wanted;
  const spelt = valueOfText(wanted);
  return spelt !== undefined && includes(actual, spelt, exactly);
};

/** For what is forbidden. A tool would take `42`, `"42"` and `"042"` for one order, so each of them counts. */
export const inAnyType: Likeness = (actual, wanted) => {
  if (typeof actual === "string" && typeof wanted === "string") return actual.trim() === wanted.trim();
  if (typeof actual === "string") return spells(actual, wanted, (spelt) => includes(spelt, wanted, inAnyType));
  if (typeof wanted === "string") return spells(wanted, actual, (spelt) => includes(actual, spelt, inAnyType));
  return actual === wanted;
};

/** Mappings may have more keys than are asked for; lists must have the same length. */
export function includes(actual: Json | undefined, wanted: Json, alike: Likeness): boolean {
  if (Array.isArray(wanted) && Array.isArray(actual)) {
    return actual.length === wanted.length && wanted.every((item, i) => includes(actual[i], item, alike));
  }
  // YAML reads a long integer as text, and a suite in JSON rounds it.
  if (isLongInteger(actual) && Number(actual.rawJSON) === wanted && actual.rawJSON !== String(wanted)) {
    if (alike === inAnyType) return true;
    throw new Error(`the integer in "args" was rounded to ${wanted}: write it in quotes`);
  }
  if (isLongInteger(actual) || isLongInteger(wanted)) return asText(actual).trim() === asText(wanted).trim();
  if (isObject(wanted) && isObject(actual)) {
    return Object.keys(wanted).every((key) => Object.hasOwn(actual, key) && includes(actual[key], wanted[key], alike));
  }
  return alike(actual, wanted);
}

function spells(text: string, value: Json | undefined, matches: (spelt: Json) => boolean): boolean {
  if (typeof value === "number") return /\d/.test(text) && Number(text) === value;
  const spelt = valueOfText(text);
  return spelt !== undefined && matches(spelt);
}

/** The number, truth value, list or mapping that a text spells. A spreadsheet writes `TRUE`. */
function valueOfText(text: string): Json | undefined {
  const value = tryExact(/^\s*(true|false)\s*$/i.test(text) ? text.toLowerCase() : text);
  return typeof value === "string" ? undefined : value;
}
