import { asText } from "../base/model/json.ts";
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
 * for a placeholder. Throws a `MissingPromptValueError` when a value is absent or null.
 */
export function fillPlaceholders(body: string, values: Readonly<Record<string, unknown>>): string {
  const missing = new Set<string>();
  const text = body.replace(OPENING, (whole: string, backslashes: string, name?: string) => {
    const kept = backslashes.slice(0, backslashes.length >> 1);
    if (name === undefined || backslashes.length % 2 === 1) return kept + whole.slice(backslashes.length);
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined || value === null) missing.add(name);
    return kept + asText(value);
  });
  if (missing.size === 0) return text;
  const names = [...missing].sort();
  const variables = new Set(placeholdersOf(body));
  const slip = nearest(names[0], Object.keys(values).filter((key) => !variables.has(key)));
  throw new MissingPromptValueError(
    names,
    slip ? `is "${slip}" meant to be "${names[0]}"?` : `give ${quoted(names)} a value`,
  );
}
