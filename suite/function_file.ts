import { resolve } from "node:path";
import { displayPath } from "../base/host/paths.ts";
import { MAIN } from "../base/host/workers/protocol.ts";
import type { Diagnostic } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import type { Part } from "./part.ts";
import type { UserFunction } from "./types.ts";

const REFERENCE = /^(.+\.(?:py|[cm]?[jt]s))(?::([\p{L}\p{N}_$.]+))?$/u;

/** The ways in which a file can have a name that it does not spell. */
const TAKES_NAMES = /\b(import|export)\s*\*|__getattr__|globals\(\)|\bexports\s*[=,[][^]*\brequire\(|\bexports\[/;

const DEFINITION = /(?:\b(?:def|function|const)\s+|\bexports\.)([\w$]+)/g;

/** The file and the name in a text like `agent.py:answer`, if it names a Python, JavaScript or TypeScript file. */
export function functionReference(text: string): { file: string; name?: string } | undefined {
  const [, file, name] = REFERENCE.exec(text) ?? [];
  return file === undefined ? undefined : { file, name };
}

/**
 * The function that `part` names with `text`, from `dir`. Without a name it is a JavaScript file's default export, or a
 * Python file's `pythonDefault`. No code runs here, so only a name that the file never spells is known to be missing.
 */
export function readFunction(part: Part, text: string, dir: string, pythonDefault?: string): UserFunction {
  const help = 'write it like "agent.py:answer" or "agent.js:answer"';
  const reference = functionReference(text) ?? part.fail(`"${text}" is no Python, JavaScript or TypeScript file`, help);
  const path = resolve(dir, reference.file);
  const source = part.readFile(path, "file");
  const usual = path.endsWith(".py") ? pythonDefault : "default";
  const name = reference.name ?? usual ?? part.fail(`"${text}" names no function`, help);
  const [outermost] = name.split(".");
  if (name !== "default" && name !== MAIN && !source.includes(outermost) && !TAKES_NAMES.test(source)) {
    const defined = Array.from(source.matchAll(DEFINITION), ([, name]) => name);
    part.fail(`${displayPath(path)} has no function "${name}"`, suggest(outermost, defined));
  }
  return { path, name, at: part.locate() };
}

/** The problem with a file that loaded, and turned out to lack its function. */
export function noSuchFunction({ path, name, construct, at }: UserFunction): Diagnostic {
  const wanted = construct ? `class "${name}" with a method "${construct.method}"` : `function "${name}"`;
  return {
    ...at,
    message: `Cannot call the function: ${displayPath(path)} has no ${wanted}`,
    help: path.endsWith(".py") ? "define it at the top level of that file" : "export it from that file",
  };
}
