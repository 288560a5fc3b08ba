import { conversationIn } from "../base/model/conversation_in.ts";
import { asText, type Json, tryJson } from "../base/model/json.ts";
import { nearest } from "../base/model/nearest.ts";
import { MissingPromptValueError, quoted } from "./errors.ts";

// Backslashes before "${" pair up as in JavaScript: an odd one out makes it literal. Elsewhere they are plain text.
const OPENING = /(?<!\\)(\\*)\$\{(?:([\p{L}_][\p{L}\p{M}\p{N}_]*)\})?/gu;

function unescapedOpenings(body: string): RegExpExecArray[] {
  return Array.from(body.matchAll(OPENING)).filter(([, backslashes]) => backslashes.length % 2 === 0);
}

/** The names of the body's `${name}` placeholders, sorted, each once. */
export function placeholdersOf(body: string): string[] {
  return [...new Set(unescapedOpenings(body).flatMap(([, , name]) => name ?? []))].sort();
}

/** The offset of the first `${` that is neither escaped nor a placeholder. */
export function malformedPlaceholder(body: string): number | undefined {
  const opening = unescapedOpenings(body).find(([, , name]) => name === undefined);
  return opening && opening.index + opening[1].length;
}

/**
 * Puts each value in place of its `${name}`: text as it is, anything else as JSON. What a value holds is never taken
 * for a placeholder. In a chat prompt, values are escaped so that it stays JSON. Throws a `MissingPromptValueError`
 * when a value is absent or null.
 */
export function fillPlaceholders(body: string, values: Readonly<Record<string, unknown>>): string {
  return fill(body, values, hasMessages(body) ? (value) => JSON.stringify(asText(value)).slice(1, -1) : asText);
}

/** Whether the body is a JSON list of messages, with its placeholders inside their texts. */
export function hasMessages(body: string): boolean {
  if (!/^\s*\[/.test(body)) return false;
  const blanks = Object.fromEntries(placeholdersOf(body).map((name) => [name, ""]));
  return conversationIn(tryJson(fill(body, blanks, asText))) !== undefined;
}

/** The body of these messages. JSON doubles a backslash, which must not undo the escape of a `${`. */
export function messagesAsBody(messages: Json): string {
  return JSON.stringify(messages, null, 2).replace(
    OPENING,
    (whole: string, backslashes: string) => backslashes.length % 4 === 2 ? whole.slice(1) : whole,
  );
}

function fill(body: string, values: Readonly<Record<string, unknown>>, write: (value: unknown) => string): string {
  const missing = new Set<string>();
  const text = body.replace(OPENING, (whole: string, backslashes: string, name?: string) => {
    const kept = backslashes.slice(0, backslashes.length >> 1);
    if (name === undefined || backslashes.length % 2 === 1) return kept + whole.slice(backslashes.length);
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined || value === null) missing.add(name);
    return kept + write(value);
  });
  if (missing.size === 0) return text;
  throw missingValues([...missing], placeholdersOf(body), values);
}

/** Says which values are missing, and whether one that nothing reads may be a slip for the first. */
export function missingValues(missing: string[], variables: string[], values: object): MissingPromptValueError {
  const names = missing.toSorted();
  const slip = nearest(names[0], Object.keys(values).filter((key) => !variables.includes(key)));
  return new MissingPromptValueError(
    names,
    slip ? `is "${slip}" meant to be "${names[0]}"?` : `give ${quoted(names)} a value`,
  );
}
