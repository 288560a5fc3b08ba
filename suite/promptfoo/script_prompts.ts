import { isGlob } from "../../base/host/files.ts";
import { MAIN } from "../../base/host/workers/protocol.ts";
import { asText, isObject, type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import { functionReference, readFunction } from "../function_file.ts";
import { compilePrompt } from "../render_prompt.ts";
import type { Prompt, PromptTurn } from "../types.ts";
import type { ConfigNode } from "./config_node.ts";
import { textIn } from "./files.ts";
import { scriptConfig } from "./script_providers.ts";
import type { ConfigEnvironment } from "./secrets.ts";

/** The file, and perhaps the name in it, of a prompt like `file://prompts.py:support`. */
export function scriptOfPrompt(raw: string): string | undefined {
  const text = raw.replace(/^file:\/\//, "");
  const isPath = text !== raw || !/\s|\{[{%]/.test(raw);
  return isPath && !isGlob(text) ? functionReference(text) && text : undefined;
}

/** Makes the prompt of a script for one provider, which the script is told of. */
export type PromptFor = (provider: { id: string; label?: string }) => Prompt;

/**
 * promptfoo calls a prompt function with `{vars, provider, config}`. A Python file with no function named is run as a
 * program, with that as its argument, and prints the prompt.
 */
export function readScriptPrompt(script: string, entry: ConfigNode, environment: ConfigEnvironment): PromptFor {
  const code = readFunction(entry, script, entry.dir, MAIN);
  const { filled: config, digest } = scriptConfig(entry.get("config").orFile(), environment);
  // It stands for the prompt in a stored run, so that an edit shows as a change of the prompt.
  const text = `${script}${entry.get("config").isEmpty ? "" : `, with config ${digest}`}\n\n${textIn(code.path)}`;
  const readsHistory = /\b_conversation\b/.test(text);
  return (provider) => ({
    text,
    syntax: "script",
    chat: true,
    script: {
      code,
      args({ variables, earlier }) {
        const context = { vars: readsHistory ? { ...variables, _conversation: earlier } : variables, provider, config };
        return [code.name === MAIN ? JSON.stringify(context) : context];
      },
      text: rendered,
    },
  });
}

const TEMPLATE_SYNTAX = /\{[{%#]/;

/** What the script returns is a template too, unless a variable that looks like one may be in it: that stays data. */
async function rendered(returned: Json, { id, variables, earlier }: PromptTurn): Promise<string> {
  const wrapped = isObject(returned) && "prompt" in returned;
  if (wrapped && returned.config) throw new Error('it returned a "config"; put that beside the prompt\'s "id" instead');
  const made = wrapped ? returned.prompt : returned;
  if (made === null || made === "" || (typeof made !== "string" && typeof made !== "object")) {
    throw new Error(`it returned ${JSON.stringify(made)}, not text or messages`);
  }
  const text = typeof made === "string" ? made : JSON.stringify(made);
  const isData = tryJson(text) instanceof Object;
  if (TEMPLATE_SYNTAX.test(JSON.stringify(variables))) return withNamesFilled(text, variables, isData);
  const template = await compilePrompt({ text, syntax: "nunjucks", ...isData && { chat: true } });
  const [missing] = template.missing({ id, variables, earlier });
  if (missing !== undefined) throw new Error(`what it returned uses the variable "${missing}", which the case lacks`);
  return template.text({ id, variables, earlier });
}

function withNamesFilled(text: string, variables: JsonObject, isJson: boolean): string {
  return text.replace(/\{\{\s*(\w+)\s*\}\}/g, (reference, name) => {
    if (!Object.hasOwn(variables, name)) return reference;
    const value = asText(variables[name]);
    return isJson ? JSON.stringify(value).slice(1, -1) : value;
  });
}
