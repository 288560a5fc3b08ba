import { resolve } from "node:path";
import * as v from "valibot";
import { readText } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import { anyMapping, filledText } from "../../base/lang/value_shapes.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import { compileSchema, type Validator } from "../json_schema.ts";
import { jsonWithin } from "../json_within.ts";
import { AssertionFailure, type AssertionKind, defineKind } from "../kind.ts";

/** A JSON Schema, or the path of a JSON or YAML file that holds one. */
export const schemaField: v.GenericSchema<string | JsonObject> = v.union([filledText, anyMapping]);

export function schemaOf(schema: string | JsonObject | undefined, dir: string): Json | undefined {
  if (typeof schema !== "string") return schema;
  const path = resolve(dir, schema.replace(/^file:\/\//, ""));
  const content = readText(path, "JSON Schema");
  return tryJson(content) ?? parseYaml(content, displayPath(path)).value as Json;
}

export async function validatorOf(schema: string | JsonObject | undefined, dir: string): Promise<Validator> {
  return schema === undefined ? () => undefined : await compileSchema(schemaOf(schema, dir)!);
}

/** Holds when one of the JSON values that `valuesOf` finds in the output conforms to the schema, if there is one. */
function jsonKind(
  field: string,
  shape: v.GenericSchema,
  valuesOf: (output: string) => Iterable<Json>,
  verb: string,
): AssertionKind {
  return {
    fields: { [field]: shape },
    content: (spec, dir) => ({ schema: schemaOf(spec[field] as JsonObject, dir) }),
    subject: (spec) => typeof spec[field] === "string" ? spec[field] : "",
    async compile(spec, dir) {
      const validate = await validatorOf(spec[field] as JsonObject, dir);
      const found = { passed: true, message: `the output ${verb} valid JSON` };
      return ({ output }) => {
        let reason: string | undefined;
        for (const value of valuesOf(output)) {
          reason = validate(value);
          if (reason === undefined) return found;
        }
        return { passed: false, message: reason ?? `the output ${verb === "is" ? "is not" : "holds no"} JSON` };
      };
    },
  };
}

function wholeJson(output: string): Json[] {
  const value = tryJson(output);
  return value === undefined ? [] : [value];
}

export const jsonSchema: AssertionKind = jsonKind("schema", schemaField, wholeJson, "is");
export const isJson: AssertionKind = jsonKind("value", v.optional(schemaField), wholeJson, "is");
export const containsJson: AssertionKind = jsonKind("value", v.optional(schemaField), jsonWithin, "holds");

export const isValidToolsCall: AssertionKind = defineKind({
  fields: {},
  compile: () => ({ trace, violations, unknown }, { tools }) => {
    if (!tools) throw new AssertionFailure("the target declares no tools");
    if (violations?.length) return { passed: false, message: violations[0].message };
    const gap = unknown?.calls ?? unknown?.arguments;
    if (gap) throw new Error(`the sample's calls cannot be known: ${gap}`);
    const passed = trace?.some((step) => step.type === "tool") ?? false;
    return { passed, message: passed ? "each tool call is valid" : "no tool was called" };
  },
});
