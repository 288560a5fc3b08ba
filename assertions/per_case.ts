import { lookUp, textOf } from "../base/lang/template_values.ts";
import type { Json, JsonObject } from "../base/model/json.ts";
import type { AssertionSpec } from "../base/model/run.ts";
import type { AssertionKind, Checker } from "./kind.ts";
import type { Likeness } from "./matching_arguments.ts";

const REFERENCE = /\{\{ *variables\.([^\s{}]+) *\}\}/g;

/** Code reads variables by itself, and a rubric is a template of its own. */
export function usesVariables(type: string, { value, args }: JsonObject): boolean {
  return !/^(cel|javascript|python|llm_rubric)$/.test(type) && JSON.stringify([value, args]).search(REFERENCE) >= 0;
}

/** A checker that fills each `{{variables.NAME}}` in `value` and `args` from the case that it grades. */
export function perCase(kind: AssertionKind, spec: JsonObject, dir: string, alike: Likeness): Checker {
  return async (reply, context) => {
    const variable = (name: string): Json => {
      const value = lookUp(context.variables, name) as Json | undefined;
      // Every output contains the empty text.
      if (textOf(value) === "") throw new Error(`the variable "${name}" is missing or empty`);
      return value!;
    };
    const escape = "flags" in spec ? RegExp.escape : String;
    const fillText = (text: string): string => text.replace(REFERENCE, (_, name) => escape(textOf(variable(name))));
    const fillArgument = (text: string): Json => {
      const [first] = text.matchAll(REFERENCE);
      return first?.[0] === text ? variable(first[1]) : fillText(text);
    };
    const filled: JsonObject = spec.args
      ? { args: mapTexts(spec.args, fillArgument) }
      : { value: mapTexts(spec.value, fillText) };
    const check = await kind.compile({ ...spec, ...filled }, dir, alike);
    return check(reply, context);
  };
}

/** An assertion as it reads for a case with these variables. */
export function withVariables(spec: AssertionSpec, variables: JsonObject): AssertionSpec {
  const fill = (text: string): string => text.replace(REFERENCE, (_, name) => textOf(lookUp(variables, name)));
  return mapTexts(spec as JsonObject, fill) as AssertionSpec;
}

function mapTexts(value: Json, map: (text: string) => Json): Json {
  return JSON.parse(JSON.stringify(value), (_, part) => typeof part === "string" ? map(part) : part);
}
