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
  let buffer = new Uint8Array(chunkBytes);
  let offset = 0;
  while (offset < file.size) {
    const chunk = wholeLines(file.readAt(offset, buffer), buffer.length);
    if (chunk.length === 0) buffer = larger(buffer, path);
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

/** Fewer bytes than were `asked` for end the file, and so its last line. */
function wholeLines(bytes: Uint8Array, asked: number): Uint8Array {
  return bytes.length < asked ? bytes : bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
}

function larger({ length }: Uint8Array, path: string): Uint8Array<ArrayBuffer> {
  if (2 * length < MAX_FILE_BYTES) return new Uint8Array(2 * length);
  const message = `Cannot read run: a line is over the limit of ${MAX_FILE_BYTES / 2 ** 21} MiB`;
  throw new InputError({ file: displayPath(path), message, help: "check that driftgate wrote this file" });
}

/** The text of some bytes of an open file. */
export function textAt(file: OpenFile, offset: number, length: number): string {
  return lenient.decode(file.readAt(offset, new Uint8Array(length)));
}

/** The last line of a file, if it is short. */
export function lastLine(path: string): string {
  using file = new OpenFile(path);
  const { size } = file;
  const length = Math.min(size, 256);
  return textAt(file, size - length, length).trimEnd().split("\n").at(-1)!;
}
