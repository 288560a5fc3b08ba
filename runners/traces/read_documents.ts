import { InputError, messageOf } from "../../base/errors.ts";
import { displayPath, readText } from "../../base/files.ts";
import { type Json, MAX_DEPTH, nestsTooDeep } from "../../base/json.ts";

/** The JSON values in a file: one, one a line, or indented ones in a row, as console exporters print them. */
export function readDocuments(path: string): Json[] {
  const text = readText(path, "trace");
  const parse = (start: number, end: number): Json[] => {
    let value: Json;
    try {
      value = JSON.parse(text.slice(start, end));
    } catch (error) {
      const at = Number(/at position (\d+)/.exec(messageOf(error))?.[1] ?? NaN);
      if (end - start === text.length && /after JSON/.test(messageOf(error))) return parseEach(text.slice(0, at));
      const cutShort = /end of JSON|Unterminated/.test(messageOf(error)) ||
        at >= text.slice(start, end).trimEnd().length;
      if (cutShort) throw failure(end - 1, "the JSON stops halfway", "the file was cut short: export it again");
      throw failure(start + (at || 0), "it is not valid JSON", "a trace file is JSON, or one JSON value a line");
    }
    if (nestsTooDeep(value)) throw failure(start, `it nests deeper than ${MAX_DEPTH} levels`, "flatten that value");
    return [value];
  };
  const parseEach = (first: string): Json[] => {
    const values = /[\r\n]/.test(first.trim()) ? /\S[^]*?(?:[\r\n][\]}](?=\s*?(?:[\r\n][[{]|$))|$)/g : /\S[^\r\n]*/g;
    const found = Array.from(text.matchAll(values), ({ index, 0: { length } }) => [index, index + length]);
    if (found.length === 1) {
      throw failure(first.length, "more follows the end of the JSON", "put each JSON value on a line of its own");
    }
    return found.flatMap(([start, end]) => parse(start, end));
  };
  const failure = (offset: number, reason: string, help: string): InputError => {
    const line = (text.slice(0, offset).match(/\r\n?|\n/g)?.length ?? 0) + 1;
    return new InputError({ file: displayPath(path), line, message: `Cannot read trace: ${reason}`, help });
  };
  if (!/\S/.test(text)) throw failure(0, "the file is empty", "check that the agent wrote its trace");
  return parse(0, text.length);
}
