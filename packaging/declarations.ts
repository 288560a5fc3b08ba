import { join, posix } from "node:path";
import type { Built } from "./bundle.ts";
import { deno, ENTRY_POINTS, type Files, read } from "./project.ts";

const IMPORT = /^(?!\s*\*)(.*?(?:from |import\()")([^"]+)"/gm;

/** The one library whose types show through the API. They are copied, so that the package needs no dependency. */
const VALIBOT = "node_modules/valibot";

/** The declaration files that the entry points reach. `deno pack` cannot write them: it infers no types. */
export async function declarations(stage: string): Promise<Built> {
  const sources = ENTRY_POINTS.map(([, module]) => `${module}.ts`);
  const tsc = [
    "run",
    "-A",
    "--quiet",
    "--config",
    "packaging/deno.json",
    "--node-modules-dir=manual",
    "npm:typescript/tsc",
  ];
  const flags = "--declaration --emitDeclarationOnly --noCheck --strict --module preserve --target esnext";
  await deno(stage, ...tsc, ...flags.split(" "), "--allowImportingTsExtensions", "--outDir", "types", ...sources);

  const files: Files = { "valibot.d.ts": read(stage, VALIBOT, "dist/index.d.mts").replace(/\/\*\*[^]*?\*\/\s*/g, "") };
  const reached = new Set(sources);
  for (const source of reached) {
    const folder = posix.dirname(source);
    const file = source.replace(/\.ts$/, ".d.ts");
    files[file] = read(stage, "types", file).replace(IMPORT, (_, before, specifier) => {
      if (specifier === "valibot") return `${before}./${posix.relative(folder, "valibot.js")}"`;
      if (!specifier.startsWith(".")) throw new Error(`The library's types need "${specifier}", through ${source}`);
      reached.add(posix.join(folder, specifier));
      return `${before}${specifier.replace(/\.ts$/, ".js")}"`;
    });
  }
  // The API has `Symbol.dispose`, whatever the user's own target is.
  for (const [, module] of ENTRY_POINTS) {
    files[`${module}.d.ts`] = `/// <reference lib="esnext.disposable" />\n${files[`${module}.d.ts`]}`;
  }
  return { files, libraries: [join(stage, VALIBOT)] };
}
