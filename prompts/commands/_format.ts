import { clip } from "../../base/model/text.ts";
import type { AliasMove } from "../types.ts";

const VERBS = { add: "added", promote: "promoted", rollback: "rolled back" };

export function shortDigest(digest: string): string {
  return digest.slice(0, 12);
}

/** To the second, in UTC. */
export function shortTime(at: string): string {
  return at.replace(/\.\d+Z$/, "Z");
}

/** One line, whatever the name and the reason hold. */
export function describeMove({ alias, action, from, to, by, at, reason, forced }: AliasMove): string {
  const path = from === null ? `${to} (new)` : `${from} -> ${to}`;
  const line = `${alias}: ${path}, ${VERBS[action]} by ${by} at ${shortTime(at)}${forced ? ", forced" : ""}`;
  return clip(reason ? `${line}: ${reason}` : line, 1000);
}
