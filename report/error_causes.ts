import { clip } from "../base/model/text.ts";
import { sameList } from "../change/sets.ts";
import type { Review } from "./types.ts";

/** The cases that ended in the same error. */
export interface ErrorCause {
  ids: string[];
  side: "candidate" | "baseline" | "both sides";
  cause: string;
}

/** Each cause of an error, the candidate's first. One that the same cases have on both sides is given once. */
export function errorCauses({ decision: { change }, runs }: Review): ErrorCause[] {
  const [candidate, baseline] = (["candidate", "baseline"] as const).map((side) => {
    const errored = change.cases.filter((one) => one[side]?.errors).map(({ id }) => id);
    const errorOf = (id: string) => runs?.[side].evidence(id).samples.find(({ error }) => error !== undefined)?.error;
    return Map.groupBy(errored, (id) => brief(errorOf(id)));
  });
  const isOnBoth = (cause: string) => sameList(candidate.get(cause) ?? [], baseline.get(cause) ?? []);
  return [
    ...[...candidate].map(([cause, ids]): ErrorCause => ({
      ids,
      cause,
      side: isOnBoth(cause) ? "both sides" : "candidate",
    })),
    ...[...baseline].filter(([cause]) => !isOnBoth(cause)).map(([cause, ids]): ErrorCause => ({
      ids,
      cause,
      side: "baseline",
    })),
  ];
}

/** A stack trace has its cause at the end. A program's colours would be printed as codes. */
function brief(error: string | undefined): string {
  if (!error) return "the cause is in the stored run";
  // deno-lint-ignore no-control-regex
  const cause = error.replace(/\x1b\[[\d;]*m/g, "");
  return cause.length > 300 ? `${clip(cause, 100)} ${clip(cause.slice(-200), 200)}` : clip(cause, 300);
}
