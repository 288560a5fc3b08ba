import type { Dirent, Stats } from "node:fs";
import type { FileHandle, FileInfo, FileKind, Files } from "./types.ts";

/** A built-in module, without an import that Deno would load too. */
export const builtin: typeof globalThis.process.getBuiltinModule = (name: string) =>
  globalThis.process.getBuiltinModule(name) as never;

/** Node has no call that locks a file. These systems lock it as they open it: `O_EXLOCK`, with `O_NONBLOCK` on macOS. */
const LOCK_FLAGS: Record<string, number> = { darwin: 0x20 | 0x4, win32: 0x10000000 };
const LOCK_RETRY_MS = 20;

export function nodeFiles(): Files {
  const fs = builtin("node:fs");
  const { O_WRONLY, O_CREAT } = fs.constants;
  const modes = { read: "r", new: "wx", update: O_WRONLY | O_CREAT, append: "a" };

  const handleOf = (descriptor: number): FileHandle => ({
    stat: () => infoOf(fs.fstatSync(descriptor)),
    read: (buffer, offset) => fs.readSync(descriptor, buffer, 0, buffer.length, offset ?? null),
    write: (bytes) => fs.writeSync(descriptor, bytes),
    sync: () => fs.fdatasyncSync(descriptor),
    close: () => fs.closeSync(descriptor),
  });

  function tryLock(path: string): FileHandle | undefined {
    const flag = LOCK_FLAGS[globalThis.process.platform];
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(path, modes.update | (flag ?? 0));
      if (flag || flock(descriptor)) return handleOf(descriptor);
    } catch (error) {
      if (!["EAGAIN", "EBUSY"].includes((error as { code: string }).code)) throw error;
    }
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }

  return {
    stat: (path) => infoOf(fs.statSync(path)),
    lstat: (path) => infoOf(fs.lstatSync(path)),
    realPath: (path) => fs.realpathSync.native(path),
    readFolder: (path) => fs.readdirSync(path, { withFileTypes: true }).map((it) => ({ name: it.name, ...kindOf(it) })),
    readBytes(path) {
      // A Buffer's `slice` and `toString` are not a Uint8Array's.
      const { buffer, byteOffset, length } = fs.readFileSync(path);
      return new Uint8Array(buffer as ArrayBuffer, byteOffset, length);
    },
    readText: (path) => fs.readFileSync(path, "utf8"),
    open: (path, mode) => handleOf(fs.openSync(path, modes[mode])),
    tryLock,
    async lock(path) {
      while (true) {
        const file = tryLock(path);
        if (file) return file;
        await builtin("node:timers/promises").setTimeout(LOCK_RETRY_MS * (1 + Math.random()));
      }
    },
    makeFolder: (path) => void fs.mkdirSync(path, { recursive: true }),
    makeTemporaryFolder: (prefix) => fs.mkdtempSync(builtin("node:path").join(builtin("node:os").tmpdir(), prefix)),
    remove: (path) => fs.lstatSync(path).isDirectory() ? fs.rmSync(path, { recursive: true }) : fs.unlinkSync(path),
    rename: (from, to) => fs.renameSync(from, to),
    copyFile: (from, to) => fs.copyFileSync(from, to),
    chmod: (path, mode) => fs.chmodSync(path, mode),
    symlink: (target, path, type) => fs.symlinkSync(target, path, type),
  };
}

/**
 * Lends the open file to the `flock` program, and says whether that got the lock. A lock belongs to the open file, so
 * it stays with this process when the program has ended. It is the lock that Deno takes, so the two exclude each other.
 */
function flock(descriptor: number): boolean {
  const { status, stderr, error } = builtin("node:child_process").spawnSync("flock", ["-n", "3"], {
    stdio: ["ignore", "ignore", "pipe", descriptor],
    env: { PATH: `/usr/bin:/bin:${globalThis.process.env.PATH}` },
  });
  if (error) throw new Error('Node needs the program "flock" (of util-linux or BusyBox) to lock it', { cause: error });
  if (stderr.length > 0) throw new Error(String(stderr).trim());
  return status === 0;
}

function kindOf(entry: Dirent | Stats): FileKind {
  return { isFile: entry.isFile(), isDirectory: entry.isDirectory(), isSymlink: entry.isSymbolicLink() };
}

function infoOf(stats: Stats): FileInfo {
  return { ...kindOf(stats), size: stats.size, mode: stats.mode, ino: stats.ino };
}
