import type { Ajv, ErrorObject, Options } from "ajv";
import { withTimeLimit } from "../base/host/time_limit.ts";
import { messageOf } from "../base/model/errors.ts";
import { canonicalJson, isLongInteger, isObject, type Json } from "../base/model/json.ts";
import { mapJson } from "../base/model/map_json.ts";
import { nearest } from "../base/model/nearest.ts";
import { compilePattern } from "./pattern.ts";

/** Says why a value breaks a schema, without quoting the value; `undefined` when it conforms. */
export type Validator = (value: unknown) => string | undefined;

const MAX_SCHEMA_MS = 2_000;

const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  addUsedSchema: false,
  code: { regExp: Object.assign((source: string, flags: string) => lenientPattern(source, flags), { code: "" }) },
};

/** Schemas are often written for engines that allow escapes like `\-`, which the `u` flag refuses. */
function lenientPattern(source: string, flags: string): Pick<RegExp, "test"> {
  try {
    return compilePattern(source, flags);
  } catch {
    return compilePattern(source);
  }
}

const DRAFTS = {
  "07": async () => new (await import("ajv")).Ajv(OPTIONS),
  "2019": async () => new (await import("ajv/dist/2019.js")).Ajv2019(OPTIONS),
  "2020": async () => new (await import("ajv/dist/2020.js")).Ajv2020(OPTIONS),
};

const engines: Partial<Record<keyof typeof DRAFTS, Ajv>> = {};
const validators = new Map<string, Promise<Validator>>();

/** Compiles a JSON Schema of draft 7, 2019-09 or 2020-12. Throws if it is not a valid one. */
export function compileSchema(schema: Json): Promise<Validator> {
  const text = canonicalJson(schema);
  return validators.getOrInsertComputed(text, () => compile(schema, text));
}

async function compile(schema: Json, text: string): Promise<Validator> {
  if (!isObject(schema)) throw new Error("the JSON Schema must be a mapping");
  // `$async` would make the validator answer with a promise, which is always truthy.
  const { $schema, $async: _, ...rules } = schema;
  const draft = draftOf(String($schema), text);
  const engine = engines[draft] ??= await DRAFTS[draft]();
  if (text.includes('"format":') && !engine.formats.date) (await import("ajv-formats")).default.default(engine);
  try {
    refuseMisspelling(rules, engine);
    // Without an id, a schema cannot refer to its own root.
    const validate = engine.compile({ $id: "schema", ...rules });
    const check: Validator = (value) => validate(rounded(value, text)) ? undefined : reasonOf(validate.errors!.at(-1)!);
    // One that refers to itself twice for the same value takes exponential time.
    return /"\$(ref|dynamicRef|recursiveRef)":/.test(text)
      ? (value) => withTimeLimit(MAX_SCHEMA_MS, "the JSON Schema", () => check(value))
      : check;
  } catch (error) {
    throw new Error(`the JSON Schema is not valid: ${messageOf(error).replace("schema is invalid: data/", "")}`);
  }
}

/** Ajv knows only numbers. Rounding is harmless unless the schema names the very number that it leads to. */
function rounded(value: unknown, schema: string): unknown {
  return mapJson(value, (leaf) => {
    if (!isLongInteger(leaf)) return leaf;
    const number = Number(leaf.rawJSON);
    if (!schema.includes(String(number))) return number;
    throw new Error('a JSON Schema cannot tell integers this long apart: compare it with "args"');
  });
}

const CONSTRAINTS =
  `type enum required properties additionalProperties items pattern minimum maximum minLength maxLength
  minItems maxItems uniqueItems anyOf oneOf allOf`.split(/\s+/);

/** Unknown keywords are allowed, as real schemas have many. One like `requried` is a constraint that checks nothing. */
function refuseMisspelling(schema: Json | undefined, engine: Ajv): void {
  if (!isObject(schema)) return;
  for (const key in schema) {
    const meant = !engine.RULES.keywords[key] && !key.startsWith("x-") && nearest(key, CONSTRAINTS);
    if (meant) throw new Error(`"${key}" is no keyword; did you mean "${meant}"?`);
  }
  const { properties, $defs, definitions, items, anyOf, oneOf, allOf } = schema;
  const named = [properties, $defs, definitions].flatMap((schemas) => Object.values(schemas ?? {}));
  for (const inner of [named, items, anyOf, oneOf, allOf].flat()) refuseMisspelling(inner, engine);
}

/** Draft 7 would ignore a later keyword, and so accept what the author meant to refuse. */
function draftOf(declared: string, text: string): keyof typeof DRAFTS {
  if (declared.includes("2020-12") || text.includes('"prefixItems":')) return "2020";
  const usesLater = /"(unevaluated(Items|Properties)|dependent(Required|Schemas)|(min|max)Contains)":/.test(text);
  return declared.includes("2019-09") || usesLater ? "2019" : "07";
}

function reasonOf({ instancePath, message, params }: ErrorObject): string {
  const place = instancePath.slice(1).replaceAll("/", ".") || "the value";
  return `${place} ${message}${params.additionalProperty ? ` ("${params.additionalProperty}")` : ""}`;
}
