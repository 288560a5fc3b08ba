import { lookUp, textOf } from "../base/lang/template_values.ts";
import { type Json, type JsonObject, mapTexts } from "../base/model/json.ts";
import type { AssertionSpec } from "../base/model/run.ts";
import type { AssertionKind, Checker } from "./kind.ts";
import { isJudged } from "./kinds.ts";
import { asSpelt, inAnyType } from "./matching_arguments.ts";

const REFERENCE = /\{\{ *variables\.([^\s{}]+) *\}\}/g;

/** The fields in which `{{variables.NAME}}` is filled. */
const FILLED_FIELDS = ["value", "pattern", "args", "name", "names"];

/** The text of the fields that may be filled. Code reads variables by itself, and a rubric is a template of its own. */
export function fillableText(type: string, spec: JsonObject): string {
  const fillsItself = /^(cel|javascript|python)$/.test(type) || isJudged(type);
  return fillsItself ? "" : JSON.stringify(FILLED_FIELDS.map((key) => spec[key]));
}

/** The names of the variables that are filled into an assertion. */
export function variablesUsed(type: string, spec: JsonObject): string[] {
  return Array.from(fillableText(type, spec).matchAll(REFERENCE), ([, name]) => name);
}

/** The variable's name, if the text is one reference and nothing else. */
export function soleVariable(text: Json | undefined): string | undefined {
  const [first] = typeof text === "string" ? text.matchAll(REFERENCE) : [];
  return first && first[0] === text ? first[1] : undefined;
}

/** A checker that fills each `{{variables.NAME}}` from the case that it grades. */
export function perCase(kind: AssertionKind, spec: JsonObject, dir: string, negated: boolean): Checker {
  return async (reply, context) => {
    const variable = (name: string): Json => {
      const value = lookUp(context.variables, name) as Json | undefined;
      // A stray space in a cell must not hide what is forbidden.
      const trimmed = negated && typeof value === "string" ? value.trim() : value;
      // Every output contains the empty text.
      if (textOf(trimmed) === "") throw new Error(`the variable "${name}" is missing or empty`);
      return trimmed!;
    };
    const escape = "flags" in spec ? RegExp.escape : String;
    const asText = (text: string): string => text.replace(REFERENCE, (_, name) => escape(textOf(variable(name))));
    const asValue = (text: string): Json => soleVariable(text) ? variable(soleVariable(text)!) : asText(text);
    // In a list of texts, a variable that holds a list gives each of its items.
    const asItems = (text: Json): string[] => [asValue(text as string)].flat().map(textOf);

    const filled = { ...spec };
    for (const key of FILLED_FIELDS.filter((key) => spec[key] !== undefined)) {
      const isListOfTexts = key === "names" || (Array.isArray(spec[key]) && "case_sensitive" in spec);
      filled[key] = isListOfTexts
        ? (spec[key] as Json[]).flatMap(asItems)
        : mapTexts(spec[key], key === "args" ? asValue : asText);
    }
    const check = await kind.compile(filled, dir, negated ? inAnyType : asSpelt);
    return check(reply, context);
  };
}

/** An assertion as it reads for a case with these variables. */
export function withVariables(spec: AssertionSpec, variables: JsonObject): AssertionSpec {
  const fill = (text: string): string => text.replace(REFERENCE, (_, name) => textOf(lookUp(variables, name)));
  return mapTexts(spec as JsonObject, fill) as AssertionSpec;
}
