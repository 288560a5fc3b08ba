import { join } from "node:path";
import type { Metafile, Plugin } from "esbuild";
import { type Files, read } from "./project.ts";

/** Where the common runs of the command begin. */
const ROOTS = [
  "cli.ts",
  "commands/list.ts",
  "commands/run.ts",
  "commands/gate.ts",
  "commands/check.ts",
  "report/html/review_page.ts",
];

type Inputs = Metafile["inputs"];

/**
 * esbuild makes a chunk for each set of `import()`s that share a file, which is about one for every two files, and a
 * runtime pays for each chunk that it loads. Here the files that the same roots need are a group. What imports one of
 * them imports them all, so they stay in one chunk. `inputs` are those of a build without this.
 */
export function fewChunks(stage: string, inputs: Inputs): Plugin {
  const needs = ROOTS.map((root) => neededBy(root, inputs));
  const groupOf = (file: string): string => ROOTS.filter((_, index) => needs[index].has(file)).join();
  const own = Object.keys(inputs).filter((file) => file.endsWith(".ts") && !file.includes("node_modules/"));
  // A root is in no group, since to import cli.ts is to run it.
  const groups = Map.groupBy(own.filter((file) => groupOf(file) && !ROOTS.includes(file)), groupOf);
  const additions = new Map(own.map((file) => {
    const others = importsOf(file, inputs).map(groupOf).filter((group) => groups.has(group) && group !== groupOf(file));
    return [join(stage, file), importsAll(others.map((group) => `group:${group}`))];
  }));
  return {
    name: "chunks",
    setup(build) {
      build.onResolve({ filter: /^group:/ }, ({ path }) => ({ path: path.slice("group:".length), namespace: "group" }));
      build.onLoad({ filter: /./, namespace: "group" }, ({ path }) => (
        { contents: importsAll(groups.get(path)!.map((file) => `./${file}`)), resolveDir: stage }
      ));
      build.onLoad({ filter: /\.ts$/, namespace: "file" }, ({ path }) => (
        { contents: `${read(path)}\n${additions.get(path) ?? ""}`, loader: "ts" }
      ));
    },
  };
}

function neededBy(root: string, inputs: Inputs): Set<string> {
  const needed = new Set([root]);
  for (const file of needed) importsOf(file, inputs).forEach((imported) => needed.add(imported));
  return needed;
}

function importsOf(file: string, inputs: Inputs): string[] {
  return inputs[file].imports.filter(({ kind, external }) => kind !== "dynamic-import" && !external)
    .map(({ path }) => path);
}

function importsAll(specifiers: string[]): string {
  return specifiers.map((specifier) => `import ${JSON.stringify(specifier)};`).join("");
}

/** Before it starts, Deno reads every file that an `import()` names outright, used or not. */
export function withHiddenImports(files: Files): Files {
  const hide = (code: string): string => code.replace(/\bimport\(("\.\.?\/[\w./-]+\.js")\)/g, "import(String($1))");
  return Object.fromEntries(Object.entries(files).map(([path, code]) => [path, hide(code)]));
}
