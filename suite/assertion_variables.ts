import { ASSERTION_KINDS, isJudged, parseType } from "../assertions/kinds.ts";
import { fillableText, soleVariable, variablesUsed } from "../assertions/per_case.ts";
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

/** Finds assertions that cannot check what they mean to, such as for want of a variable, before any call is paid for. */
export async function checkAssertionVariables(
  cases: Case[],
  partOf: (index: number) => Part,
  problems: Problems,
): Promise<void> {
  const objections = new Map<Assertion, Objection>();
  for (const assertion of new Set(cases.flatMap(({ assertions }) => assertions))) {
    if (!assertion) continue;
    const slip = literalSlip(assertion);
    if (slip) objections.set(assertion, () => slip);
    else if (isJudged(assertion.spec.type) || /\{[{%]/.test(JSON.stringify(assertion.spec))) {
      objections.set(assertion, await objectionOf(assertion));
    }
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
  const { name: type, negated } = parseType(spec.type);
  if (isJudged(type)) {
    const text = [spec.value ?? []].flat().join("\n");
    const rubric = /\{[{%]/.test(text) ? await compileTemplate(text) : undefined;
    const needed = ASSERTION_KINDS[type].needs_variables?.(spec as JsonObject) ?? [];
    return (variables) => {
      // A trace file may bring the input.
      const [missing] = rubric?.missing({ input: "", ...variables, variables }) ?? [];
      return lacking(missing ?? needed.find((name) => textOf(variables[name]) === ""), variables);
    };
  }
  const used = variablesUsed(type, spec as JsonObject);
  const isCode = fillableText(type, spec as JsonObject) === "";
  const bare = /\{\{ *(\w+) *\}\}/.exec(isCode ? textOf(spec.value) : fillableText(type, spec as JsonObject))?.[1];
  const sought = negated && /^i?contains$/.test(type) ? soleVariable(spec.value) : undefined;
  return (variables) => {
    // Taken literally, `not_contains "{{secret}}"` would pass on any leak.
    if (bare && Object.hasOwn(variables, bare)) {
      return ["would look for the braces themselves", `write "{{variables.${bare}}}", or for the braces use a regex`];
    }
    if (sought && Array.isArray(lookUp(variables, sought))) {
      return ["would look for a whole list as one text", `use not_icontains_any with ["{{variables.${sought}}}"]`];
    }
    return lacking(used.find((name) => textOf(lookUp(variables, name)) === ""), variables);
  };
}

/** Spellings from other tools that would be taken literally here, so that a prohibition could never fail. */
function literalSlip({ spec }: Assertion): ReturnType<Objection> {
  const type = parseType(spec.type).name;
  const fillable = fillableText(type, spec as JsonObject);
  if (/\{\{ *variables\.[^\s{}]+ +[^\s}]|\{\{ *variables\.[^\s{}]*\|/.test(fillable)) {
    return ["would look for the braces themselves", "an assertion takes no filter: write only {{variables.NAME}}"];
  }
  if (type === "regex" && /^\/.+\/[gims]{1,3}$/.test(String(spec.value ?? spec.pattern))) {
    return ["would look for the slashes themselves", 'leave them out, and put the letters in "flags"'];
  }
  if (/^i?contains(_any|_all)?$/.test(type) && /"file:\/\/[^/"][^"]*\.\w+"/.test(fillable)) {
    return ["would look for the file's name", 'give a variable that "file://" value, and write "{{variables.NAME}}"'];
  }
}
