import { toCel } from "../base/lang/cel.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import type { Diagnostic, Position } from "../base/model/errors.ts";
import { isObject, type Json } from "../base/model/json.ts";
import { nearest, suggest } from "../base/model/nearest.ts";
import { clip } from "../base/model/text.ts";
import { DEFAULT_ALPHA } from "../change/statistics.ts";
import type { Field } from "./document_types.ts";
import type { Layer } from "./layers.ts";
import { BOOL, INT, type Wanted } from "./wanted_types.ts";

/** A parameter keeps the type that its first default was written in. */
export interface Param extends Field {
  value: Json;
}

const isNumber = (value: unknown): boolean => Number.isFinite(value);
const isText = (value: unknown): boolean => typeof value === "string";

const WHOLE_NUMBER = { ...INT, convert: BigInt };
const NUMBER = { type: "double", words: "a number", accepts: isNumber };

/** The first that accepts a default is its type. */
const TYPES: (Field & Wanted)[] = [
  WHOLE_NUMBER,
  NUMBER,
  BOOL,
  { type: "string", words: "text", accepts: isText },
  { type: "list<string>", words: "a list of texts", accepts: (value) => Array.isArray(value) && value.every(isText) },
  { type: "list<dyn>", words: "a list", accepts: Array.isArray, convert: toCel },
  { type: "map<string, dyn>", words: "a mapping", accepts: isObject, convert: toCel },
];

/** The layers' parameters with `overrides` applied. `expressions` is all CEL in the policy. */
export function resolveParams(
  layers: Layer[],
  overrides: Record<string, Json>,
  expressions: string[],
  problems: Diagnostic[],
): Map<string, Param> {
  // The verdict itself reads `max_errors`, and the comparison `alpha`, so every policy has them.
  const params = new Map<string, Param>([
    ["max_errors", { ...WHOLE_NUMBER, value: 0 }],
    ["alpha", { ...NUMBER, value: DEFAULT_ALPHA }],
  ]);
  const read = new Set(expressions.flatMap((text) => text.match(/\w+/g) ?? []));
  const refuse = (name: string, reason: string, help?: string, at?: Position): void =>
    void problems.push({ ...at, message: `Cannot set parameter "${name}": ${reason}`, help });

  function change(name: string, value: Json, at?: Position): void {
    const param = params.get(name)!;
    const { accepts, words, type } = TYPES.find(({ type }) => type === param.type)!;
    if (name === "max_errors" && Number(value) < 0) return refuse(name, "it cannot be negative", undefined, at);
    if (name === "alpha" && (Number(value) < 0 || Number(value) > 1)) {
      return refuse(name, "it must be from 0 to 1", "write a share as a fraction, like 0.05 for 5%", at);
    }
    if (accepts(value)) return void params.set(name, { ...param, value });
    const help = type === "int" && isNumber(value) ? "a default written like 1.0 allows fractions" : undefined;
    refuse(name, `it takes ${words}, not ${clip(JSON.stringify(value), 60)}`, help, at);
  }

  for (const { source, spec } of layers) {
    const inherited = [...params.keys()];
    for (const [name, value] of Object.entries(spec.params ?? {}) as [string, Json][]) {
      const at = source.locate(["params", name]);
      const type = typeOf(value, at);
      const meant = read.has(name) ? undefined : nearest(name, inherited);
      if (params.has(name)) change(name, value, at);
      else if (meant) {
        refuse(name, "no rule reads it", `did you mean "${meant}"?`, source.locate(["params", name], "key"));
      } else if (type) params.set(name, { ...type, value });
      else refuse(name, "it has no value", "give it a default", at);
    }
  }
  for (const [name, value] of Object.entries(overrides)) {
    const param = params.get(name);
    if (param) change(name, typeof value === "string" ? parseValue(value, param.type) : value);
    else if (name !== "max_regressions") refuse(name, "the policy has no such parameter", suggest(name, params.keys()));
    else refuse(name, "the policy has no rule that counts regressions", 'add builtin:default to its "extends"');
  }
  return params;
}

function typeOf(value: Json, { excerpt = "", column = 1, length = 0 }: Position): Field | undefined {
  // YAML gives the same number for 1 and 1.0.
  if (isNumber(value) && excerpt.slice(column - 1, column - 1 + length).includes(".")) return NUMBER;
  const isEmptyList = Array.isArray(value) && value.length === 0;
  return TYPES.find(({ type, accepts }) => accepts(value) && !(isEmptyList && type === "list<string>"));
}

/** A value from the command line. A list may leave out its brackets. */
function parseValue(text: string, type: string): Json {
  if (type === "string") return text;
  try {
    return parseYaml(type.startsWith("list") && !text.startsWith("[") ? `[${text}]` : text, "--param").value as Json;
  } catch {
    return text;
  }
}
