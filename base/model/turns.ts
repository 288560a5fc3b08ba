import type { Reply, TurnRecord } from "./sample.ts";

/** One turn of a conversation as a reply of its own. `number` counts from 1. Absent if the turn never ran. */
export function turnOf(whole: Partial<Reply>, number: number): (Partial<Reply> & TurnRecord) | undefined {
  const turn = whole.turns?.[number - 1];
  return turn && { ...turn, trace: turn.steps && whole.trace?.slice(...turn.steps) };
}
