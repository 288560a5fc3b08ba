import { join } from "node:path";
import { readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { writeAtomic } from "../base/host/write_files.ts";
import { sha256 } from "../base/model/digest.ts";
import { refuseNewer } from "../base/model/errors.ts";
import { canonicalJson, isObject, type Json, parseExact } from "../base/model/json.ts";
import type { RawReply } from "../base/model/sample.ts";
import type { Scrubber } from "../base/secrets/scrubber.ts";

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
    entry = parseExact(readText(path, "cache"));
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
  writeAtomic(path, JSON.stringify({ format: FORMAT, reply }));
}
