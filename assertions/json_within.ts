import { type Json, tryJson } from "../base/model/json.ts";

/** How many times over a text may be read before the search gives up. */
const MAX_PASSES = 200;

/** Where an object can start: prose and code have many other braces. */
const OPENING = /\{\s*["}]/g;

/** The outermost JSON objects in a text, such as one in a code fence or a sentence. */
export function* jsonWithin(text: string, opening: RegExp = OPENING): Generator<Json> {
  let budget = text.length * MAX_PASSES;
  let from = 0;
  for (const { index: start } of text.matchAll(opening)) {
    if (start < from) continue;
    const end = closingOf(text, start);
    budget -= end - start;
    if (budget < 0) throw new Error("the text has too many unclosed braces to search it for JSON");
    const value = tryJson(text.slice(start, end));
    if (value === undefined) continue;
    from = end;
    yield value;
  }
}

/** The offset after the brace that closes the one at `start`, or the end of the text. */
function closingOf(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let i = start; i < text.length; i++) {
    const character = text[i];
    if (character === '"') quoted = !quoted;
    else if (quoted) i += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return i + 1;
  }
  return text.length;
}
