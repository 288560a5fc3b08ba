import { lookUp, textOf } from "../base/lang/template_values.ts";
import type { Json, JsonObject } from "../base/model/json.ts";
import type { Judge, Kind } from "./kind.ts";
import { whenReady } from "./transform.ts";

const REFERENCE = /\{\{ *variables\.([^\s{}]+) *\}\}/g;

/** Code reads variables by itself, and a rubric is a template of its own. */
export function usesVariables(type: string, { value, args }: JsonObject): boolean {
  return !/^(cel|javascript|python|llm_rubric)$/.test(type) && JSON.stringify([value, args]).search(REFERENCE) >= 0;
}

/** A judge that fills each `{{variables.NAME}}` in `value` and `args` from the case that it grades. */
export function perCase(kind: Kind, spec: JsonObject, dir: string): Judge {
  return (reply, context) => {
    const variable = (name: string): Json => {
      const value = lookUp(context.variables, name) as Json | undefined;
      // Every output contains the empty text.
      if (textOf(value) === "") throw new Error(`the variable "${name}" is missing or empty`);
      return value!;
    };
    const spelt = (name: string): string =>
      "flags" in spec ? RegExp.escape(textOf(variable(name))) : textOf(variable(name));
    const filled = (template: Json, keepType: boolean): Json =>
      JSON.parse(JSON.stringify(template), (_, part) => {
        if (typeof part !== "string") return part;
        const [first] = part.matchAll(REFERENCE);
        return keepType && first?.[0] === part ? variable(first[1]) : part.replace(REFERENCE, (_, name) => spelt(name));
      });
    const own: JsonObject = spec.args ? { args: filled(spec.args, true) } : { value: filled(spec.value, false) };
    return whenReady(kind.compile({ ...spec, ...own }, dir), (judge) => judge(reply, context));
  };
}
