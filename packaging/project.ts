import { cpSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import config from "../deno.json" with { type: "json" };

export const ROOT: string = dirname(import.meta.dirname!);
export const NAME = "driftgate";
export const SUMMARY = "A policy-as-code gate for changes to prompts and agents";
export const { version: VERSION, license: LICENSE } = config;

/** The library's entry points, like `./policy`, each with its source file less the extension. */
export const ENTRY_POINTS: [name: string, module: string][] = Object.entries(config.exports)
  .filter(([name]) => name !== "./cli")
  .map(([name, file]) => [name, file.replace(/^\.\/|\.ts$/g, "")]);

/** The files of a package or of a part of one, by path. */
export type Files = Record<string, string>;

export function read(...path: string[]): string {
  return Deno.readTextFileSync(join(...path));
}

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

/** The version that `deno.json` pins a library to. */
export function pinOf(library: string): string {
  return (config.imports as Record<string, string>)[library].split("@").at(-1)!;
}

/** Copies the source to a folder, and gives it the locked libraries as the `node_modules` that build tools read. */
export async function stage(folder: string): Promise<void> {
  const left = [...config.publish.exclude.filter((name) => name !== "packaging"), ".git", "dist", "node_modules"];
  for (const { name } of Deno.readDirSync(ROOT)) {
    if (!left.includes(name)) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  for (const project of [folder, join(folder, "packaging")]) {
    await deno(project, "install", "--quiet", "--frozen", "--node-modules-dir=auto");
  }
  // So the bundler gives a CommonJS library the default export that it has on Deno.
  Deno.writeTextFileSync(join(folder, "package.json"), '{ "type": "module" }');
}

/** What a Deno command prints. Throws if it fails. */
export async function deno(cwd: string, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd }).output();
  const [printed, log] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new Error(`deno ${args.join(" ")} failed\n${printed}${log}`);
  return printed;
}

/** A path from a folder, with the slashes that archives and imports use. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll("\\", "/");
}
