import { gzipSync } from "fflate";
import { createTar } from "nanotar";
import { type Bundle, bundlePolyfills, type OptionalImport } from "./bundle.ts";
import { declarations } from "./declarations.ts";
import { noticesOf } from "./notices.ts";
import { featureOf, OPTIONAL, packageOf } from "./optional.ts";
import { ENTRY_POINTS, type Files, LICENSE, NAME, pinOf, read, SUMMARY, under, VERSION } from "./project.ts";

export const TARBALL = `${NAME}-${VERSION}.tgz`;

/** The time that npm itself gives each file, so that the same source makes the same bytes. */
const FIXED_TIME = Date.UTC(1985, 9, 26, 8, 15);

/** The npm package. */
export async function tarball(stage: string, bundle: Bundle): Promise<Uint8Array> {
  const [polyfills, types] = await Promise.all([bundlePolyfills(stage), declarations(stage)]);
  const files: Files = {
    "package.json": `${JSON.stringify(manifest(), null, 2)}\n`,
    "README.md": read(stage, "README.md"),
    "LICENSE": read(stage, "LICENSE"),
    "NOTICES": noticesOf([bundle, polyfills, types].flatMap(({ libraries }) => libraries)),
    "bin.js": read(stage, "packaging/npm/bin.js"),
    ...polyfills.files,
    ...under("bundle", bundle.files),
    ...under("types", types.files),
  };
  for (const [, module] of ENTRY_POINTS) {
    files[entryFile(module)] = `import "./polyfills.js";\nexport * from "./bundle/${entryFile(module)}";\n`;
  }
  for (const library of bundle.optional) files[`optional/${library.file}`] = askFor(library);
  const entries = Object.entries(under("package", files)).map(([name, data]) => (
    { name, data, attrs: { mode: data.startsWith("#!") ? "755" : "644", mtime: FIXED_TIME } }
  ));
  return gzipSync(createTar(entries), { level: 9, mtime: 0 });
}

function manifest(): object {
  const optional = Object.values(OPTIONAL).flat();
  const repository = Deno.env.get("GITHUB_REPOSITORY");
  return {
    name: NAME,
    version: VERSION,
    description: SUMMARY,
    license: LICENSE,
    // npm accepts a package from a workflow only if it names that workflow's repository.
    repository: repository && { type: "git", url: `git+https://github.com/${repository}.git` },
    type: "module",
    engines: { node: ">=22.18" },
    bin: { [NAME]: "bin.js" },
    exports: {
      ...Object.fromEntries(
        ENTRY_POINTS.map((
          [name, module],
        ) => [name, { types: `./types/${module}.d.ts`, default: `./${entryFile(module)}` }]),
      ),
      "./package.json": "./package.json",
    },
    // A range would stop the installation for someone who has another version for reasons of their own.
    peerDependencies: Object.fromEntries(optional.map((name) => [name, "*"])),
    peerDependenciesMeta: Object.fromEntries(optional.map((name) => [name, { optional: true }])),
  };
}

function entryFile(module: string): string {
  return `${module.replace("/", "_")}.js`;
}

/** A module that stands for an optional library, and says what to install if that is missing. */
function askFor({ specifier, names }: OptionalImport): string {
  const feature = featureOf(specifier)!;
  const pins = Object.fromEntries(OPTIONAL[feature].map((name) => [name, pinOf(name)]));
  return `import { loadOptional } from "../bundle/load_optional.js";
const library = await loadOptional(${JSON.stringify({ specifier, name: packageOf(specifier), feature, pins })});
const { ${names.map((name) => `${name}: $${name}`)} } = library;
export { ${names.map((name) => `$${name} as ${name}`)} };
`;
}
