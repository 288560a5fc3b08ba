import { MAX_FILE_BYTES } from "../base/host/files.ts";
import { OpenFile } from "../base/host/open_file.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";

/** A line of a file, and where its bytes are. */
interface Line {
  text: string;
  offset: number;
  length: number;
}

const NEWLINE = 10;
const decoder = new TextDecoder();

/** Reads a file line by line, so that memory follows the longest line and not the file. */
export function* linesOf(path: string, chunkBytes: number = 2 ** 18): Generator<Line> {
  using file = new OpenFile(path);
  let buffer = new Uint8Array(chunkBytes);
  let [offset, filled, atEnd] = [0, 0, false];
  while (!atEnd) {
    if (filled >= MAX_FILE_BYTES / 2) {
      const message = `Cannot read run: a line is over the limit of ${MAX_FILE_BYTES / 2 ** 21} MiB`;
      throw new InputError({ file: displayPath(path), message, help: "check that driftgate wrote this file" });
    }
    if (filled === buffer.length) buffer = new Uint8Array(buffer.buffer.transfer(filled * 2));
    const read = file.read(buffer.subarray(filled));
    atEnd = read === 0;
    filled += read;
    const whole = buffer.subarray(0, atEnd ? filled : buffer.lastIndexOf(NEWLINE, filled - 1) + 1);
    const chunk = decoder.decode(whole);
    let start = 0;
    for (const text of chunk.split("\n")) {
      // Characters and bytes line up in ASCII, which saves a second search.
      const found = chunk.length === whole.length ? start + text.length : whole.indexOf(NEWLINE, start);
      const end = found < 0 ? whole.length : found;
      if (text !== "" && text !== "\r") yield { text: text.trimEnd(), offset: offset + start, length: end - start };
      start = end + 1;
    }
    buffer.copyWithin(0, whole.length, filled);
    filled -= whole.length;
    offset += whole.length;
  }
}

/** The text of some bytes of an open file. */
export function textAt(file: OpenFile, offset: number, length: number): string {
  return decoder.decode(file.readAt(offset, length));
}

/** The last line of a file, if it is short. */
export function lastLine(path: string): string {
  using file = new OpenFile(path);
  const { size } = file;
  const length = Math.min(size, 256);
  return textAt(file, size - length, length).trimEnd().split("\n").at(-1)!;
}
