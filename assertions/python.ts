import { resolve } from "node:path";
import { variable } from "../base/host/environment.ts";
import { runProcess } from "../base/host/processes.ts";
import { MAX_SCRIPT_MS, type Script, scriptFile } from "../base/lang/script.ts";
import { exactly, isObject, tryJson } from "../base/model/json.ts";
import { clip } from "../base/model/text.ts";
import { AssertionFailure } from "./kind.ts";

/** Reads a request on stdin and answers on stdout. What the user's code prints goes to stderr. */
export const HOST: string = `
import json
import math
import os
import re
import runpy
import sys
import textwrap

request = json.loads(sys.stdin.buffer.read())
answer = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
if "path" in request:
    sys.path.insert(0, os.path.dirname(request["path"]))
    function = runpy.run_path(request["path"])[request["name"]]
else:
    scope = {"json": json, "math": math, "re": re}
    try:
        function = eval("lambda output, context: (" + request["code"] + "\\n)", scope)
    except SyntaxError:
        exec("def main(output, context):\\n" + textwrap.indent(request["code"], "    "), scope)  # noqa: S102
        function = scope["main"]
try:
    result = function(*request["values"])
    if hasattr(result, "__await__"):
        import asyncio
        result = asyncio.run(result)
    reply = {"result": result}
except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
    reply = {"raised": type(error).__name__ + ": " + str(error)}
def plain(value: object) -> object:
    return value.item() if hasattr(value, "item") else {key.rstrip("_"): item for key, item in vars(value).items()}
json.dump(reply, answer, default=plain)
answer.close()
`;

/** Python code over `output` and `context`, or `file://PATH[:NAME]`. Each call is a process, with `env`. */
export function compilePython(code: string, defaultName: string, dir: string, env?: Record<string, string>): Script {
  const file = scriptFile(code);
  const source = file ? { path: resolve(dir, file.path), name: file.name ?? defaultName } : { code: code.trim() };
  const python = variable("DRIFTGATE_PYTHON") ?? variable("PROMPTFOO_PYTHON") ?? "python3";
  // The option lets a commit's assertion use today's version of a package, which its agent may not.
  const command = [python, "-B", "-X", "driftgate-assertion", "-c", HOST];
  return async (...values) => {
    const signal = AbortSignal.timeout(MAX_SCRIPT_MS);
    const stdin = JSON.stringify(
      { ...source, values },
      exactly,
    );
    const { stdout, stderr } = await runProcess(command, { cwd: dir, env, stdin, signal });
    if (signal.aborted) throw new Error(`the script was stopped after ${MAX_SCRIPT_MS} ms`);
    const reply = tryJson(stdout);
    if (!isObject(reply)) {
      const lastLine = stderr.trim().split("\n").at(-1);
      throw new Error(`the script failed: ${clip(lastLine || "it gave no result that JSON can hold", 300)}`);
    }
    if (reply.raised) throw new AssertionFailure(`the script raised ${reply.raised}`);
    return reply.result;
  };
}
