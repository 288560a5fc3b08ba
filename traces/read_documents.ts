import { isFile, readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { type Json, tryExact } from "../base/model/json.ts";

const LINES = /\S[^\r\n]*/g;
/** An indented value ends with a bracket at the left edge. */
const INDENTED = /\S[^]*?(?:[\r\n][\]}]|$)/g;

/** The JSON values in some files. Each holds one, one a line, or indented ones in a row, as console exporters print. */
export async function readDocuments(paths: string[]): Promise<Json[]> {
  const documents: Json[] = [];
  for (const path of paths) {
    const text = readTrace(path);
    const whole = startsAsLines(text) ? undefined : tryExact(text);
    if (whole !== undefined) {
      documents.push(whole);
      continue;
    }
    for (const { 0: value, index } of valuesIn(text)) {
      const document = tryExact(value);
      if (document === undefined) throw await syntaxFailure(path, text, index, value);
      documents.push(document);
    }
  }
  return documents;
}

function readTrace(path: string): string {
  try {
    return readText(path, "trace");
  } catch (error) {
    if (!/\.eval$/i.test(path) || !isFile(path)) throw error;
    throw new InputError({
      file: displayPath(path),
      message: "Cannot read trace: an Inspect .eval log is an archive",
      help: 'write it as JSON with "inspect log dump FILE.eval > FILE.json", and give that file',
    });
  }
}

/** An exception costs more than parsing a small file, so the usual start of JSON Lines is not tried as one value. */
function startsAsLines(text: string): boolean {
  const lineEnd = text.indexOf("\n");
  return text[0] === "{" && /\}\r?\n\{$/.test(text.slice(Math.max(0, lineEnd - 2), lineEnd + 2));
}

/** The first value shows how they are laid out. If it is broken too, the whole text is the one to find fault with. */
function valuesIn(text: string): Iterable<{ 0: string; index: number }> {
  if (startsAsLines(text)) return text.matchAll(LINES);
  const layout = [LINES, INDENTED].find((values) => {
    const [first] = text.matchAll(values);
    return first && tryExact(first[0]) !== undefined;
  });
  return layout ? text.matchAll(layout) : [{ 0: text, index: 0 }];
}

/** Says where `value`, which stands at `start` in `text`, went wrong, without quoting the trace. */
async function syntaxFailure(path: string, text: string, start: number, value: string): Promise<InputError> {
  const failure = (offset: number, reason: string, help: string): InputError => {
    const line = (text.slice(0, start + offset).match(/\r\n?|\n/g)?.length ?? 0) + 1;
    return new InputError({ file: displayPath(path), line, message: `Cannot read trace: ${reason}`, help });
  };
  const end = value.trimEnd().length;
  if (end === 0) return failure(0, "the file is empty", "check that the agent wrote its trace");
  const { offset, reason } = (await import("../base/lang/json_syntax.ts")).findJsonFault(value);
  const opensValue = /^\s*[[{]/.test(value);
  const isInLastToken = /^("([^"\\\n]|\\.)*\\?|[\w.+-]*)$/.test(value.slice(offset, end));
  if (opensValue && isInLastToken) {
    return failure(end, "the JSON stops halfway", "the file was cut short: export it again");
  }
  return failure(offset, `it is not valid JSON (${reason})`, "a trace file is JSON, or one JSON value a line");
}
