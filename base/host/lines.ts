import { MAX_FILE_BYTES } from "./files.ts";
import { OpenFile } from "./open_file.ts";
import { displayPath } from "./paths.ts";
import { InputError } from "../model/errors.ts";

/** A line of a file, and where its bytes are. */
interface Line {
  text: string;
  offset: number;
  length: number;
}

const NEWLINE = 10;
const lenient = new TextDecoder();

/** Reads a file line by line, so that memory follows the longest line and not the file. */
export function* linesOf(path: string, chunkBytes: number = 2 ** 18, decoder: TextDecoder = lenient): Generator<Line> {
  using file = new OpenFile(path);
  let offset = 0;
  while (offset < file.size) {
    const chunk = wholeLinesAt(file, offset, chunkBytes, path);
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      const text = decoder.decode(chunk.subarray(start, end)).trimEnd();
      if (text !== "") yield { text, offset: offset + start, length: end - start };
      start = end + 1;
    }
    offset += chunk.length;
  }
}

function wholeLinesAt(file: OpenFile, offset: number, chunkBytes: number, path: string): Uint8Array {
  for (let size = chunkBytes; size < MAX_FILE_BYTES; size *= 2) {
    const chunk = file.readAt(offset, size);
    const end = chunk.length < size ? chunk.length : chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) return chunk.subarray(0, end);
  }
  const message = `Cannot read run: a line is over the limit of ${MAX_FILE_BYTES / 2 ** 21} MiB`;
  throw new InputError({ file: displayPath(path), message, help: "check that driftgate wrote this file" });
}

/** The text of some bytes of an open file. */
export function textAt(file: OpenFile, offset: number, length: number): string {
  return lenient.decode(file.readAt(offset, length));
}

/** The last line of a file, if it is short. */
export function lastLine(path: string): string {
  using file = new OpenFile(path);
  const { size } = file;
  const length = Math.min(size, 256);
  return textAt(file, size - length, length).trimEnd().split("\n").at(-1)!;
}
