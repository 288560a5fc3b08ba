import type { Environment } from "@marcbachmann/cel-js";
import { toCel } from "../base/lang/cel.ts";
import { changeShape, RECORD_SHAPES, type Shape } from "../change/shape.ts";

/** What CEL knows of one field or variable. */
export interface Field {
  type: string;
  optional?: boolean;
  default?: unknown;
  /** The only texts that it, or each of its items, can be. */
  choices?: string[];
  /** Turns its JSON value into the one that CEL needs, where they differ. */
  convert?: (value: never) => unknown;
  /** Its value may hold tool arguments, though its type does not say so. */
  private?: boolean;
  /** Its value is computed from traces. */
  readsTraces?: boolean;
}

export type Fields = Map<string, Field>;

type Class = new (json: never) => object;

interface RecordType extends Field {
  fields: Fields;
  ctor: Class;
}

const records = new Map<unknown, RecordType>();
for (const [name, shape] of Object.entries(RECORD_SHAPES)) records.set(shape, recordType(name, fieldsOf(shape)));

/** The top-level fields of the change document. */
export const DOCUMENT_FIELDS: Fields = fieldsOf(changeShape);

/** The fields of each kind of record in it. */
export const RECORD_FIELDS: Map<string, Fields> = new Map(Array.from(records.values(), (it) => [it.type, it.fields]));

export function registerDocument(environment: Environment): void {
  for (const { type, ctor, fields } of records.values()) registerRecord(environment, type, ctor, fields);
  for (const [name, { type }] of DOCUMENT_FIELDS) environment.registerVariable(name, type);
}

export function registerRecord(environment: Environment, name: string, ctor: Class, fields: Fields): void {
  environment.registerType(name, {
    ctor,
    fields: Object.fromEntries(Array.from(fields, ([k, { type }]) => [k, type])),
  });
}

function fieldsOf(shape: unknown): Fields {
  return new Map(Object.entries((shape as Shape).entries).map(([name, entry]) => [name, fieldOf(entry)]));
}

function fieldOf(shape: Shape): Field {
  switch (shape.type) {
    case "optional":
      return { ...fieldOf(shape.wrapped), optional: shape.default === undefined, default: shape.default };
    case "array": {
      const { type, choices, convert } = fieldOf(shape.item);
      return { type: `list<${type}>`, choices, convert: convert && ((items: never[]) => items.map(convert)) };
    }
    case "string":
    case "picklist":
      return { type: "string", choices: shape.options };
    case "boolean":
      return { type: "bool" };
    case "number":
    case "literal":
      return shape.type === "literal" || shape.pipe?.some((step) => step.type === "integer")
        ? { type: "int", convert: BigInt }
        : { type: "double" };
    case "loose_object":
      return { type: "map<string, dyn>", convert: toCel };
    default:
      return records.get(shape)!;
  }
}

/** CEL knows a record's type by its class. An instance is a view, so that no field is copied until it is read. */
function recordType(type: string, fields: Fields): RecordType {
  class View {
    #json: Record<string, unknown>;
    constructor(json: Record<string, unknown>) {
      this.#json = json;
    }
    static {
      for (const [name, { convert, default: absent }] of fields) {
        Object.defineProperty(this.prototype, name, {
          enumerable: true,
          get(this: View): unknown {
            const value = this.#json[name] ?? absent;
            return convert && value !== undefined ? convert(value as never) : value;
          },
        });
      }
    }
  }
  return { type, fields, ctor: View, convert: (json) => new View(json) };
}
