import { parseShape } from "../base/lang/shape.ts";
import type { Path, Source } from "../base/lang/yaml.ts";
import { isObject } from "../base/model/json.ts";
import { changeShape, type Shape } from "./shape.ts";
import type { Change } from "./types.ts";

type Test = (value: unknown) => boolean;

const conforms = testOf(changeShape as unknown as Shape);

/**
 * Gives `value` back if it is a change document, and otherwise throws every problem. Valibot only words the problems:
 * it copies what it checks, which takes longer than judging, and drops argument keys like "constructor".
 */
export function validateChange(value: unknown, source: Source, action: string, path: Path = []): Change {
  if (!conforms(value)) parseShape(changeShape, source, action, path, value);
  return value as Change;
}

function testOf(shape: Shape): Test {
  const checks = shape.pipe?.slice(1) ?? [];
  const hasType = typeTestOf(shape);
  if (checks.length === 0) return hasType;
  // The only numbers with checks are counts.
  if (shape.type === "number") return (value) => Number.isInteger(value) && value as number >= 0;
  return (value) => hasType(value) && checks.every(({ requirement }) => requirement(value));
}

function typeTestOf(shape: Shape): Test {
  switch (shape.type) {
    case "string":
      return (value) => typeof value === "string";
    case "number":
      return Number.isFinite;
    case "boolean":
      return (value) => typeof value === "boolean";
    case "literal":
      return (value) => value === shape.literal;
    case "picklist":
      return (value) => shape.options.includes(value as string);
    case "optional":
      return testOf(shape.wrapped);
    case "array": {
      const test = testOf(shape.item);
      return (value) => Array.isArray(value) && value.every(test);
    }
    case "strict_object":
      return recordTestOf(shape);
    default:
      return isObject;
  }
}

function recordTestOf({ entries }: Shape): Test {
  const fields = new Map(
    Object.entries(entries).map(([name, entry]) => [name, { test: testOf(entry), needed: entry.type !== "optional" }]),
  );
  const needed = [...fields.values()].filter((field) => field.needed).length;
  return (record) => {
    if (!isObject(record)) return false;
    let found = 0;
    for (const name in record) {
      const field = fields.get(name);
      if (!field?.test(record[name])) return false;
      if (field.needed) found++;
    }
    return found === needed;
  };
}
