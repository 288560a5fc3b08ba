import { basename, delimiter, join } from "node:path";
import { IS_WINDOWS } from "../environment.ts";
import { isFile } from "../files.ts";
import { runtime } from "../runtime.ts";
import { JAVASCRIPT_WORKER } from "./javascript_worker.ts";
import { PYTHON_WORKER } from "./python_worker.ts";

/** These let Deno load code that was written for Node, and leave no lock file beside it. */
const DENO_EVAL = ["eval", "--no-lock", "--sloppy-imports", "--unstable-detect-cjs"];

/** The command line of a worker for the file at `path`. `interpreter` is the user's choice, like `[uv, run, python]`. */
export function workerCommand(path: string, env: Record<string, string>, interpreter?: string[]): string[] {
  if (path.endsWith(".py")) {
    const python = interpreter ?? [env.DRIFTGATE_PYTHON || env.PROMPTFOO_PYTHON || "python3"];
    // Unbuffered, so that what it printed before a crash is shown.
    return [...python, "-u", "-c", PYTHON_WORKER];
  }
  const program = interpreter ?? javascriptInterpreter(path, env);
  const isDeno = /^deno(\.exe)?$/.test(basename(program.at(-1)!));
  return [...program, ...isDeno ? DENO_EVAL : ["-e"], JAVASCRIPT_WORKER];
}

/** JavaScript runs on the project's own Node. That may be too old for TypeScript, which driftgate's runtime reads. */
function javascriptInterpreter(path: string, env: Record<string, string>): string[] {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter);
  const suitsNode = path.endsWith("js") &&
    folders.some((folder) => isFile(join(folder, IS_WINDOWS ? "node.exe" : "node")));
  return suitsNode ? ["node"] : runtime.interpreter() ?? ["node"];
}
