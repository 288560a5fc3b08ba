import { runtime } from "./runtime.ts";
import type { FileHandle } from "./runtime/types.ts";
import { writeFailure, writing } from "./write_failure.ts";

/** Runs `action` while no other process holds the lock file. The system frees it if this process is killed. */
export async function withLock<T>(path: string, action: () => T | Promise<T>): Promise<T> {
  const file = await lock(path);
  try {
    return await action();
  } finally {
    file.close();
  }
}

/** A lock whose file is removed afterwards, so that none is left among the user's files. */
export async function passingLock(path: string): Promise<Disposable> {
  while (true) {
    const held = holdIfCurrent(path, await lock(path));
    if (held) return held;
  }
}

/** Like `passingLock`, but gives nothing instead of waiting. */
export function tryPassingLock(path: string): Disposable | undefined {
  const file = writing(path, () => runtime.tryLock(path));
  return file && (holdIfCurrent(path, file) ?? tryPassingLock(path));
}

function lock(path: string): Promise<FileHandle> {
  return runtime.lock(path).catch((error) => Promise.reject(writeFailure(path, error)));
}

/** The last holder may have removed the file that this process has locked. */
function holdIfCurrent(path: string, file: FileHandle): Disposable | undefined {
  if (!isAt(path, file)) return void file.close();
  return {
    [Symbol.dispose]() {
      try {
        runtime.remove(path);
      } catch { /* A lock file that stays does no harm. */ }
      file.close();
    },
  };
}

function isAt(path: string, file: FileHandle): boolean {
  try {
    return runtime.stat(path).ino === file.stat().ino;
  } catch (error) {
    if (runtime.wasDenied(error)) throw error;
    return false;
  }
}
