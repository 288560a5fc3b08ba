import { TemplateError } from "../base/lang/template.ts";
import { positionAt } from "../base/lang/yaml_positions.ts";
import { conversationIn } from "../base/model/conversation_in.ts";
import { InputError, type Position } from "../base/model/errors.ts";
import { isObject, type Json, tryJson } from "../base/model/json.ts";
import { withLineFeeds } from "../base/model/text.ts";
import { malformedPlaceholder, messagesAsBody, placeholdersOf } from "./placeholders.ts";
import { CHAT_HELP, isMalformedChat, variablesOf, YAML_CHAT } from "./template.ts";
import type { PromptSyntax, PromptTemplate } from "./types.ts";

/** The start of a Nunjucks variable or tag. */
export const NUNJUCKS = /\{\{-?\s*[\p{L}_]|\{%-?\s*[a-z]/u;

/** Turns the text of a file into what a version stores, or says where it is wrong. */
export async function readBody(
  name: string,
  written: string,
  file: string,
  chosen?: PromptSyntax,
): Promise<PromptTemplate & { variables: string[] }> {
  const text = withLineFeeds(written).toWellFormed();
  const failure = (place: Position, reason: string, help?: string): InputError =>
    new InputError({ ...place, message: `Cannot add to prompt "${name}": ${reason}`, help });
  const at = (offset: number): Position => positionAt(text, offset, file);
  if (!text.trim()) throw failure(at(0), "the text is empty", "save the file, then add it again");
  if (text.includes("\0")) throw failure(at(text.indexOf("\0")), "the text holds a null byte", "save it as UTF-8");

  const isNunjucks = chosen ? chosen === "nunjucks" : NUNJUCKS.test(text) && placeholdersOf(text).length === 0;
  const malformed = isNunjucks ? undefined : malformedPlaceholder(text);
  if (malformed !== undefined) {
    const help = 'a placeholder is letters, digits and "_", like ${first_name}; write \\${ for a literal "${"';
    throw failure(at(malformed), 'this "${" does not start a placeholder', help);
  }

  const messages = await yamlMessages(text, file);
  const body = !messages ? text : isNunjucks ? JSON.stringify(messages, null, 2) : messagesAsBody(messages);
  const template: PromptTemplate = { body, ...isNunjucks && { syntax: "nunjucks" } };
  if (isMalformedChat(template)) {
    throw failure(at(0), "its chat messages are not JSON or YAML, each with a role", CHAT_HELP);
  }
  try {
    return { ...template, variables: await variablesOf(template) };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const { line, column, help } = error.details;
    // Each message is a template of its own, whose lines are not the file's.
    const place = tryJson(body) === undefined && line ? { line, column, excerpt: text.split("\n")[line - 1] } : {};
    const otherwise = 'if the braces are plain text, add "--syntax placeholders"';
    throw failure({ file, ...place }, error.message, help ? `${help}; ${otherwise}` : otherwise);
  }
}

/** The messages of a chat prompt that is written in YAML. They are stored as JSON, which any service can read. */
async function yamlMessages(text: string, file: string): Promise<Json | undefined> {
  const isListInYaml = /\.ya?ml$/i.test(file) && /^[ [{-]*role:/m.test(text) && tryJson(text) === undefined;
  if (!isListInYaml && !YAML_CHAT.test(text)) return undefined;
  const messages = (await import("../base/lang/yaml.ts")).parseYaml(text, file).value as Json;
  const conversation = conversationIn(messages);
  // Without quotes, YAML reads `content: {{name}}` as a mapping.
  const mapping = conversation?.find(({ content }) => isObject(content));
  if (!mapping) return conversation && messages;
  const message = `Cannot read chat messages: the content of the "${mapping.role}" message is a mapping`;
  throw new InputError({ file, message, help: 'put quotes around a value that starts with "{{"' });
}
