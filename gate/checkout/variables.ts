import { delimiter, isAbsolute, join } from "node:path";
import { allVariables } from "../../base/host/environment.ts";
import { exists } from "../../base/host/files.ts";
import { writeLink } from "../../base/host/links.ts";
import { writeNew } from "../../base/host/write_files.ts";
import { withOwnPaths } from "./absolute_paths.ts";
import { linksToSource, mirror } from "./links.ts";
import { ownCode, type Trees } from "./trees.ts";

/** These say where a user's settings and caches are, and git's where its repository is. None leads to code. */
const NEVER_TURNED = /^(HOME|USERPROFILE|TMP|TEMP|TMPDIR|GIT_\w+|XDG_\w+)$/;

/** Where programs and modules are looked for. */
const SEARCH_PATH = /^(PATH|PYTHONPATH|NODE_PATH|CLASSPATH|RUBYLIB|PERL5LIB|LD_LIBRARY_PATH)$/i;

/** Those of the variables that lead into the working tree, turned to the checkout. */
export function turnedVariables(trees: Trees, variables: Record<string, string>): Record<string, string> {
  const turned: Record<string, string> = {};
  for (const [name, value] of Object.entries(variables)) {
    if (NEVER_TURNED.test(name)) continue;
    const own = SEARCH_PATH.test(name) ? turnedSearchPath(trees, name, value) : withOwnPaths(trees, value);
    if (own !== value) turned[name] = own;
  }
  return turned;
}

/** The name that this system gives `PATH`. Windows spells it `Path`. */
export function pathName(): string {
  return Object.keys(allVariables()).find((name) => /^path$/i.test(name)) ?? "PATH";
}

function turnedSearchPath(trees: Trees, name: string, value: string): string {
  const isPrograms = /^path$/i.test(name);
  return value.split(delimiter).flatMap((folder) => {
    if (!isAbsolute(folder)) return folder;
    const own = ownCode(trees, folder);
    if (own !== folder && !folder.includes("node_modules")) return own;
    const links = linksToSource(trees, folder);
    const installed = own === folder ? [] : [own];
    if (links.length === 0) return [...installed, folder];

    const copy = join(trees.scratch, "links", crypto.randomUUID());
    if (!isPrograms) {
      mirror(trees, folder, copy);
      return [...installed, copy];
    }
    for (const [program, target] of links) writeProgram(join(copy, program), target);
    return [...installed, copy, folder];
  }).join(delimiter);
}

/** A link that leads nowhere would be passed over, and the working tree's program would run in its place. */
function writeProgram(path: string, target: string): void {
  if (exists(target)) writeLink(path, target);
  else {writeNew(
      path,
      '#!/bin/sh\necho "$(basename "$0"): the checkout does not have this program" >&2\nexit 127\n',
      0o755,
    );}
}
