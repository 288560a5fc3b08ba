import { type Json, tryExact } from "../base/model/json.ts";

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b|[()]/gs;
const ESCAPE = /\\(x\w{2}|u\w{4}|U000\w{5}|.)/gs;
const WORDS: Record<string, string> = { True: "true", False: "false", None: "null", "(": "[", ")": "]" };
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** The plain data that Python's `repr` spelt, as tracers often record it. Gives nothing for any other text. */
export function pythonLiteral(text: string): Json | undefined {
  return tryExact(text.replace(TOKEN, (token) => WORDS[token] ?? JSON.stringify(unescaped(token.slice(1, -1)))));
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, code: string) => {
    return code.length === 1 ? CONTROLS[code] ?? code : String.fromCodePoint(parseInt(code.slice(1), 16) || 0);
  });
}
