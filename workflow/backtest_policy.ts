import { InputError } from "../base/model/errors.ts";
import type { Change } from "../change/types.ts";
import { openGate } from "../gate/open_gate.ts";
import { judgeStoredCheck } from "../gate/stored_check.ts";
import { blocks, rulesOf } from "../policy/findings.ts";
import type { Verdict } from "../policy/types.ts";
import { openStore } from "../store/store.ts";
import type { ReviewOptions } from "./review_runs.ts";

/** A past check that the policy judges differently. */
export interface Flip {
  id: string;
  checked_at: string;
  project: string;
  target: string;
  commit?: string;
  /** The verdict that was stored. */
  was: Verdict;
  /** The verdict of this policy. */
  now: Verdict;
  /** The rules that block it now. */
  blocked_by: string[];
  /** The exceptions without which it would be blocked now. */
  waived_by: { rule: string; reason: string }[];
  /** Why there is no answer now. */
  doubts: string[];
}

/** Judges the stored checks again, or the `last` ones, newest first. Exceptions expire by today's date. */
export async function backtestPolicy(
  options: ReviewOptions,
  last?: number,
): Promise<{ checks: number; flips: Flip[] }> {
  const gate = await openGate(options, { unworded: true });
  const store = openStore(options.store);
  const flips: Flip[] = [];
  let checks = 0;
  for (const { id, checked_at, verdict: was, change } of store.checks<Change>()) {
    const { verdict: now, findings, doubts } = (await judgeStoredCheck(gate, store, change)).decision;
    if (now !== was) {
      const { project, candidate: { target, commit } } = change;
      const blocked_by = rulesOf(findings.filter(blocks));
      const waivers = findings.filter(({ level, waived }) => level !== "warn" && waived)
        .map(({ rule, exception }) => ({ rule, reason: exception!.reason }));
      const waived_by = [...new Map(waivers.map((one) => [`${one.rule}\n${one.reason}`, one])).values()];
      flips.push({ id, checked_at, project, target, commit, was, now, blocked_by, waived_by, doubts });
    }
    if (++checks === last) break;
  }
  if (checks > 0) return { checks, flips };
  throw new InputError({
    message: "Cannot backtest the policy: the store has no past check, so nothing was checked",
    help: 'each "driftgate check" stores one',
  });
}
