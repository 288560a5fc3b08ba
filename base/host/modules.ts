import { dirname } from "node:path";
import { readText } from "./files.ts";
import { callInOwnFolder, confineModules, inOwnTree } from "./script_folders.ts";
import { withTimeLimit } from "./time_limit.ts";

type Exports = Record<string, unknown>;

/** A statement that only a module can have, also in minified code. */
const MODULE_SYNTAX =
  /(^|[;}])\s*(import\s*[{*"']|import\s+[\w$]+\s*(,|from\b)|export\s*[{*]|export\s+(default|const|let|var|async|function|class)\b)/m;

/** The URLs of users' scripts, and of all that those import. driftgate's own modules are left to the runtime. */
const usersModules = new Set<string>();
let hooking: Promise<void> | undefined;

const nodeModule = () => globalThis.process.getBuiltinModule("node:module");
const nodeUrl = () => globalThis.process.getBuiltinModule("node:url");

/**
 * The exports of a user's JavaScript or TypeScript file, loaded in the working folder of its tree. What it imports is
 * found as a bundler finds it, on either runtime. CommonJS is stopped if it takes over `ms`.
 */
export async function loadUsersFile(path: string, ms: number): Promise<Exports> {
  confineModules(path);
  const [source, url] = [readText(path, "script"), nodeUrl().pathToFileURL(path).href];
  if (/\b(import|export)\b/.test(source)) {
    usersModules.add(url);
    await (hooking ??= hookImports());
  }
  const load = () => isCommonJs(path, source) ? withTimeLimit(ms, "the script", () => requireFile(path)) : import(url);
  return await callInOwnFolder(path, load) as Exports;
}

function requireFile(path: string): unknown {
  return nodeModule().createRequire(path)(path);
}

function isCommonJs(path: string, source: string): boolean {
  return /\.c[jt]s$/.test(path) || (/\.[jt]s$/.test(path) && !MODULE_SYNTAX.test(source));
}

/** Node wants every ending spelt out. Deno does too, and looks in no `node_modules` but that of its own project. */
async function hookImports(): Promise<void> {
  const { default: resolver } = await import("enhanced-resolve");
  const find = resolver.create.sync({
    conditionNames: ["node", "import"],
    extensions: [".js", ".mjs", ".cjs", ".ts", ".mts", ".json"],
    extensionAlias: { ".js": [".js", ".ts"], ".mjs": [".mjs", ".mts"] },
  });
  const [{ isBuiltin, registerHooks }, { fileURLToPath, pathToFileURL }] = [nodeModule(), nodeUrl()];
  /** CommonJS that a module imports. Deno would take it for a module. */
  const wrapped = new Map<string, string>();

  registerHooks({
    resolve(specifier, context, next) {
      const { parentURL = "", conditions, importAttributes } = context;
      const isOurs = !usersModules.has(parentURL) || [...conditions].includes("require");
      if (isOurs || isBuiltin(specifier) || /^\w+:/.test(specifier)) return next(specifier, context);
      let path: string;
      try {
        path = inOwnTree(
          fileURLToPath(parentURL),
          specifier,
          (importer) => find(dirname(importer), specifier) as string,
        );
      } catch {
        // An import map may know it. If not, the runtime says what is missing.
        return next(specifier, context);
      }
      let url = pathToFileURL(path).href;
      usersModules.add(url);
      const isRequired = path.endsWith(".json") ? !importAttributes?.type : isCommonJs(path, readText(path, "module"));
      if (isRequired) wrapped.set(url += "?required", path);
      return { url, shortCircuit: true };
    },
    // Without this hook, Deno resolves a module's imports before it asks the one above.
    load(url, context, next) {
      const path = wrapped.get(url);
      if (path) return { format: "module", source: reexported(path), shortCircuit: true };
      // With it, Deno would run the JSON that anything requires as JavaScript.
      return url.endsWith(".json") ? { ...next(url, context), format: "json" } : next(url, context);
    },
  });
}

/** A module that exports what `require` gives. */
function reexported(path: string): string {
  const names = Object.keys(Object(requireFile(path))).filter((name) => name !== "default");
  const literal = JSON.stringify;
  return [
    `const all = process.getBuiltinModule("node:module").createRequire(${literal(path)})(${literal(path)});`,
    "export default all;",
    ...names.map((name, i) => `const _${i} = all[${literal(name)}]; export { _${i} as ${literal(name)} };`),
  ].join("\n");
}
