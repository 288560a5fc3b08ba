import { borrowUtf8 } from "../model/utf8.ts";
import { writing } from "./write_failure.ts";

/** `new` fails if the file exists. `update` creates it if need be, and keeps what it holds. */
const MODES = {
  read: { read: true },
  new: { write: true, createNew: true },
  update: { write: true, create: true },
  append: { append: true, create: true },
};

/** A file that is read or written a part at a time, or locked. */
export class OpenFile {
  readonly #file: Deno.FsFile;
  readonly #path: string;

  constructor(path: string, mode: keyof typeof MODES = "read") {
    const open = (): Deno.FsFile => Deno.openSync(path, MODES[mode]);
    this.#file = mode === "read" ? open() : writing(path, open);
    this.#path = path;
  }

  get size(): number {
    return this.#file.statSync().size;
  }

  /** Whether this is still the file that `path` names. */
  isAt(path: string): boolean {
    try {
      return Deno.statSync(path).ino === this.#file.statSync().ino;
    } catch {
      return false;
    }
  }

  /** Reads on into `buffer`, and returns how many bytes came: 0 at the end of the file. */
  read(buffer: Uint8Array): number {
    return this.#file.readSync(buffer) ?? 0;
  }

  /** The bytes from `offset`: fewer than `length` only where the file ends. */
  readAt(offset: number, length: number): Uint8Array {
    const bytes = new Uint8Array(length);
    this.#file.seekSync(offset, Deno.SeekMode.Start);
    let filled = 0;
    while (filled < length) {
      const read = this.read(bytes.subarray(filled));
      if (read === 0) break;
      filled += read;
    }
    return bytes.subarray(0, filled);
  }

  write(content: string | Uint8Array): void {
    writing(this.#path, () => writeAll(this.#file, content));
  }

  /** Waits until what was written is on the disk. */
  sync(): void {
    writing(this.#path, () => this.#file.syncDataSync());
  }

  /** Waits until no other process holds the file. The system frees it if this process is killed. */
  lock(): Promise<void> {
    return this.#file.lock(true);
  }

  /** Like `lock`, but says no instead of waiting. */
  tryLock(): boolean {
    return this.#file.tryLockSync(true);
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** Runs `action` while no other process holds the lock file. */
export async function withLock<T>(path: string, action: () => T | Promise<T>): Promise<T> {
  using file = new OpenFile(path, "update");
  await file.lock();
  return await action();
}

/** Writes all of the content: one call may take only a part. */
export function writeAll(sink: { writeSync(bytes: Uint8Array): number }, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? borrowUtf8(content) : content;
  for (let done = 0; done < bytes.length;) done += sink.writeSync(bytes.subarray(done));
}
