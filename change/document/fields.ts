// The change document is declared once, as plain data, in this folder. Its TypeScript types, its validator, its JSON
// Schema, its CEL types and the examples of policy tests all follow from that. JSR cannot infer types from calls, which
// is why the declaration is not a valibot schema.
import type { Json, JsonObject } from "../../base/model/json.ts";

/** What each simple type is in TypeScript. An `int` is a count, so it is never negative. */
export interface SimpleTypes {
  string: string;
  bool: boolean;
  int: number;
  double: number;
  mapping: JsonObject;
  json: Json;
}

/** One field of a record. */
export interface Field {
  /** A simple type, the only texts that it can be, or the fields of a record. */
  type: keyof SimpleTypes | readonly string[] | Fields;
  /** It holds a list of that type. */
  list?: true;
  /** It maps names to that type. A saved document that lacks it has none. */
  map?: true;
  optional?: true;
  /** Its value where a saved document lacks it, as one of an older version does. */
  default?: string | number | boolean;
  /** Its value in a policy test that does not give it. Without this, it is empty, zero or the first choice. */
  example?: string | number | boolean;
}

/** The fields of one kind of record. */
export type Fields = { readonly [name: string]: Field };

/** The TypeScript type of a record. Editors show each field's comment on it. */
export type RecordOf<F> =
  & { -readonly [K in keyof F as F[K] extends { optional: true } ? never : K]: ValueOf<F[K]> }
  & { -readonly [K in keyof F as F[K] extends { optional: true } ? K : never]?: ValueOf<F[K]> };

type ValueOf<F> = F extends { type: infer T }
  ? (F extends { list: true } ? ItemOf<T>[] : F extends { map: true } ? Record<string, ItemOf<T>> : ItemOf<T>)
  : never;

type ItemOf<T> = T extends keyof SimpleTypes ? SimpleTypes[T]
  : T extends readonly (infer Choice)[] ? Choice
  : RecordOf<T>;

export function isRecord(type: Field["type"]): type is Fields {
  return typeof type === "object" && !Array.isArray(type);
}
