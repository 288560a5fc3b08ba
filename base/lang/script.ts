import { resolve } from "node:path";
import { requireFile } from "../host/modules.ts";
import { displayPath } from "../host/paths.ts";
import { callInOwnFolder, loadInOwnFolder } from "../host/script_folders.ts";
import { TimeLimitError, withTimeLimit } from "../host/time_limit.ts";
import { InputError, messageOf } from "../model/errors.ts";

/** A user's code, ready to call. The result may be a promise. */
export type Script = (...values: unknown[]) => unknown;

/** How long one call may take. */
export const MAX_SCRIPT_MS = 30_000;

/** The file, and the function in it, that `file://checks.js:tone` names. */
export function scriptFile(code: string): { path: string; name?: string } | undefined {
  const [, path, name] = /^file:\/\/(.+?)(?::([\w$]+))?$/.exec(code.trim()) ?? [];
  return path === undefined ? undefined : { path, name };
}

/**
 * Compiles a JavaScript expression, function or function body over `parameters`, and throws if it does not parse.
 * The function that `file://PATH[:NAME]` names, from `dir`, is loaded on first use, since loading a module runs it. A
 * script has all of this process's permissions.
 */
export function compileScript(code: string, parameters: string[], dir: string = "."): Script {
  const file = scriptFile(code);
  let script = file ? undefined : inline(code, parameters);
  const call: Script = (...values) => {
    const result = withTimeLimit(MAX_SCRIPT_MS, "the script", () => {
      script ??= exportedBy(resolve(dir, file!.path), file!.name);
      const result = script(...values);
      return typeof result === "function" ? result(...values) : result;
    });
    return result instanceof Promise ? withDeadline(result) : result;
  };
  return (...values) => callInOwnFolder(dir, () => call(...values));
}

/** Loads the JavaScript file that `code` names, if it names one, so that a broken one is found before it is needed. */
export function loadScript(code: string): void {
  const file = scriptFile(code);
  try {
    if (file && !file.path.endsWith(".py")) exportedBy(file.path, file.name);
  } catch (error) {
    const message = `Cannot load script: ${messageOf(error).split("\n")[0]}`;
    throw new InputError({ file: displayPath(file!.path), message, help: "mend it, or install what it imports" });
  }
}

function withDeadline(pending: Promise<unknown>): Promise<unknown> {
  const late = Promise.withResolvers<never>();
  const tooSlow = new TimeLimitError(`the script took over ${MAX_SCRIPT_MS / 1000} s`);
  const timer = setTimeout(() => late.reject(tooSlow), MAX_SCRIPT_MS);
  return Promise.race([pending, late.promise]).finally(() => clearTimeout(timer));
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** Takes the first reading that parses: an expression, statements that end in one, or statements that return. */
function inline(code: string, parameters: string[]): Script {
  const text = code.trim().replace(/;+$/, "");
  const lastStart = text.lastIndexOf(";") + 1;
  const asExpression = `return (${text}\n)`;
  const returningLast = `${text.slice(0, lastStart)}return (${text.slice(lastStart)}\n)`;
  const bodies = /\breturn\b/.test(text) ? [asExpression, text] : [asExpression, returningLast, text];
  let failure: unknown;
  for (const makeFunction of [Function, AsyncFunction]) {
    for (const body of bodies) {
      try {
        return makeFunction(...parameters, body) as Script;
      } catch (error) {
        failure = error;
      }
    }
  }
  throw new Error(`the JavaScript does not parse: ${messageOf(failure)}`);
}

function exportedBy(path: string, name: string | undefined): Script {
  if (!/\.[cm]?[jt]s$/.test(path)) throw new Error(`"${path}" is not a JavaScript file`);
  const exports = loadInOwnFolder(path, () => requireFile(path));
  const script = name === undefined ? exports.default ?? exports : exports[name] ?? Object(exports.default)[name];
  if (typeof script !== "function") throw new Error(`"${path}" exports no function ${name ?? "by default"}`);
  return script as Script;
}
