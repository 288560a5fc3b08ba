import { dirname, join, resolve } from "node:path";
import { isFile, readText } from "../base/host/files.ts";
import { scriptFile } from "../base/lang/script.ts";
import { fingerprint } from "../base/model/digest.ts";
import { withLineFeeds } from "../base/model/text.ts";
import { parseType } from "./kinds.ts";
import type { AssertionSpec } from "./types.ts";

const JAVASCRIPT_IMPORT = /(?:\bfrom|\bimport\(?|\brequire\()\s*["'`](\.[^"'`]*)["'`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +\(?([\w., ]+)/gm;
const JAVASCRIPT_ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".json", "/index.js", "/index.ts"];

/** The JavaScript and Python that an assertion runs, as it is written: inline, or like `file://checks.js:tone`. */
export function scriptsOf({ type, value, transform, context_transform, assert = [] }: AssertionSpec): string[] {
  const isScript = ["javascript", "python"].includes(parseType(type).name);
  const own = [isScript && value, transform, context_transform].filter((code) => typeof code === "string");
  return [...own, ...(assert as AssertionSpec[]).flatMap(scriptsOf)];
}

/** A script's code with its path, if it has one, made absolute. */
export function anchored(code: string, dir: string): string {
  const file = scriptFile(code);
  return file ? `file://${resolve(dir, file.path)}${file.name ? `:${file.name}` : ""}` : code;
}

/** Covers a script file and the project's modules that it imports by name, however deep. Inline code covers itself. */
export function scriptDigest(code: string): string {
  const file = scriptFile(code);
  if (!file) return fingerprint(code.trim());
  const texts = new Map<string, string>();
  const visit = (path: string): void => {
    if (texts.has(path) || !isFile(path)) return;
    const text = withLineFeeds(readText(path, "script"));
    texts.set(path, text);
    const imported = path.endsWith(".py")
      ? pythonImports(text, path, dirname(file.path))
      : javascriptImports(text, path);
    imported.forEach(visit);
  };
  visit(file.path);
  return fingerprint([file.name, ...texts.values()]);
}

/** The paths that a file's relative imports may stand for. */
function javascriptImports(text: string, path: string): string[] {
  const names = Array.from(text.matchAll(JAVASCRIPT_IMPORT), ([, name]) => resolve(dirname(path), name));
  return names.flatMap((name) => JAVASCRIPT_ENDINGS.map((ending) => name + ending));
}

/** Likewise for Python, which looks for a plain name in the folder of the script that was started, `root`. */
function pythonImports(text: string, path: string, root: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from = "", list]) => {
    const dots = /^\.*/.exec(from)![0].length;
    const start = dots === 0 ? root : join(path, ...Array(dots).fill(".."));
    const modules = ["", ...list.split(",")].map((name) => `${from}.${name.trim().split(" ")[0]}`);
    return modules.map((module) => join(start, ...module.split(".")))
      .flatMap((stem) => [`${stem}.py`, join(stem, "__init__.py")]);
  });
}
