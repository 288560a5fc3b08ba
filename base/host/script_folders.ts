import { isAbsolute, join, relative } from "node:path";
import { isInside, leaveWorkingFolder } from "./paths.ts";

/** A commit's checkout, as the JavaScript that it holds needs it. Such scripts run in this process. */
interface Confinement {
  root: string;
  /** The top of the working tree. */
  top: string;
  /** The folder that the scripts' relative paths start from. */
  cwd: string;
  /** The checkout's path for a module that was found in the working tree. */
  ownCode(path: string): string;
}

const confinements = new Set<Confinement>();

/** The scripts under way. A process has one working folder, so those that need another wait. */
let busy: { cwd: string | undefined; count: number; free: PromiseWithResolvers<void>; away?: Disposable } | undefined;

/** Until it is disposed, the checkout's scripts read its files and modules, and the working tree's installed packages. */
export function confineScripts(confinement: Confinement): Disposable {
  confinements.add(confinement);
  return { [Symbol.dispose]: () => void confinements.delete(confinement) };
}

/** Keeps what the script at `path` requires to its own tree. */
export function confineModules(path: string): void {
  if (confinementOf(path)) hookModules();
}

/** The file that `importer` means by `specifier`. `find` gives the one that it would mean from some other importer. */
export function inOwnTree(importer: string, specifier: string, find: (importer: string) => string): string {
  const confinement = confinementOf(importer);
  if (!confinement) return find(importer);
  try {
    return confinement.ownCode(find(importer));
  } catch (error) {
    if (/^[.#]/.test(specifier) || isAbsolute(specifier)) throw error;
    return confinement.ownCode(find(join(confinement.top, relative(confinement.root, importer))));
  }
}

/** Calls a script from `dir` in the working folder of its tree, and stays there until its promise settles. */
export function callInOwnFolder(dir: string, call: () => unknown): unknown {
  if (confinements.size === 0) return call();
  const cwd = confinementOf(dir)?.cwd;
  if (busy && busy.cwd !== cwd) return busy.free.promise.then(() => callInOwnFolder(dir, call));
  const mine = busy ??= { cwd, count: 0, free: Promise.withResolvers(), away: leaveWorkingFolder(cwd) };
  const finish = (): void => {
    if (--mine.count > 0) return;
    mine.away?.[Symbol.dispose]();
    busy = undefined;
    mine.free.resolve();
  };
  mine.count++;
  let result: unknown;
  try {
    result = call();
    return result instanceof Promise ? result.finally(finish) : result;
  } finally {
    if (!(result instanceof Promise)) finish();
  }
}

function confinementOf(path: string): Confinement | undefined {
  return confinements.values().find(({ root }) => isInside(path, root));
}

let isHooked = false;

function hookModules(): void {
  if (isHooked) return;
  isHooked = true;
  const { createRequire, registerHooks } = globalThis.process.getBuiltinModule("node:module");
  const { fileURLToPath, pathToFileURL } = globalThis.process.getBuiltinModule("node:url");
  registerHooks({
    resolve(specifier, context, next) {
      const importer = context.parentURL?.startsWith("file:") ? fileURLToPath(context.parentURL) : undefined;
      const confinement = importer && confinementOf(importer);
      if (!confinement) return next(specifier, context);
      const own = (path: string) => ({ url: pathToFileURL(confinement.ownCode(path)).href, shortCircuit: true });
      try {
        const found = next(specifier, context);
        const path = found.url.startsWith("file:") && fileURLToPath(found.url);
        return path && confinement.ownCode(path) !== path ? { ...found, ...own(path) } : found;
      } catch (error) {
        if (/^[.#]/.test(specifier) || isAbsolute(specifier)) throw error;
        return own(createRequire(join(confinement.top, relative(confinement.root, importer))).resolve(specifier));
      }
    },
  });
}
