import { compileJsonTemplate, compileTemplate, type Template } from "../../base/lang/template.ts";
import type { JsonObject } from "../../base/model/json.ts";
import type { Message } from "../../base/model/provider.ts";
import type { GradingContext } from "../types.ts";

/** A suite's own question to the grader: text, or messages. */
export type RubricPrompt = string | { role: string; content: string }[];

/** A rubric, criterion or reference, for each case. Any output would meet an empty one. */
export async function compileStandard(text: string): Promise<(context: GradingContext) => string> {
  const template = await compileTemplate(text);
  return (context) => {
    const standard = filled(template, context);
    if (text && !standard.trim()) throw new Error('its "value" is empty for this case');
    return standard;
  };
}

/** A `rubric_prompt` that was filled in. */
export type CustomQuestion = string | Message[];

/** Fills a `rubric_prompt`, if there is one, from the case's variables and the type's own `names`. */
export async function compileCustom(
  prompt: RubricPrompt | undefined,
): Promise<((context: GradingContext, names?: JsonObject) => CustomQuestion) | undefined> {
  if (prompt === undefined) return undefined;
  const template = await compileJsonTemplate(prompt, false);
  return (context, names) => filled(template, context, names) as CustomQuestion;
}

function filled<T>(template: Template<T>, { input, variables }: GradingContext, names?: JsonObject): T {
  const values = { ...(input !== undefined && { input }), ...variables, variables, ...names };
  const [missing] = template.missing(values);
  if (missing !== undefined) throw new Error(`the rubric uses the variable "${missing}", which the case lacks`);
  return template.render(values);
}
