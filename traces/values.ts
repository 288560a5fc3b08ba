import { isObject, type Json, type JsonObject, MAX_DEPTH, nestsTooDeep, tryJson } from "../base/model/json.ts";
import type { Usage } from "../base/model/sample.ts";

/** The top-level values of a file, with lists opened: a list and one value a line are the same thing. */
export function itemsOf(documents: Json[]): Json[] {
  if (nestsTooDeep(documents, MAX_DEPTH + 1)) throw new Error(`it nests deeper than ${MAX_DEPTH} levels`);
  return documents.flatMap((document) => document);
}

/** A name or id as text. An empty one is none. */
export function nameOf(value: Json | undefined): string | undefined {
  return typeof value === "number" ? String(value) : typeof value === "string" && value !== "" ? value : undefined;
}

export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A count or price, which some exporters write as text. */
export function amountOf(value: Json | undefined): number | undefined {
  const amount = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof amount === "number" && Number.isFinite(amount) && amount >= 0 ? amount : undefined;
}

/** The list or mapping that a text spells in JSON. Any other value stays as it is. */
export function decoded(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value ?? undefined;
  const inner = tryJson(value);
  if (nestsTooDeep(inner)) throw new Error(`JSON inside a text nests deeper than ${MAX_DEPTH} levels`);
  return inner ?? value;
}

/** Zero can mean unknown: no model call uses no tokens at all, and a tool that knows no price writes a cost of 0. */
export function usageOf(input?: Json, output?: Json, cost?: Json): Usage | undefined {
  const [input_tokens, output_tokens, cost_usd] = [amountOf(input), amountOf(output), amountOf(cost)];
  const tokens = input_tokens || output_tokens ? withoutGaps({ input_tokens, output_tokens }) : undefined;
  return cost_usd ? { ...tokens, cost_usd } : tokens;
}

export function withoutGaps<T extends object>(value: T): T {
  return fillGaps({} as T, value);
}

/** Gives `target` each field that it lacks and `source` has. */
export function fillGaps<T extends object>(target: T, source: T | undefined): T {
  for (const key in source) if (target[key] === undefined && source[key] !== undefined) target[key] = source[key];
  return target;
}
