import { basename, delimiter, dirname, join } from "node:path";
import { IS_WINDOWS, variable } from "../../base/host/environment.ts";
import { isFile, readBytes } from "../../base/host/files.ts";
import { runProcess } from "../../base/host/processes.ts";
import { writeAtomic } from "../../base/host/write_files.ts";
import { InputError } from "../../base/model/errors.ts";
import { HOOK } from "./python_hook.ts";
import type { Trees } from "./trees.ts";

/** One side of a check: the top of its tree, and its files from there. */
export interface Tree {
  top: string;
  files: string[];
}

/** What an interpreter says of itself. */
export interface Interpreter {
  prefix: string;
  /** The environment that takes the baseline's installs in its place, where one was asked for. */
  layer: string;
  /** It would import something from the repository through an install. */
  hasProject: boolean;
}

/** Where a virtual environment keeps its programs. */
export const PROGRAMS: string = IS_WINDOWS ? "Scripts" : "bin";

export const PYTHONS: string[] = ["python", "python3"];

export const ASK: string = `
import json
import os
import sys

import driftgate_hook as hook

layer = hook.layer_folder()
if "layer" in sys.argv and not os.path.exists(layer):
    hook.make_layer(layer)
print(json.dumps({"prefix": os.path.realpath(sys.prefix), "layer": layer, "hasProject": bool(hook.projects_found)}))
`;

const PROJECT_FILE = /^(pyproject\.toml|setup\.py|setup\.cfg)$/;
const PIN_FILE = /(requirements|constraints)[^]*\.txt$|(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm)\.lock)$/;
const PIN = /([\w.-]+)(?:\[[^\]]*\])?\s*==\s*(\d[\w.!+]*)|^name = "(.+)"\r?\nversion = "(.+)"/gm;

/** Writes the hook that keeps Python to the code of `own`, and returns its folder. `--setup` runs with `installing`. */
export function writeHook(trees: Trees, own: Tree, other: Tree, installing: boolean = false): string {
  const folder = join(trees.scratch, "python", own.top === trees.top ? "candidate" : installing ? "setup" : "baseline");
  const projects = projectsOf(own);
  const pins = installing ? [] : differingPins(own, other).filter(([name]) => !Object.hasOwn(projects, name));
  const settings = { own: own.top, top: trees.top, scratch: trees.scratch, installing: installing ? 1 : 0, projects };
  // A build leaves copies of the source under `build`.
  const sources = own.files.filter((file) => file.endsWith(".py") && !/(^|\/)build\/lib/.test(file));
  writeAtomic(join(folder, "settings"), JSON.stringify({ ...settings, pins: Object.fromEntries(pins) }));
  writeAtomic(join(folder, "files"), sources.map((file) => join(own.top, file)).join("\0"));
  writeAtomic(join(folder, "sitecustomize.py"), HOOK);
  writeAtomic(join(folder, "ask.py"), ASK);
  return folder;
}

/** `PYTHONPATH` with the hook first. */
export function withHook(hook: string, pythonPath: string | undefined): string {
  return pythonPath ? hook + delimiter + pythonPath : hook;
}

/** Asks the first of these interpreters that starts. With `layer`, it also makes its layer. Throws if the hook refuses. */
export async function askPython(
  programs: string[],
  { hook, cwd, layer }: { hook: string; cwd: string; layer?: boolean },
): Promise<Interpreter | undefined> {
  const env = { PYTHONPATH: withHook(hook, variable("PYTHONPATH")) };
  for (const program of programs) {
    const command = [program, join(hook, "ask.py"), ...layer ? ["layer"] : []];
    const asked = await runProcess(command, { cwd, env }).catch(() => undefined);
    if (asked?.code === 0) return JSON.parse(asked.stdout.trim().split("\n").at(-1)!);
    const refusal = asked && /^driftgate: (.*)/m.exec(asked.stderr)?.[1];
    if (refusal) throw new InputError({ message: `Cannot run each side's own code: ${refusal}` });
  }
}

/** The folder of each Python project in a tree, by the name that an install gives it. */
function projectsOf({ top, files }: Tree): Record<string, string> {
  const projects = files.filter((file) => PROJECT_FILE.test(basename(file))).flatMap((file) => {
    const name = /(?:^|[(,])\s*name\s*=\s*["']?([\w.-]+)/m.exec(textOf(join(top, file)))?.[1];
    return name ? [[installedName(name), dirname(join(top, file))]] : [];
  });
  return Object.fromEntries(projects);
}

/** The packages that the two trees pin to different versions, each with the own version and the other. */
function differingPins(own: Tree, other: Tree): [name: string, versions: [string, string]][] {
  const otherPins = pinsOf(other);
  return Array.from(pinsOf(own)).flatMap(([name, versions]): [string, [string, string]][] => {
    const otherVersion = otherPins.get(name)?.find((version) => !versions.includes(version));
    return otherVersion ? [[name, [versions[0], otherVersion]]] : [];
  });
}

function pinsOf({ top, files }: Tree): Map<string, string[]> {
  const pins = new Map<string, string[]>();
  for (const file of files.filter((file) => PIN_FILE.test(file))) {
    for (const [, ...groups] of textOf(join(top, file)).matchAll(PIN)) {
      const [name, version] = groups.filter(Boolean);
      pins.getOrInsert(installedName(name), []).push(version);
    }
  }
  return pins;
}

function installedName(name: string): string {
  return name.toLowerCase().replace(/[-.]+/g, "_");
}

function textOf(path: string): string {
  return isFile(path) ? new TextDecoder().decode(readBytes(path)) : "";
}
