import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { fewChunks } from "./chunks.ts";
import { featureOf } from "./optional.ts";
import { deno, ENTRY_POINTS, type Files, pathFrom } from "./project.ts";

/** Built JavaScript, and the folders of the libraries that went into it. */
export interface Built {
  files: Files;
  libraries: string[];
}

/** An optional library as the bundle imports it: from `file`, which each package puts beside the bundle. */
export interface OptionalImport {
  specifier: string;
  file: string;
  /** The names of its exports. */
  names: string[];
}

export interface Bundle extends Built {
  optional: OptionalImport[];
}

/** CommonJS libraries call `require`, which a module lacks. `node:module` is slow to load on Deno, so it is put off. */
const REQUIRE = "const require=(id)=>process.getBuiltinModule(id)??" +
  'process.getBuiltinModule("module").createRequire(import.meta.url)(id);';

const builtins: Plugin = {
  name: "builtins",
  setup: (build) =>
    build.onResolve({ filter: /^\w/ }, ({ path }) => {
      if (isBuiltin(path)) return { path: path.replace(/^(node:)?/, "node:"), external: true };
    }),
};

/** A CommonJS library in a chunk of its own would have only a default export. It gets those that it has on Deno. */
function keepExports(stage: string): Plugin {
  return {
    name: "exports",
    setup(build) {
      build.onResolve({ filter: /^[\w@]/ }, ({ path, kind, importer }) => {
        if (kind !== "dynamic-import" || libraryOf(importer)) return;
        // By its extension, the default export is what Node and Deno make it: all of `module.exports`.
        return { path: `${path}.mjs`, namespace: "exports", pluginData: path };
      });
      build.onLoad({ filter: /./, namespace: "exports" }, async ({ pluginData: specifier }) => (
        { contents: `export { ${await exportsOf(stage, specifier)} } from "${specifier}";`, resolveDir: stage }
      ));
    },
  };
}

/** The one bundle of both packages. What an `await import()` needs is in chunks that are loaded only then. */
export async function bundle(stage: string): Promise<Bundle> {
  const specifiers = new Set<string>();
  const leaveOptional: Plugin = {
    name: "optional",
    setup: (build) =>
      build.onResolve({ filter: /^[\w@]/ }, ({ path }) => {
        if (!featureOf(path)) return;
        specifiers.add(path);
        return { path: `../optional/${fileOf(path)}`, external: true };
      }),
  };
  const plugins = [builtins, leaveOptional, keepExports(stage)];
  const options = {
    entryPoints: [
      { in: "cli.ts", out: "cli" },
      { in: "packaging/npm/load_optional.ts", out: "load_optional" },
      ...ENTRY_POINTS.map(([, module]) => ({ in: `${module}.ts`, out: module.replace("/", "_") })),
    ],
    define: { "import.meta.main": "true" },
  };
  const { inputs } = await compile(stage, { ...options, plugins });
  const built = await compile(stage, { ...options, plugins: [fewChunks(stage, inputs), ...plugins] });
  const optional = [...specifiers].sort().map(async (specifier) => (
    { specifier, file: fileOf(specifier), names: await exportsOf(stage, specifier) }
  ));
  return { ...built, optional: await Promise.all(optional) };
}

/** The optional libraries themselves, each in the file that the bundle imports. */
export function bundleOptional(stage: string, imports: OptionalImport[]): Promise<Built> {
  const entryPoints = imports.map(({ specifier, file, names }) => {
    Deno.writeTextFileSync(join(stage, file), `export { ${names} } from "${specifier}";`);
    return file;
  });
  // The names are those of the file that a runtime would load.
  return compile(stage, { entryPoints, mainFields: ["main"] });
}

/** The standard built-ins that driftgate uses and Node 22 lacks. */
export function bundlePolyfills(stage: string): Promise<Built> {
  return compile(stage, { entryPoints: ["packaging/npm/polyfills.js"] });
}

async function compile(stage: string, options: BuildOptions): Promise<Built & Pick<Metafile, "inputs">> {
  const outdir = join(stage, "out");
  const { outputFiles, metafile, warnings } = await build({
    absWorkingDir: stage,
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    platform: "node",
    target: "node22.18",
    mainFields: ["module", "main"],
    banner: { js: REQUIRE },
    // Each package has the whole licences in one file.
    legalComments: "none",
    plugins: [builtins],
    ...options,
    write: false,
    metafile: true,
  });
  if (warnings.length > 0) throw new Error("The bundler gave warnings");
  const inputs = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  return {
    files: Object.fromEntries(outputFiles.map(({ path, text }) => [pathFrom(outdir, path), text])),
    libraries: [...new Set(inputs.flatMap((input) => libraryOf(input) ?? []))].map((path) => join(stage, path)),
    inputs: metafile.inputs,
  };
}

/** The folder of the package that a file is of. */
function libraryOf(path: string): string | undefined {
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0];
}

function fileOf(specifier: string): string {
  return `${specifier.replace(/\W+/g, "_")}.js`;
}

async function exportsOf(stage: string, specifier: string): Promise<string[]> {
  const exported = await deno(stage, "eval", `console.log(Object.keys(await import("${specifier}")).join(" "))`);
  return exported.trim().split(" ").filter((name) => /^(?!__)\w+$/.test(name));
}
