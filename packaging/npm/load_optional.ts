import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { InputError } from "../../base/model/errors.ts";

interface Wanted {
  specifier: string;
  /** The package of the specifier. */
  name: string;
  /** What needs it, like "the queue". */
  feature: string;
  /** All the packages that the feature needs, with the versions that driftgate is tested on. */
  pins: Record<string, string>;
}

/** Imports a library that the npm package leaves to its user, or says how to install it. */
export function loadOptional({ specifier, name, feature, pins }: Wanted): Promise<unknown> {
  const version = installedVersion(name);
  if (version !== undefined && fits(version, pins[name])) return import(specifier);
  const packages = Object.entries(pins).map(([name, pin]) => `${name}@${pin}`).join(" ");
  const found = version === undefined ? "is not installed" : `is at version ${version}`;
  throw new InputError({
    message: `Cannot use ${feature}: it needs the package "${name}" ${pins[name]}, which ${found}`,
    help: `run "npm install --save-dev ${packages}", or the same with --global if driftgate is installed that way`,
  });
}

function installedVersion(name: string): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, "package.json")).find(existsSync);
  return manifest && JSON.parse(readFileSync(manifest, "utf8")).version;
}

function fits(version: string, pin: string): boolean {
  return parseInt(version) === parseInt(pin);
}
