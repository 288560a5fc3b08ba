// A body in either syntax, as text or as chat messages. Nunjucks is loaded only for a body that is written in it.
import { compileChatTemplate, compileTemplate, type Template, TemplateError } from "../base/lang/template.ts";
import { conversationIn } from "../base/model/conversation_in.ts";
import { InputError } from "../base/model/errors.ts";
import { type Json, tryJson } from "../base/model/json.ts";
import { fillPlaceholders, hasMessages, missingValues, placeholdersOf } from "./placeholders.ts";
import type { PromptTemplate } from "./types.ts";

export const CHAT_HELP = 'write a list like [{"role": "system", "content": "Help ${name}."}]';

/** The start of a list of messages in JSON, and in YAML. */
const JSON_CHAT = /^\s*\[\s*(\{%[^%]*%\}\s*)*\{\s*"(role|content)"/;
export const YAML_CHAT = /^\s*(---\s*)?- +\{? *role:/;

/** Nunjucks that is JSON only once it is rendered: a list with a loop or a bare value in it, or one dumped variable. */
const MAKES_JSON = /^\s*\[[^]*\{[{%]|^\s*\{\{[^}]*\|\s*dump\s*\}\}\s*$/;

/** Whether the body renders to a JSON list of messages. */
export function isChat({ body, syntax }: PromptTemplate): boolean {
  if (!syntax) return hasMessages(body);
  const json = tryJson(body);
  if (json !== undefined) return conversationIn(json) !== undefined;
  return MAKES_JSON.test(body) && (JSON_CHAT.test(body) || !/^\s*\[/.test(body));
}

/** Whether the body is meant as chat messages, in YAML or broken JSON, but would be sent as one text. */
export function isMalformedChat(template: PromptTemplate): boolean {
  return (JSON_CHAT.test(template.body) || YAML_CHAT.test(template.body)) && !isChat(template);
}

/** The variables that the body reads, sorted. Throws a `TemplateError` if its Nunjucks is wrong. */
export async function variablesOf(template: PromptTemplate): Promise<string[]> {
  if (!template.syntax) return placeholdersOf(template.body);
  await compile(template);
  const { variablesIn } = await import("../base/lang/template_variables.ts");
  return [...new Set(textsOf(template).flatMap(variablesIn))].sort();
}

/** Whether filling in values is all that rendering does. */
export async function isPlain(template: PromptTemplate): Promise<boolean> {
  if (!template.syntax) return true;
  if (isChat(template) && tryJson(template.body) === undefined) return false;
  return textsOf(template).every((await import("../base/lang/template_variables.ts")).isPlainTemplate);
}

/** The body as the model receives it. Throws a `MissingPromptValueError` that names each value that it lacks. */
export async function renderBody(template: PromptTemplate, values: Readonly<Record<string, unknown>>): Promise<string> {
  if (!template.syntax) return fillPlaceholders(template.body, values);
  const { render, missing } = await compile(template);
  try {
    return render(values);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const names = missing(values);
    if (names.length > 0) throw missingValues(names, await variablesOf(template), values);
    throw new InputError({ message: error.message, help: "check the types of the values that the prompt was given" });
  }
}

function compile(template: PromptTemplate): Promise<Template> {
  return (isChat(template) ? compileChatTemplate : compileTemplate)(template.body);
}

/** The pieces that Nunjucks reads: each text of a JSON list of messages, or else the whole body. */
function textsOf({ body }: PromptTemplate): string[] {
  const inside = (value: Json): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(inside);
  const json = tryJson(body);
  return conversationIn(json) ? inside(json!) : [body];
}
