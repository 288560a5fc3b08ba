import { delimiter, isAbsolute, join } from "node:path";
import { variable } from "../../base/host/environment.ts";
import { isInside } from "../../base/host/paths.ts";
import { runShell } from "../../base/host/processes.ts";
import { InputError } from "../../base/model/errors.ts";
import type { Scrubber } from "../../base/secrets/scrubber.ts";
import { privateNpmPrefix } from "./node_packages.ts";
import { askPython, PROGRAMS, PYTHONS, withHook } from "./python.ts";
import type { Trees } from "./trees.ts";
import { pathName } from "./variables.ts";

/** A `--setup` command, and what it runs with. */
interface Setup {
  command: string;
  cwd: string;
  /** The Python hook's folder. */
  hook: string;
  usesNpm: boolean;
  scrubber: Scrubber;
}

/** Where the setup's installs went. The baseline's processes must find them. */
export interface Installs {
  /** Folders of programs, to go first on `PATH`. */
  programs: string[];
  variables: Record<string, string>;
}

/** Runs the command so that what it installs, even globally, stays in the temporary folder. */
export async function runSetup(trees: Trees, { command, cwd, hook, usesNpm, scrubber }: Setup): Promise<Installs> {
  const [python, npm] = await Promise.all([
    askPython(PYTHONS, { hook, cwd, layer: true }),
    usesNpm ? privateNpmPrefix(trees) : undefined,
  ]);
  const npmPrograms = npm ? [join(npm, "bin")] : [];
  const programs = python ? [join(python.layer, PROGRAMS), ...npmPrograms] : npmPrograms;
  // uv and Poetry install into the active environment without starting its Python.
  const isActive = variable("VIRTUAL_ENV") ?? variable("CONDA_PREFIX");
  const variables = { ...python && isActive && { VIRTUAL_ENV: python.layer } };
  const env = {
    ...variables,
    ...ownUvEnvironment(),
    ...npm && { npm_config_prefix: npm },
    [pathName()]: [...programs, variable("PATH")].join(delimiter),
    PYTHONPATH: withHook(hook, variable("PYTHONPATH")),
  };

  const { code, stdout, stderr } = await runShell(command, { cwd, env });
  // The hook refuses if the user's environment was reached all the same, as `uv pip install --system` does.
  await askPython(PYTHONS, { hook, cwd });
  if (code !== 0) {
    const said = (stdout.slice(-1000) + stderr.slice(-1000)).trim();
    throw new InputError({
      message: `Cannot set up the checkout: --setup exited with ${code}${said && `\n${scrubber.message(said)}`}`,
      help: "it runs in a fresh checkout of that commit, with no ignored files and no .git",
    });
  }
  // An environment in the working tree is found at its place in the checkout, where the setup may have made its own.
  return python && isInside(python.prefix, trees.top)
    ? { programs: npmPrograms, variables: {} }
    : { programs, variables };
}

/** `uv run` and `uv sync` would make an environment that both sides share follow whichever ran last. */
export function ownUvEnvironment(): Record<string, string> {
  return isAbsolute(variable("UV_PROJECT_ENVIRONMENT") ?? "") ? { UV_PROJECT_ENVIRONMENT: ".venv" } : {};
}
