/** Any value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A JSON object. */
export interface JsonObject {
  /** Any member. */
  [key: string]: Json;
}

/** Deeper values would overflow the stack of whatever walks them next. */
export const MAX_DEPTH = 100;

const ITEMS_PER_PIECE = 200;

/** An integer that a number would round, as made by `JSON.rawJSON`. `JSON.stringify` writes its digits unquoted. */
export type LongInteger = { readonly rawJSON: string };

const { rawJSON, isRawJSON } = JSON as unknown as {
  rawJSON(digits: string): LongInteger;
  isRawJSON(value: unknown): boolean;
};

/** A long integer is a leaf: whatever walks or copies JSON must pass it on as it is. */
export function isLongInteger(value: unknown): value is LongInteger {
  return isRawJSON(value);
}

/** The integer that `digits` spell, exactly. */
export function integerOf(digits: string): number | LongInteger {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : rawJSON(BigInt(digits).toString());
}

/** A replacer with which `JSON.stringify` writes a bigint as its digits. */
export function exactly(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? integerOf(String(value)) : value;
}

/**
 * Sixteen digits that start a value. Spelling out the first eight lets V8 skip through text ten times as fast, and the
 * first look back gives up early on the quoted ids and times that spans are full of.
 */
const LONG_DIGITS = /\d\d\d\d\d\d\d\d(?<![\d"]\d{8})\d{8}(?<=(?:^|[:,[])\s*-?\d{16})/;

/** `JSON.parse`, except that integers keep all their digits. Only text that may hold a long one pays for that. */
export function parseExact(text: string): Json {
  if (!LONG_DIGITS.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, context?: { source: string }) => {
    return typeof value === "number" && /^-?\d{16,}$/.test(context!.source) ? integerOf(context!.source) : value;
  });
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isRawJSON(value);
}

/** The value with each text in it changed. `change` is also given the nearest key above the text. */
export function mapTexts(value: Json, change: (text: string, key: string) => Json, key: string = ""): Json {
  if (typeof value === "string") return change(value, key);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, key));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapTexts(member, change, key)]));
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (value === undefined) return "null";
  if (typeof value !== "object" || value === null || isRawJSON(value)) return JSON.stringify(value) ?? "null";
  let members = "";
  if (Array.isArray(value)) {
    for (const item of value) members += `${members && ","}${canonicalJson(item)}`;
    return `[${members}]`;
  }
  for (const key of Object.keys(value).sort()) {
    const member = (value as JsonObject)[key];
    if (member !== undefined) members += `${members && ","}${JSON.stringify(key)}:${canonicalJson(member)}`;
  }
  return `{${members}}`;
}

/** What `JSON.stringify` gives, in pieces, so that a document with long lists is never in memory a second time. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (!holdsLongList(value)) return yield JSON.stringify(value);
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at += ITEMS_PER_PIECE) {
      yield (at === 0 ? "[" : ",") + JSON.stringify(value.slice(at, at + ITEMS_PER_PIECE)).slice(1, -1);
    }
    return yield "]";
  }
  for (const [at, [key, member]] of Object.entries(value!).filter((entry) => entry[1] !== undefined).entries()) {
    yield `${at === 0 ? "{" : ","}${JSON.stringify(key)}:`;
    yield* jsonPieces(member);
  }
  yield "}";
}

function holdsLongList(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > ITEMS_PER_PIECE;
  return isObject(value) && Object.values(value).some(holdsLongList);
}

/** The value at a path like `choices.0.text` or `choices[0].text`. The empty path is the value itself. */
export function valueAt(value: unknown, path: string): Json | undefined {
  for (const key of pathKeys(path)) value = typeof value === "object" ? ownMember(value, key) : undefined;
  return value as Json | undefined;
}

/** Text stays as it is; any other value becomes JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value) ?? "";
}

/** The value that `text` holds, or `undefined` when it is not JSON. */
export function tryJson(text: string): Json | undefined {
  return tryParsing(text, JSON.parse);
}

/** Like `tryJson`, for text whose integers must keep all their digits. */
export function tryExact(text: string): Json | undefined {
  return tryParsing(text, parseExact);
}

function tryParsing(text: string, parse: (text: string) => Json): Json | undefined {
  // An exception costs far more than a look at how the text starts.
  if (!/^\s*([[{"\d-]|true|false|null)/.test(text)) return undefined;
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export function nestsTooDeep(value: unknown, allowed: number = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (allowed === 0) return true;
  if (Array.isArray(value)) return value.some((item) => nestsTooDeep(item, allowed - 1));
  for (const key in value) if (nestsTooDeep((value as JsonObject)[key], allowed - 1)) return true;
  return false;
}

/** Names like `constructor` are ordinary data, and missing unless the data has them. */
export function ownMember(holder: unknown, key: string): Json | undefined {
  return holder !== undefined && holder !== null && Object.hasOwn(holder, key)
    ? (holder as JsonObject)[key]
    : undefined;
}

/** The keys of a path like `items.*.id` or `items[0].id`. */
export function pathKeys(path: string): string[] {
  return path.match(/[^.[\]]+/g) ?? [];
}
