import { existsSync } from "node:fs";
import { join } from "node:path";
import { CLI, project, testEnv } from "./cli.ts";

/** The path of a program on PATH, or `undefined`, so that a test can skip visibly. */
export function which(name) {
  return Deno.env.get("PATH").split(":").map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** A folder with a `driftgate` that starts the real CLI, and a `PATH` that finds it. */
export function driftgateOnPath() {
  const bin = project({ driftgate: `#!/bin/sh\nexec ${CLI.map((word) => `'${word}'`).join(" ")} "$@"\n` });
  Deno.chmodSync(bin.path("driftgate"), 0o755);
  return Object.assign(bin, { PATH: `${bin.dir}:${testEnv().PATH}` });
}
