import * as v from "valibot";
import { fields } from "../base/lang/shape.ts";
import { MAX_DEPTH, nestsTooDeep } from "../base/model/json.ts";
import { CHANGE } from "./document/change.ts";
import { type Field, type Fields, isRecord, type SimpleTypes } from "./document/fields.ts";

const notTooDeep = <T>() =>
  v.check<T, string>((value) => !nestsTooDeep(value, MAX_DEPTH + 1), `a value is nested over ${MAX_DEPTH} levels deep`);

const SIMPLE_SHAPES: Record<keyof SimpleTypes, v.GenericSchema> = {
  string: v.string(),
  bool: v.boolean(),
  int: v.pipe(v.number(), v.integer(), v.minValue(0)),
  double: v.number(),
  mapping: v.pipe(v.looseObject({}), notTooDeep()),
  json: v.pipe(v.unknown(), notTooDeep()),
};

/** The change document, for its JSON Schema and for the wording of its problems. */
export function changeShape(): v.GenericSchema {
  return recordShape(CHANGE);
}

function recordShape(record: Fields): v.GenericSchema {
  return fields(Object.fromEntries(Object.entries(record).map(([name, field]) => [name, fieldShape(field)])));
}

function fieldShape(field: Field): v.GenericSchema {
  const { type } = field;
  const item = typeof type === "string" ? SIMPLE_SHAPES[type] : isRecord(type) ? recordShape(type) : v.picklist(type);
  if (field.map) return v.optional(v.record(v.string(), item), {});
  const shape = field.list ? v.array(item) : item;
  return field.optional || "default" in field ? v.optional(shape, field.default) : shape;
}
