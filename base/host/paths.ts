import { isAbsolute, relative, resolve, sep } from "node:path";
import { runtime } from "./runtime.ts";

/** Where the user stands, while this process is in another folder for a script's sake. */
let usersFolder: string | undefined;

export function workingFolder(): string {
  return usersFolder ?? runtime.cwd();
}

/** Makes `folder`, or else the user's, the process's working folder until the result is disposed. */
export function leaveWorkingFolder(folder: string = workingFolder()): Disposable | undefined {
  const before = { usersFolder, cwd: runtime.cwd() };
  if (folder === before.cwd) return undefined;
  usersFolder = workingFolder();
  runtime.chdir(folder);
  return {
    [Symbol.dispose]() {
      usersFolder = before.usersFolder;
      runtime.chdir(before.cwd);
    },
  };
}

/** Like `resolve`, which would load `node:process` only to learn the working directory. */
export function absolutePath(...paths: string[]): string {
  return resolve(workingFolder(), ...paths);
}

/** The path of an existing file with its links followed. */
export function realPath(path: string): string {
  return runtime.realPath(path);
}

/** A path as the user would type it from the working directory. */
export function displayPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const short = relative(workingFolder(), path);
  return short.length < path.length ? short || "." : path;
}

/** A path from a folder that reads the same on every system, as git, code hosts and stored runs need it. */
export function portablePath(path: string, from: string = workingFolder()): string {
  return relative(from, path).replaceAll("\\", "/");
}

/** Whether `path` is `folder`, or lies under it. */
export function isInside(path: string, folder: string): boolean {
  const inner = relative(folder, path);
  return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
}
