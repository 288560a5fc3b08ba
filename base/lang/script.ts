import { resolve } from "node:path";
import { loadUsersFile } from "../host/modules.ts";
import { displayPath } from "../host/paths.ts";
import { callInOwnFolder } from "../host/script_folders.ts";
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
  const call = (script: Script, values: unknown[]): unknown =>
    callInOwnFolder(dir, () => {
      const result = withTimeLimit(MAX_SCRIPT_MS, "the script", () => {
        const result = script(...values);
        return typeof result === "function" ? result(...values) : result;
      });
      return result instanceof Promise ? withDeadline(result) : result;
    });
  if (file) {
    let loading: Promise<Script> | undefined;
    return async (...values) => call(await (loading ??= exportedBy(resolve(dir, file.path), file.name)), values);
  }
  const script = inline(code, parameters);
  return (...values) => call(script, values);
}

/** Loads the JavaScript file that `code` names, if it names one, so that a broken one is found before it is needed. */
export async function loadScript(code: string): Promise<void> {
  const file = scriptFile(code);
  try {
    if (file && !file.path.endsWith(".py")) await exportedBy(file.path, file.name);
  } catch (error) {
    const message = `Cannot load script: ${messageOf(error).split("\n")[0]}`;
    throw new InputError({ file: displayPath(file!.path), message, help: "mend it, or install what it imports" });
  }
}

function withDeadline<T>(pending: Promise<T>): Promise<T> {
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

async function exportedBy(path: string, name: string | undefined): Promise<Script> {
  if (!/\.[cm]?[jt]s$/.test(path)) throw new Error(`"${path}" is not a JavaScript file`);
  const exports = await withDeadline(loadUsersFile(path, MAX_SCRIPT_MS));
  const script = name === undefined ? exports.default ?? exports : exports[name] ?? Object(exports.default)[name];
  if (typeof script !== "function") throw new Error(`"${path}" exports no function ${name ?? "by default"}`);
  return script as Script;
}
