// Users' text in a page: shown for what it is, and folded rather than cut.
import { asText, isObject, type Json } from "../../base/model/json.ts";
import type { CaseText } from "../../base/model/run.ts";
import { count } from "../../base/model/text.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { type Piece, wordDiff } from "../word_diff.ts";

/** The characters of one text that a page holds, unless its caller says otherwise. */
const HELD = 20_000;
/** The characters that are in view before a text is expanded. */
const IN_VIEW = 600;
/** The unchanged characters in view on each side of a change. */
const CONTEXT = 160;
/** Folding less than this would save no room. */
const LEAST_FOLDED = 80;

const SPACES: Record<string, string> = { "\n": "↵", "\r": "␍", "\t": "→" };

/** A text that reads in its own direction. Past `inView` characters it is folded, and past `held` its middle is gone. */
export function textView(text: string, held: number = HELD, inView: number = IN_VIEW): Markup {
  if (text === "") return absent("empty");
  const words = text.trimEnd();
  return prose([folded(words, inView, 0, held), visibleSpace(text.slice(words.length))]);
}

/** Says what there is in place of a text, so that it cannot be taken for one. */
export function absent(what: string): Markup {
  return h`<div class="absent">${what}</div>`;
}

/** Two texts, each with the words that only it has marked. Every change is in view, and what is far from one is folded. */
export function markedSides(before: string, after: string, held: number = HELD): [Markup, Markup] {
  if (before === after) return [textView(before, held), textView(after, held)];
  const pieces = wordDiff(before, after);
  const side = (text: string, own: Piece["kind"], tag: string): Markup => {
    if (text === "") return absent("empty");
    const changes = pieces.filter(({ kind }) => kind === own).length;
    const heldOfAChange = text.length <= held ? held : Math.max(CONTEXT, held / changes);
    return prose(pieces.map(({ kind, text: part }, i) => {
      if (kind === own) return h`<${tag}>${changed(part, heldOfAChange, i >= pieces.length - 2)}</${tag}>`;
      if (kind !== "same") return false;
      return folded(part, i > 0 ? CONTEXT : 0, i < pieces.length - 1 ? CONTEXT : 0, text.length <= held ? held : 0);
    }));
  };
  return [side(before, "removed", "del"), side(after, "added", "ins")];
}

/** A case's input as the messages that it holds, then its variables. */
export function inputView({ input, variables = {} }: CaseText, held: number = HELD): Content {
  const messages = messagesOf(input);
  const each = Math.max(IN_VIEW, held / messages.length);
  const values = Object.entries(variables).map(([name, value]) =>
    h`<div><dt><code>${name}</code></dt><dd>${textView(asText(value), held, CONTEXT)}</dd></div>`
  );
  return [
    messages.map(({ role, text }) => message(role, textView(text, each))),
    values.length > 0 && h`<dl class="values">${values}</dl>`,
  ];
}

/** One message of a conversation, under the name of who wrote it. */
export function message(role: string, body: Content, note?: Content): Markup {
  return h`<div class="message${role === "user" && " user"}"><div class="label">${role}${note}</div>${body}</div>`;
}

/** A case's input and variables as one text, to compare with another. */
export function inputText({ input, variables = {} }: CaseText): string {
  const messages = messagesOf(input).map(({ role, text }) => Array.isArray(input) ? `${role}: ${text}` : text);
  return [...messages, ...Object.entries(variables).map(([name, value]) => `${name}: ${asText(value)}`)].join("\n");
}

function messagesOf(input: Json | undefined): { role: string; text: string }[] {
  if (input === undefined || input === null) return [];
  const items = Array.isArray(input) ? input.filter(isObject).filter(({ role }) => typeof role === "string") : [];
  if (items.length === 0 || items.length < (input as Json[]).length) return [{ role: "user", text: asText(input) }];
  return items.map(({ role, content, tool_calls }) => {
    const parts = [content ?? [], tool_calls ?? []].flat();
    return { role: String(role), text: parts.map((part) => asText(isObject(part) && part.text || part)).join("\n") };
  });
}

function prose(content: Content): Markup {
  return h`<div class="prose" dir="auto">${content}</div>`;
}

/** A change of white space alone, or at the very end, would otherwise mark nothing that can be seen. */
function changed(text: string, held: number, isLast: boolean): Content {
  const words = text.trimEnd();
  if (words && !isLast) return folded(text, IN_VIEW, CONTEXT, held);
  return [folded(words, IN_VIEW, CONTEXT, held), visibleSpace(text.slice(words.length))];
}

function visibleSpace(space: string): Content {
  const signs = space.slice(0, LEAST_FOLDED).replace(/[^]/g, (character) => SPACES[character] ?? "·");
  return space && h`<span class="space" title="white space">${signs}</span>${space.includes("\n") && "\n"}`;
}

/** A text with about `head` and `tail` characters in view. What lies between them can be expanded. */
function folded(text: string, head: number, tail: number, held: number): Content {
  if (text.length < head + tail + LEAST_FOLDED) return text;
  const [start, end] = [breakNear(text, head), breakNear(text, text.length - tail)];
  const middle = text.slice(start, end);
  const fold = held === 0
    ? gap(middle.length)
    : h`<details class="more"><summary><span>${count(middle.length, "more character")}</span></summary>${
      shortened(middle, held)
    }</details>`;
  return [text.slice(0, start), fold, text.slice(end)];
}

/** The end of a long text is kept too: that is where a stack trace has its cause, and a letter its signature. */
function shortened(text: string, held: number): Content {
  if (text.length < held + LEAST_FOLDED) return text;
  const [start, end] = [breakNear(text, 0.75 * held), breakNear(text, text.length - 0.25 * held)];
  return [text.slice(0, start), gap(end - start), text.slice(end)];
}

function gap(characters: number): Markup {
  return h`<span class="gap">${count(characters, "character")} left out</span>`;
}

/** A place at or shortly before `place` that splits no word, or at least no character. */
function breakNear(text: string, place: number): number {
  const at = Math.floor(place);
  if (at === 0 || at === text.length) return at;
  const from = Math.max(0, at - 30);
  const space = text.slice(from, at).search(/\s\S*$/);
  if (space >= 0) return from + space + 1;
  return text.codePointAt(at - 1)! > 0xffff ? at - 1 : at;
}
