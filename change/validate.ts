import { parseShape } from "../base/lang/shape.ts";
import type { Path, Source } from "../base/lang/yaml.ts";
import { isObject, MAX_DEPTH, nestsTooDeep } from "../base/model/json.ts";
import { CHANGE } from "./document/change.ts";
import { type Field, type Fields, isRecord, type SimpleTypes } from "./document/fields.ts";
import { changeShape } from "./shape.ts";
import type { Change } from "./types.ts";

type Test = (value: unknown) => boolean;

const SIMPLE_TESTS: Record<keyof SimpleTypes, Test> = {
  string: (value) => typeof value === "string",
  bool: (value) => typeof value === "boolean",
  int: (value) => Number.isInteger(value) && Number(value) >= 0,
  double: Number.isFinite,
  mapping: (value) => isObject(value) && !nestsTooDeep(value, MAX_DEPTH + 1),
  json: (value) => !nestsTooDeep(value, MAX_DEPTH + 1),
};

const isChange = recordTest(CHANGE);

/**
 * Gives `value` back if it is a change document, and otherwise throws every problem. Valibot only words the problems,
 * since it copies what it checks: that would add a third to the time and memory of `gate`.
 */
export function validateChange(value: unknown, source: Source, action: string, path: Path = []): Change {
  if (!isChange(value)) parseShape(changeShape(), source, action, path, value);
  return value as Change;
}

function recordTest(record: Fields): Test {
  const fields = new Map(
    Object.entries(record).map(([name, field]) => [name, { test: fieldTest(field), isNeeded: isNeeded(field) }]),
  );
  const needed = Object.values(record).filter(isNeeded).length;
  return (value) => {
    if (!isObject(value)) return false;
    let found = 0;
    for (const name in value) {
      const field = fields.get(name);
      if (!field?.test(value[name])) return false;
      if (field.isNeeded) found++;
    }
    return found === needed;
  };
}

function isNeeded(field: Field): boolean {
  return !field.optional && !field.map && !("default" in field);
}

function fieldTest({ type, map, list }: Field): Test {
  const isItem = itemTest(type);
  if (map) return (value) => isObject(value) && Object.values(value).every(isItem);
  return list ? (value) => Array.isArray(value) && value.every(isItem) : isItem;
}

function itemTest(type: Field["type"]): Test {
  if (typeof type === "string") return SIMPLE_TESTS[type];
  return isRecord(type) ? recordTest(type) : (value) => type.includes(value as string);
}
