import {
  isLongInteger,
  isObject,
  type Json,
  type JsonObject,
  MAX_DEPTH,
  nestsTooDeep,
  tryExact,
} from "../base/model/json.ts";

/** The top-level values of a file, with lists opened: a list and one value a line are the same thing. */
export function itemsOf(documents: Json[]): Json[] {
  if (nestsTooDeep(documents, MAX_DEPTH + 1)) throw new Error(`it nests deeper than ${MAX_DEPTH} levels`);
  return documents.flatMap((document) => document);
}

/** The logs of several sessions in a row, each from its opening line. Opening lines in a row are of one session. */
export function sessionsIn(lines: JsonObject[], isOpening: (line: JsonObject) => boolean): JsonObject[][] {
  const sessions: JsonObject[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 || (isOpening(line) && !isOpening(lines[index - 1]))) sessions.push([]);
    sessions.at(-1)!.push(line);
  }
  return sessions;
}

/** A name or id as text. An empty one is none. */
export function nameOf(value: Json | undefined): string | undefined {
  if (typeof value === "string") return value || undefined;
  if (typeof value === "number") return String(value);
  return value && isLongInteger(value) ? value.rawJSON : undefined;
}

export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A count or price, which some exporters write as text. */
export function amountOf(value: Json | undefined): number | undefined {
  if (value === undefined) return undefined;
  const amount = typeof value === "number" ? value : Number(nameOf(value)?.trim() || NaN);
  return Number.isFinite(amount) && amount >= 0 ? amount : undefined;
}

/** The list or mapping that a text spells in JSON. Any other value stays as it is. */
export function decoded(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value ?? undefined;
  const inner = tryExact(value);
  if (value.length > 2 * MAX_DEPTH && nestsTooDeep(inner)) {
    throw new Error(`JSON inside a text nests deeper than ${MAX_DEPTH} levels`);
  }
  return inner ?? value;
}

/** Whether a value that `decoded` gave is text that opens as JSON does. A length limit leaves such text. */
export function isCutJson(value: Json | undefined): boolean {
  return typeof value === "string" && /^\s*(\[\s*)?\{\s*("|$)|^\s*\[\s*"/.test(value);
}

export function withoutGaps<T extends object>(value: T): T {
  const filled = {} as T;
  for (const key in value) if (value[key] !== undefined) filled[key] = value[key];
  return filled;
}

/** Gives `target` each field that it lacks and `source` has. */
export function fillGaps<T extends object>(target: T, source: T | undefined): T {
  for (const key in source) if (source[key] !== undefined && target[key] === undefined) target[key] = source[key];
  return target;
}
