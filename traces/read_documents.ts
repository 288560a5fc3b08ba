import { readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { Json } from "../base/model/json.ts";

const LINES = /\S[^\r\n]*/g;
/** An indented value ends with a bracket at the left edge. */
const INDENTED = /\S[^]*?(?:[\r\n][\]}]|$)/g;

/** The JSON values in a file: one, one a line, or indented ones in a row, as console exporters print them. */
export function readDocuments(path: string): Json[] {
  const text = readText(path, "trace");
  // An exception costs more than parsing a small file, so the usual start of JSON Lines is tried as such.
  const lineEnd = text.indexOf("\n");
  if (text[0] === "{" && /\}\r?\n\{$/.test(text.slice(Math.max(0, lineEnd - 2), lineEnd + 2))) {
    return parseEach(path, text, LINES);
  }
  try {
    return [JSON.parse(text)];
  } catch (error) {
    if (!/after JSON/.test(messageOf(error))) throw syntaxFailure(path, text, 0, text, error);
    const first = text.slice(0, positionIn(error)).trim();
    return parseEach(path, text, /[\r\n]/.test(first) ? INDENTED : LINES);
  }
}

function parseEach(path: string, text: string, values: RegExp): Json[] {
  return Array.from(text.matchAll(values), ({ 0: value, index }) => {
    try {
      return JSON.parse(value);
    } catch (error) {
      throw syntaxFailure(path, text, index, value, error);
    }
  });
}

/** Says where `value`, which stands at `start` in `text`, went wrong. The parser's own message would quote the trace. */
function syntaxFailure(path: string, text: string, start: number, value: string, error: unknown): InputError {
  const failure = (offset: number, reason: string, help: string): InputError => {
    const line = (text.slice(0, start + offset).match(/\r\n?|\n/g)?.length ?? 0) + 1;
    return new InputError({ file: displayPath(path), line, message: `Cannot read trace: ${reason}`, help });
  };
  const end = value.trimEnd().length;
  if (end === 0) return failure(0, "the file is empty", "check that the agent wrote its trace");
  const at = positionIn(error) ?? 0;
  if (at >= end || /end of JSON|Unterminated/.test(messageOf(error))) {
    return failure(end, "the JSON stops halfway", "the file was cut short: export it again");
  }
  return failure(at, "it is not valid JSON", "a trace file is JSON, or one JSON value a line");
}

function positionIn(error: unknown): number | undefined {
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  return position === undefined ? undefined : Number(position);
}
