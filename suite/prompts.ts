import { resolve } from "node:path";
import { exists } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { TemplateError } from "../base/lang/template.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { InputError, type Position, Refusal } from "../base/model/errors.ts";
import type { Part } from "./part.ts";
import { compilePrompt } from "./render_prompt.ts";
import type { Prompt } from "./types.ts";

/** The prompt in the file that `part` names. A JSON or YAML file is a list of chat messages. */
export function promptFile(part: Part, dir: string): Promise<Prompt> {
  const path = resolve(dir, part.value as string);
  const file = displayPath(path);
  const text = part.readFile(path, "prompt file");
  if (text.trim() === "") part.fail(`the prompt file ${file} is empty`, "write the prompt in it");
  if (/\.ya?ml$/i.test(path)) {
    const json = JSON.stringify(parseYaml(text, file).value, null, 2);
    return checked({ text: json, syntax: "nunjucks", chat: true }, () => ({ file }));
  }
  const isJson = /\.json$/i.test(path);
  return checked(
    { text, syntax: "nunjucks", ...isJson && { chat: true } },
    ({ line, column }) => isJson || !line ? { file } : { file, line, column, excerpt: text.split("\n")[line - 1] },
  );
}

export function inlinePrompt(part: Part): Promise<Prompt> {
  return checked({ text: part.value as string, syntax: "nunjucks" }, () => part.locate());
}

/** The version that `NAME@REF` names now. */
export async function registryPrompt(part: Part, reference: string, dir: string, chosen?: string): Promise<Prompt> {
  const { DEFAULT_REGISTRY, openRegistry } = await import("../prompts/file_registry.ts");
  const beside = resolve(dir, DEFAULT_REGISTRY);
  const folder = resolve(chosen ?? (exists(beside) ? beside : DEFAULT_REGISTRY));
  if (!exists(folder)) {
    const help = 'make one with "driftgate prompt add", or name it with --registry; a prompt file goes under "file"';
    part.fail(`there is no prompt registry at ${displayPath(chosen ?? beside)}`, help);
  }
  const { CHAT_HELP, isChat, isMalformedChat } = await import("../prompts/template.ts");
  const { resolvePrompt } = await import("../prompts/resolve.ts");
  try {
    const stored = await resolvePrompt(openRegistry(folder), reference);
    const { name, version, digest, variables, body, syntax = "placeholders" } = stored;
    if (isMalformedChat(stored)) part.fail(`the chat messages of ${name}@${version} are not JSON`, CHAT_HELP);
    const chat = isChat(stored) ? { chat: true as const } : {};
    return { text: body, syntax, ...chat, registry: { dir: folder, name, version, digest, variables } };
  } catch (error) {
    // A refusal would exit 1, which CI reads as a verdict.
    if (!(error instanceof Refusal)) throw error;
    throw new InputError({ ...part.locate(), message: error.message, help: error.help });
  }
}

async function checked(prompt: Prompt, locate: (at: TemplateError["details"]) => Position): Promise<Prompt> {
  try {
    await compilePrompt(prompt);
    return prompt;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw new InputError({ ...locate(error.details), message: error.message, help: error.details.help });
  }
}
