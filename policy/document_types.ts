import type { Environment } from "@marcbachmann/cel-js";
import { toCel } from "../base/lang/cel.ts";
import { CHANGE, RECORDS } from "../change/document/change.ts";
import * as declared from "../change/document/fields.ts";
import type { Detail } from "../change/types.ts";
import { View } from "./views.ts";

/** What CEL knows of one field or variable. */
export interface Field {
  type: string;
  optional?: boolean;
  default?: unknown;
  /** The only texts that it, or each of its items, can be. `tool:NAME` stands for any name. */
  choices?: string[];
  /** Turns its JSON value into the one that CEL needs, where they differ. */
  convert?: (value: never) => unknown;
  /** Gives its value in a view of its record. */
  read?: (view: View) => unknown;
  /** It is not stored: it is a view of the calls of one sample. */
  linked?: true;
  /** Its value may hold tool arguments, though its type does not say so. */
  private?: boolean;
  /** Its value is computed from traces. */
  readsTraces?: boolean;
  /** The details that its value is computed from. */
  reads?: Detail[];
}

export type Fields = Map<string, Field>;

type Class = new (json: never) => object;

interface RecordType extends Field {
  fields: Fields;
  ctor: Class;
}

const SIMPLE_TYPES: Record<keyof declared.SimpleTypes, Field> = {
  string: { type: "string" },
  bool: { type: "bool" },
  int: { type: "int", convert: BigInt },
  double: { type: "double" },
  mapping: { type: "map<string, dyn>", convert: toCel },
  json: { type: "dyn", convert: toCel },
};

/** What rules know of a record beyond its declaration. */
const REFINEMENTS: Record<string, Record<string, Partial<Field>>> = {
  Call: { before: { type: "list<Call>", linked: true } },
  Sample: { calls: { type: "list<Call>", linked: true } },
  Argument: { origins: { choices: ["user", "system", "tool:NAME"] } },
};

const names = new Map<declared.Fields, string>(Object.entries(RECORDS).map(([name, fields]) => [fields, name]));
const records = new Map<declared.Fields, RecordType>();

/** The top-level fields of the change document. */
export const DOCUMENT_FIELDS: Fields = fieldsOf(CHANGE);

/** The fields of each kind of record in it. */
export const RECORD_FIELDS: Map<string, Fields> = new Map(Array.from(records.values(), (it) => [it.type, it.fields]));

export function registerDocument(environment: Environment): void {
  for (const { type, ctor, fields } of records.values()) registerRecord(environment, type, ctor, fields);
  for (const [name, { type }] of DOCUMENT_FIELDS) environment.registerVariable(name, type);
}

export function registerRecord(environment: Environment, name: string, ctor: Class, fields: Fields): void {
  const types = Array.from(fields, ([field, { type }]) => [field, type]);
  environment.registerType(name, { ctor, fields: Object.fromEntries(types) });
}

function fieldsOf(record: declared.Fields): Fields {
  return new Map(Object.entries(record).map(([name, field]) => [name, fieldOf(field)]));
}

function fieldOf({ type, list, map, optional, default: fallback }: declared.Field): Field {
  const item = itemOf(type);
  if (map) return mapOf(item);
  const field = list ? listOf(item) : item;
  return { ...field, optional, default: fallback };
}

function itemOf(type: declared.Field["type"]): Field {
  if (typeof type === "string") return SIMPLE_TYPES[type];
  if (!declared.isRecord(type)) return { type: "string", choices: [...type] };
  return records.getOrInsertComputed(type, () => recordType(names.get(type)!, fieldsOf(type)));
}

function listOf({ type, choices, convert }: Field): Field {
  return { type: `list<${type}>`, choices, convert: convert && ((items: never[]) => items.map(convert)) };
}

function mapOf({ type, convert = (item) => item }: Field): Field {
  const toMap = (items: Record<string, never>) => new Map(Object.entries(items).map(([k, item]) => [k, convert(item)]));
  return { type: `map<string, ${type}>`, default: {}, convert: toMap };
}

function recordType(type: string, fields: Fields): RecordType {
  for (const [name, more] of Object.entries(REFINEMENTS[type] ?? {})) {
    fields.set(name, { ...fields.get(name)!, ...more });
  }
  const mayBePartial = fields.has("unknown_fields");
  const readers = new Map(Array.from(fields, ([name, field]) => [name, View.readerOf(name, field, mayBePartial)]));
  for (const [name, read] of readers) fields.set(name, { ...fields.get(name)!, read });
  const ctor = View.classFor(readers);
  return { type, fields, ctor, convert: (json) => new ctor(json) };
}
