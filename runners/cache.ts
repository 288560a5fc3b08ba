import { join } from "node:path";
import { sha256 } from "../base/digest.ts";
import { InputError, messageOf, refuseNewer } from "../base/errors.ts";
import { displayPath, writeAtomic } from "../base/files.ts";
import { canonicalJson, isObject, type Json } from "../base/json.ts";
import type { Scrubber } from "./scrubber.ts";
import type { RawReply } from "./types.ts";

const FORMAT = 1;

/** Answers by the whole request that got them. */
export interface Cache {
  /**
   * The kept answer, or else a fresh one. With `later`, a fresh answer is kept only when the function added there is
   * called.
   */
  through(request: unknown, fresh: () => RawReply | Promise<RawReply>, later?: (() => void)[]): Promise<RawReply>;
}

export function openCache(folder: string, scrubber: Scrubber): Cache {
  return {
    async through(request, fresh, later) {
      const key = await sha256(canonicalJson(request));
      const path = join(folder, key.slice(0, 2), `${key}.json`);
      const kept = readEntry(path);
      if (kept) return { ...kept, reused: "cache" };
      const reply = await fresh();
      // Without its secret, an answer that leaked one would be graded as if it had not.
      if (scrubber.value(reply) !== reply) return reply;
      if (later) later.push(() => writeEntry(path, reply));
      else writeEntry(path, reply);
      return reply;
    },
  };
}

/** An entry that is absent or damaged is asked for again. */
function readEntry(path: string): RawReply | undefined {
  let entry: Json;
  try {
    entry = JSON.parse(Deno.readTextFileSync(path));
  } catch {
    return undefined;
  }
  if (!isObject(entry)) return undefined;
  refuseNewer("Cannot read the cache", { file: displayPath(path) }, "format", entry.format, FORMAT);
  return isObject(entry.reply) && typeof entry.reply.output === "string"
    ? entry.reply as object as RawReply
    : undefined;
}

function writeEntry(path: string, reply: RawReply): void {
  try {
    writeAtomic(path, JSON.stringify({ format: FORMAT, reply }));
  } catch (error) {
    throw new InputError({
      message: `Cannot write the cache: ${messageOf(error)}`,
      help: "free some space, or run without --cache",
    });
  }
}
