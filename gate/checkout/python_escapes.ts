import { delimiter, join, resolve } from "node:path";
import { isFile, readBytes, sizeOf } from "../../base/host/files.ts";
import { InputError } from "../../base/model/errors.ts";
import { openEnvironment } from "../../runners/environment.ts";
import type { AgentTarget, Suite } from "../../suite/types.ts";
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

/** Refuses an agent that starts Python without the hook, where an install would then lead it to the working tree. */
export async function requireHookIsHeard(
  { label, command }: AgentTarget,
  { suite, top, pythonHook }: Trees & { suite: Suite; pythonHook?: string },
): Promise<void> {
  if (!pythonHook) return;
  const searched = openEnvironment(suite).variables[pathName()].split(delimiter);
  const program = searched.map((folder) => join(folder, command[0])).find(isFile);
  const files = [...program ? [program] : [], ...command.map((word) => resolve(suite.dir, word))];
  const text = [command.join(" "), ...files.map(startOf)].join("\n");
  const remedy = ESCAPES.find(([escape]) => escape.test(text))?.[1];
  if (!remedy) return;

  const named = Array.from(text.matchAll(/[^\s!"']*[\\/]python[\d.]*/g), ([path]) => resolve(suite.dir, path));
  const python = await askPython([...named, ...PYTHONS], { hook: pythonHook, cwd: top });
  if (!python?.hasProject) return;
  throw new InputError({
    message:
      `Cannot compare target "${label}" with itself: the baseline would import the working tree's installed code`,
    help: remedy,
  });
}

/** How a file starts programs: all of a shell script, and the first line of any other script. */
function startOf(path: string): string {
  if (!isFile(path) || sizeOf(path) > MAX_SCRIPT_BYTES) return "";
  const text = new TextDecoder().decode(readBytes(path));
  if (path.endsWith(".sh") || /^#!.*sh\b/.test(text)) return text.replace(/^\s*#.*/gm, "");
  return /^#!.*/.exec(text)?.[0] ?? "";
}
