import { compileChatTemplate, compileTemplate, type Template } from "../base/lang/template.ts";
import { textOf, variableNamed } from "../base/lang/template_values.ts";
import { conversationIn } from "../base/model/conversation_in.ts";
import { InputError } from "../base/model/errors.ts";
import { type Json, tryJson } from "../base/model/json.ts";
import type { Message } from "../base/model/provider.ts";
import type { Case, Prompt } from "./types.ts";

/** An earlier turn of a conversation, as an item of the list that a template reads as `_conversation`. */
export interface EarlierTurn {
  prompt: Json;
  input: Json;
  output: Json;
}

/** A case, or one turn of it. */
interface Situation
  extends
    Pick<Case, "id" | "input" | "variables">,
    Partial<Pick<Case, "metadata" | "prefix" | "suffix" | "conversation">> {
  messages?: Message[];
  earlier?: EarlierTurn[];
  made_prompt?: string;
}

/** A prompt that is ready for any case. */
interface CompiledPrompt {
  /** The rendered prompt, without the case's input. */
  text(testCase: Situation): string;
  /** What a model is sent. */
  messages(turn: Situation & { messages: Message[] }): Message[];
  /** The variables that the prompt uses and the case lacks. */
  missing(testCase: Situation): string[];
}

/** What a template sees of a case. A variable wins over the other names. */
export function templateValues({ id, input, variables, metadata, earlier = [] }: Situation): Record<string, unknown> {
  return { input, case: { id, input, variables, metadata }, variables, metadata, _conversation: earlier, ...variables };
}

/** Throws a `TemplateError` when the prompt's syntax is wrong. */
export async function compilePrompt(prompt: Prompt): Promise<CompiledPrompt> {
  const template = await templateOf(prompt);
  const text = (testCase: Situation): string =>
    testCase.made_prompt ??
      (testCase.prefix ?? "") + template.render(templateValues(testCase)) + (testCase.suffix ?? "");
  return {
    text(testCase) {
      if (!testCase.conversation?.as_transcript) return text(testCase);
      return JSON.stringify([{ role: "system", content: text(testCase) }, ...testCase.messages ?? []]);
    },
    missing: (testCase) => template.missing(templateValues(testCase)),
    messages(turn) {
      const content = text(turn);
      const opening = prompt.chat && conversationIn(tryJson(content));
      if (turn.messages.length === 0) return opening || [{ role: "user", content }];
      return [...opening || [{ role: "system", content }], ...turn.messages];
    },
  };
}

async function templateOf({ text, syntax, chat }: Prompt): Promise<Template> {
  // Each turn brings what the script made of it.
  if (syntax === "script") return { render: () => "", missing: () => [] };
  if (syntax === "placeholders") return await placeholderTemplate(text);
  return await (chat ? compileChatTemplate : compileTemplate)(text);
}

async function placeholderTemplate(body: string): Promise<Template> {
  const { fillPlaceholders, placeholdersOf } = await import("../prompts/placeholders.ts");
  const names = placeholdersOf(body);
  const inBraces = Array.from(body.matchAll(/\{\{-?\s*(\w+)/g), ([, name]) => name);
  return {
    // Every case is asked this before the first call, which is the time to refuse.
    missing(values) {
      const unfilled = inBraces.find((name) => variableNamed(values, name) !== undefined);
      if (unfilled === undefined) return names.filter((name) => variableNamed(values, name) === undefined);
      throw new InputError({
        message: `Cannot render the prompt from the registry: "{{${unfilled}}}" would be sent as it is, braces and all`,
        help: `add the text again with "--syntax nunjucks", or write the placeholder as \${${unfilled}}`,
      });
    },
    render(values) {
      const given = names.filter((name) => variableNamed(values, name) !== undefined);
      const texts = given.map((name) => [name, textOf(variableNamed(values, name))]);
      return fillPlaceholders(body, Object.fromEntries(texts));
    },
  };
}
