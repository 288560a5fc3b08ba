import { delimiter, join, resolve } from "node:path";
import { isFile, readBytes, sizeOf } from "../../base/host/files.ts";
import { followLinks } from "../../base/host/links.ts";
import { isInside } from "../../base/host/paths.ts";
import { InputError } from "../../base/model/errors.ts";
import { openEnvironment } from "../../runners/environment.ts";
import type { ProgramTarget, Suite } from "../../suite/types.ts";
import { ownPackageNames } from "./node_packages.ts";
import { askPython, PYTHONS } from "./python.ts";
import type { Trees } from "./trees.ts";
import { pathName } from "./variables.ts";

/** The ways in which a command keeps Python from running the hook, each with its remedy. */
const ESCAPES: [RegExp, string][] = [
  [/python[\d.]*["']?\s+(-[a-zA-Z]+\s+)*-[a-zA-Z]*[IE]/, "start Python without -I and -E"],
  [
    /\bPYTHONPATH=(?!\S*\$\{?PYTHONPATH)/,
    'add to PYTHONPATH rather than replace it, like PYTHONPATH="$PYTHONPATH:src"',
  ],
  [/\benv\s+-i\b|\bunset\s+PYTHONPATH/, "pass PYTHONPATH on to Python"],
];

const MAX_SCRIPT_BYTES = 65_536;

type CheckedOut = Trees & { suite: Suite; pythonHook?: string };

/** Refuses a command through which the baseline would reach the working tree's code after all. */
export async function refuseEscapes(target: ProgramTarget, checkout: CheckedOut): Promise<void> {
  const command = target.kind === "agent" ? target.command : [...target.interpreter ?? [], target.code.path];
  const { suite } = checkout;
  const searched = openEnvironment(suite).variables[pathName()]?.split(delimiter) ?? [];
  const program = searched.map((folder) => join(folder, command[0])).find(isFile);
  const files = [...program ? [program] : [], ...command.map((word) => resolve(suite.dir, word))].filter(isFile);
  const help = copiedPackageRemedy(files, checkout) ?? await unhookedPythonRemedy(command, files, checkout);
  if (!help) return;
  const message =
    `Cannot compare target "${target.label}" with itself: both sides would run one installed version of it`;
  throw new InputError({ message, help });
}

/** `npm install --global` of a packed tarball leaves a copy, which no link ties to the repository. */
function copiedPackageRemedy(files: string[], { root, scratch }: Trees): string | undefined {
  const installed = files.map(followLinks).filter((file) => !isInside(file, scratch))
    .flatMap((file) => /.*node_modules[\\/]((@[^\\/]+[\\/])?[^\\/]+)/.exec(file)?.[1].replace("\\", "/") ?? []);
  if (installed.length === 0) return undefined;
  const copied = ownPackageNames(root).find((name) => installed.includes(name));
  return copied && `install ${copied} with "npm link", or have the command name its file in the repository`;
}

/** Without the hook, an install leads Python to the working tree. */
async function unhookedPythonRemedy(
  command: string[],
  files: string[],
  { suite, top, pythonHook }: CheckedOut,
): Promise<string | undefined> {
  if (!pythonHook) return undefined;
  const text = [command.join(" "), ...files.map(startOf)].join("\n");
  const remedy = ESCAPES.find(([escape]) => escape.test(text))?.[1];
  if (!remedy) return undefined;

  const named = Array.from(text.matchAll(/[^\s!"']*[\\/]python[\d.]*/g), ([path]) => resolve(suite.dir, path));
  const python = await askPython([...named, ...PYTHONS], { hook: pythonHook, cwd: top });
  return python?.hasProject ? remedy : undefined;
}

/** How a file starts programs: all of a shell script, and the first line of any other script. */
function startOf(path: string): string {
  if (sizeOf(path) > MAX_SCRIPT_BYTES) return "";
  const text = new TextDecoder().decode(readBytes(path));
  if (path.endsWith(".sh") || /^#!.*sh\b/.test(text)) return text.replace(/^\s*#.*/gm, "");
  return /^#!.*/.exec(text)?.[0] ?? "";
}
