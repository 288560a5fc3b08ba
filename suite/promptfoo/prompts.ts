import { basename, extname, resolve } from "node:path";
import { exists } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import { TemplateError } from "../../base/lang/template.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { InputError } from "../../base/model/errors.ts";
import { isObject, type Json, tryJson } from "../../base/model/json.ts";
import { functionReference } from "../function_file.ts";
import { registryPrompt } from "../prompts.ts";
import { compilePrompt } from "../render_prompt.ts";
import type { Prompt } from "../types.ts";
import { ConfigNode } from "./config_node.ts";
import { filesOf, textIn, withFiles } from "./files.ts";
import { type PromptFor, readScriptPrompt, scriptOfPrompt } from "./script_prompts.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

/** One prompt of the matrix. */
export interface NamedPrompt {
  prompt: Prompt | PromptFor;
  /** Its part of a target's label. */
  name: string;
  /** The name only counts its place in the config, or in its file. */
  numbered?: boolean;
  /** What a `prompts` filter may call it. */
  aliases: string[];
  /** Provider settings that go with this prompt. */
  config?: ConfigNode;
}

/** The entries of `prompts`: text, a list, or a mapping from file to label. The default is promptfoo's. */
export function promptEntries(prompts: ConfigNode): ConfigNode[] {
  if (prompts.value === undefined) return [new ConfigNode(prompts.source, prompts.dir, prompts.path, "{{prompt}}")];
  if (!isObject(prompts.value)) return prompts.items();
  return Object.entries(prompts.value).map(([raw, label]) =>
    new ConfigNode(prompts.source, prompts.dir, [...prompts.path, raw], { raw, label })
  );
}

const PROMPT_RULES: KeyRules = {
  place: "a prompt",
  read: ["id", "raw", "label", "display", "config"],
  misplaced: { keys: /content|prompt|text|template|messages|system|file|path/i, help: 'give the prompt as "raw"' },
};

export async function readPrompts(
  entry: ConfigNode,
  index: number,
  environment: ConfigEnvironment,
  registry?: string,
): Promise<NamedPrompt[]> {
  const isMapping = isObject(entry.value);
  if (isMapping) checkKeys(entry, PROMPT_RULES, environment.warnings);
  const id = entry.get("id").text();
  const raw = (isMapping ? entry.get("raw").text() ?? id : entry.text()) ?? entry.fail('a prompt needs "id" or "raw"');
  const label = entry.get("label").text() ?? entry.get("display").text() ?? (id === raw ? undefined : id);
  if (/^(exec:|(langfuse|portkey|helicone):\/\/)/.test(raw)) entry.unsupported(`the prompt source "${raw}"`);
  if (/^[a-z\d][\w.-]*@[\w-]+$/.test(raw)) {
    const help = `write "registry://${raw}"`;
    entry.fail(`the prompt "${raw}" names a version in the prompt registry, and would be sent as that text`, help);
  }

  const reference = /^registry:\/\/(.*)/is.exec(raw)?.[1];
  if (reference !== undefined) {
    const prompt = await registryPrompt(entry, reference, entry.dir, registry);
    const aliases = [label, id, raw].filter((alias) => alias !== undefined);
    return [{ prompt, name: label ?? reference, aliases, config: entry.get("config") }];
  }

  const script = scriptOfPrompt(raw);
  if (script) {
    const prompt = readScriptPrompt(script, entry, environment);
    const { file, name = basename(file, extname(file)) } = functionReference(script)!;
    const aliases = [label, id, script].filter((alias) => alias !== undefined);
    return [{ prompt, name: label ?? name, aliases, config: entry.get("config") }];
  }

  const paths = isPromptPath(raw, entry.dir) ? await filesOf(raw, entry, "a prompt") : [undefined];
  const found: NamedPrompt[] = [];
  for (const path of paths) {
    const texts = path === undefined ? [raw] : textsIn(path, entry);
    const stem = path === undefined ? `prompt${index + 1}` : basename(path, extname(path));
    const name = label === undefined ? stem : paths.length > 1 ? `${label}-${stem}` : label;
    const file = path && path.slice(entry.dir.length + 1);
    for (const [i, text] of texts.entries()) {
      found.push({
        prompt: await promptOf(environment.filledInText(text, entry), entry, path),
        name: texts.length > 1 ? `${name}-${i + 1}` : name,
        numbered: texts.length > 1 || (label ?? path) === undefined,
        aliases: [label, id, file ? `${file}: ${text}` : text].filter((alias) => alias !== undefined),
        config: entry.get("config"),
      });
    }
  }
  return found;
}

function isPromptPath(raw: string, dir: string): boolean {
  if (raw.startsWith("file://")) return true;
  if (/\n|\{[{%]/.test(raw)) return false;
  if (/\s/.test(raw)) return /\.\w+$/.test(raw) && exists(resolve(dir, raw));
  return /\.(txt|md|j2|jsonl?|ya?ml|csv|py|sh|[cm]?[jt]s)(:\w+)?$|\/.*\*/i.test(raw);
}

function textsIn(path: string, entry: ConfigNode): string[] {
  const kind = extname(path).toLowerCase();
  if (kind === ".csv") {
    entry.unsupported(`the CSV prompt file "${displayPath(path)}"`, 'use a .txt file with "---" lines');
  }
  const content = textIn(path);
  const parts = kind === ".txt"
    ? content.split(/^[^\S\n]*---[^\S\n]*$/m)
    : kind === ".jsonl"
    ? content.split("\n")
    : undefined;
  const texts = (parts?.map((part) => part.trim()) ?? [content]).filter((text) => text.trim());
  return texts.length > 0 ? texts : entry.fail(`"${displayPath(path)}" holds no prompt`);
}

async function promptOf(node: string, entry: ConfigNode, path: string | undefined): Promise<Prompt> {
  const where = path ? `the prompt in "${displayPath(path)}"` : "the prompt";
  const isYaml = /\.ya?ml$/i.test(path ?? "") || node.trimStart().startsWith("- role:");
  const data = isYaml ? yamlIn(node, where, entry) : tryJson(node);
  const isData = typeof data === "object" && data !== null;
  const text = isData ? JSON.stringify(path ? withFiles(data, entry) : data) : isYaml ? String(data) : node;
  const becomesChat = /^\s*(\[\s*\{[^]*"role"[^]*\]|\{\{[^}]*\|\s*dump\s*\}\})\s*$/.test(text);
  const prompt: Prompt = { text, syntax: "nunjucks", ...((isData || becomesChat) && { chat: true }) };
  try {
    await compilePrompt(prompt);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    entry.fail(`${where} is not a valid template: ${error.message}`, error.details.help);
  }
  return prompt;
}

function yamlIn(text: string, where: string, entry: ConfigNode): Json {
  try {
    return parseYaml(text, where).value as Json;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return entry.fail(error.message, 'put quotes around a value that starts with "{{", or write the prompt as JSON');
  }
}
