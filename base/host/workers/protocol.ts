/**
 * A worker reads lines of JSON: an `Opening`, and then one `Call` at a time. It answers each with a `WorkerReply`, in
 * lines that start with the opening's mark and end with one that holds only the mark. Any other line is its log.
 */
import { type Json, parseExact } from "../../model/json.ts";
import { MAX_REPLY_BYTES, TooLarge } from "../streams.ts";

/** How much of a reply a line holds. Others may write to the same pipe, and no system splits a write this short. */
export const PIECE_LENGTH = 450;

/** How long the work that a watched call started may go on after it has returned. */
export const SETTLE_MS = 2000;

/** As the name of a function: the Python file is run as a program, with text arguments, and gives what it prints. */
export const MAIN = "__main__";

/** A function in a Python, JavaScript or TypeScript file. */
export interface FunctionFile {
  /** Absolute. */
  path: string;
  /** It may have dots, like `agent.answer`. A JavaScript file's default export is `default`. */
  name: string;
  /** `name` is a JavaScript class. Each worker makes one with `args`, and calls its `method`. */
  construct?: { args: unknown[]; method: string };
  /** A JavaScript file may export the value itself, and a function inside that value is an error. */
  isData?: boolean;
}

export interface Opening extends FunctionFile {
  mark: string;
}

export interface Call {
  args: unknown[];
  /** Set in the worker's environment before the call. */
  env: Record<string, string>;
  /** What the call does is recorded, so the worker waits for the work that it started, and sends its spans. */
  watched?: boolean;
}

export interface WorkerReply {
  /** What the function returned. To an opening: whether there is such a function. */
  value?: Json;
  /** The exception, in a line. */
  raised?: string;
  stack?: string;
  /** Why the value is not JSON. */
  unsendable?: string;
  /** How long the function took. */
  ms?: number;
  /** A watched call left work running. */
  unsettled?: boolean;
}

/** The replies in a worker's output. `log` is given the rest of it. */
export async function* repliesIn(
  output: AsyncIterable<Uint8Array>,
  mark: string,
  log: (text: string) => void,
): AsyncGenerator<WorkerReply, void> {
  const decoder = new TextDecoder();
  let reply = "";
  let unfinished = "";
  for await (const chunk of output) {
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split("\n");
    unfinished = lines.at(-1)!.length > mark.length + PIECE_LENGTH ? "" : lines.pop()!;
    for (const line of lines) {
      if (line === mark) {
        yield parseExact(reply) as WorkerReply;
        reply = "";
      } else if (line.startsWith(mark)) reply += line.slice(mark.length);
      else if (line) log(`${line}\n`);
    }
    if (reply.length > MAX_REPLY_BYTES) throw new TooLarge(MAX_REPLY_BYTES);
  }
  log(unfinished);
}
