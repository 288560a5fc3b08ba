import { exists, readText } from "../base/host/files.ts";
import { appendText } from "../base/host/write_files.ts";

// An id holds the time, but a clock may be wrong. So a log lists the ids as they are stored, one on each line.

/** `ids`, the one stored last first. Those that the log lacks came after it was last written, and go by their time. */
export function inStoredOrder(log: string, ids: string[]): string[] {
  const places = placesIn(log);
  const placeOf = (id: string): number => places.get(id) ?? Number.MAX_SAFE_INTEGER;
  return ids.toSorted().sort((a, b) => placeOf(a) - placeOf(b)).reverse();
}

/** Notes that `id` is stored after all the `others`. */
export function logStored(log: string, id: string, others: string[]): void {
  const places = placesIn(log);
  const unlisted = others.filter((other) => !places.has(other)).sort();
  // The first line end closes a line that a full disk may have torn.
  appendText(log, ["", ...unlisted, id].join("\n"));
}

function placesIn(log: string): Map<string, number> {
  const lines = exists(log) ? readText(log, "the store's order").split(/\r?\n/) : [];
  return new Map(lines.map((id, place) => [id, place]));
}
