import type { Problem } from "./diagnose.ts";
import { checkExpression, type Expression } from "./expression.ts";
import { showValue } from "./functions.ts";
import type { Scope, Values } from "./scope.ts";
import { QUOTED } from "./syntax.ts";
import type { Finding } from "./types.ts";

const MAX_MESSAGE_LENGTH = 2_000;

/** Fixed text, and values to put between it. `show` words a value; by default, text appears as it is. */
export type Message = (string | (Expression & { show?: (value: unknown) => string }))[];

/** Reads text with `${…}` in it. `$${` is a literal `${`. Problems have offsets into `text`. */
export function checkMessage(text: string, scope: Scope, problems: Problem[]): Message {
  const message: Message = [];
  let done = 0;
  const keep = (end?: number): void => {
    const fixed = text.slice(done, end);
    problems.push(...foreignPlaceholders(fixed, done, scope));
    message.push(fixed);
  };
  for (const { 0: mark, index } of text.matchAll(/\$?\$\{/g)) {
    if (index < done) continue;
    keep(index);
    const start = done = index + mark.length;
    if (mark === "$${") {
      message.push("${");
      continue;
    }
    const end = closingBrace(text, start);
    if (end === undefined) {
      problems.push({ start: index, end: start, reason: '"${" is never closed', help: 'add "}", or write "$${"' });
      return message;
    }
    const checked = checkExpression(text.slice(start, end), scope);
    if (!Array.isArray(checked)) message.push(checked);
    else problems.push(...checked.map((it) => ({ ...it, start: it.start + start, end: it.end + start })));
    done = end + 1;
  }
  keep();
  return message;
}

/** `{{slice.id}}` and `{slice.id}` would be printed as they stand. */
function foreignPlaceholders(fixed: string, offset: number, scope: Scope): Problem[] {
  const found = fixed.matchAll(/\{\{? ?((\w+)\.[\w.]+) ?\}\}?/g).filter((match) => scope.names.has(match[2]));
  return Array.from(found, ({ 0: written, 1: path, index }) => ({
    start: offset + index,
    end: offset + index + written.length,
    reason: `${written} is not how a message holds a value`,
    help: `write \${${path}}`,
  }));
}

function closingBrace(text: string, start: number): number | undefined {
  const tokens = new RegExp(`${QUOTED.source}|[{}]`, "g");
  tokens.lastIndex = start;
  let depth = 1;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === "{") depth++;
    else if (token === "}" && --depth === 0) return index;
  }
}

/** Words it twice: in full, and for others to read. Never throws: a broken message must not change a verdict. */
export function renderMessage(
  message: Message,
  values: Values,
  publicValues: Values,
): Pick<Finding, "message" | "public_message"> {
  let [full, open] = ["", ""];
  for (const part of message) {
    if (typeof part === "string") {
      full += part;
      open += part;
    } else {
      full += renderValue(part, values);
      open += part.readsArguments ? "(hidden)" : renderValue(part, publicValues);
    }
  }
  return full === open ? { message: full.trim() } : { message: full.trim(), public_message: open.trim() };
}

function renderValue({ run, show }: Exclude<Message[number], string>, values: Values): string {
  try {
    const value = run(values);
    const text = show ? show(value) : typeof value === "string" ? value : showValue(value);
    return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed()}…` : text;
  } catch {
    return "(unknown)";
  }
}
