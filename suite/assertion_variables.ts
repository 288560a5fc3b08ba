import { parseType } from "../assertions/kinds.ts";
import { usesVariables } from "../assertions/per_case.ts";
import type { Assertion } from "../assertions/types.ts";
import { compileTemplate } from "../base/lang/template.ts";
import { lookUp, textOf } from "../base/lang/template_values.ts";
import type { JsonObject } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";
import type { Case } from "./types.ts";

/** Why an assertion cannot grade a case that has these variables, and what to do. */
type Objection = (variables: JsonObject) => [reason: string, help?: string] | undefined;

/** Finds the variables that assertions use and cases lack now, and not after each answer has been paid for. */
export async function checkAssertionVariables(
  cases: Case[],
  distinct: Assertion[],
  partOf: (index: number) => Part,
  problems: Problems,
): Promise<void> {
  const objections = new Map<Assertion, Objection>();
  for (const assertion of distinct) {
    const { value, args } = assertion?.spec ?? {};
    if (/\{[{%]/.test(textOf(args ?? value))) objections.set(assertion, await objectionOf(assertion));
  }
  if (objections.size === 0) return;
  cases.forEach(({ assertions, variables }, index) => {
    for (const assertion of assertions) {
      const [reason, help] = objections.get(assertion)?.(variables) ?? [];
      if (reason) problems.add(partOf(index).locate(), `${assertion.label} ${reason}`, help);
    }
  });
}

async function objectionOf({ spec }: Assertion): Promise<Objection> {
  const lacking = (name: string | undefined, variables: JsonObject): ReturnType<Objection> =>
    name ? [`uses "${name}", for which this case has no value`, suggest(name, Object.keys(variables))] : undefined;
  const type = parseType(spec.type).name;
  if (type === "llm_rubric") {
    const rubric = await compileTemplate(spec.value as string);
    // A trace file may bring the input.
    return (variables) => lacking(rubric.missing({ input: "", ...variables, variables })[0], variables);
  }
  const text = textOf(spec.args ?? spec.value);
  const used = usesVariables(type, spec as JsonObject)
    ? Array.from(text.matchAll(/\{\{ *variables\.([^\s{}]+)/g), ([, name]) => name)
    : [];
  const bare = /\{\{ *(\w+) *\}\}/.exec(text)?.[1];
  return (variables) =>
    // Taken literally, `not_contains "{{secret}}"` would pass on any leak.
    bare && Object.hasOwn(variables, bare)
      ? ["would look for the braces themselves", `write "{{variables.${bare}}}", or for the braces use a regex`]
      : lacking(used.find((name) => textOf(lookUp(variables, name)) === ""), variables);
}
