import { borrowUtf8 } from "../model/utf8.ts";
import { runtime } from "./runtime.ts";
import type { FileHandle, OpenMode, Sink } from "./runtime/types.ts";
import { writing } from "./write_failure.ts";

/** A file that is read or written a part at a time. */
export class OpenFile {
  readonly #file: FileHandle;
  readonly #path: string;

  constructor(path: string, mode: OpenMode = "read") {
    const open = (): FileHandle => runtime.open(path, mode);
    this.#file = mode === "read" ? open() : writing(path, open);
    this.#path = path;
  }

  get size(): number {
    return this.#file.stat().size;
  }

  /** Reads on into `buffer`, and returns how many bytes came: 0 at the end of the file. */
  read(buffer: Uint8Array): number {
    return this.#file.read(buffer);
  }

  /** Fills `bytes` from `offset`, and gives the part that was filled: less than all only where the file ends. */
  readAt(offset: number, bytes: Uint8Array): Uint8Array {
    let filled = 0;
    while (filled < bytes.length) {
      const read = this.#file.read(bytes.subarray(filled), offset + filled);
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
    writing(this.#path, () => this.#file.sync());
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** Writes all of the content: one call may take only a part. */
export function writeAll(sink: Sink, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? borrowUtf8(content) : content;
  for (let done = 0; done < bytes.length;) done += sink.write(bytes.subarray(done));
}
