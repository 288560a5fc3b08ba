import type { Aspect, Tally } from "../types.ts";

/** What stored runs show over time. */
export interface Trend {
  /** Oldest first, of all the targets together. */
  runs: TrendRun[];
  /** The one that ran last comes first. */
  targets: TargetTrend[];
  /** The case that the figures are of, where one was asked for. */
  case_id?: string;
}

/** Why a run says nothing of how its target does on the suite today. */
export type SetAside = "unfinished" | "filtered" | "shard" | "base_rerun";

/** One run's planned samples. A figure that was not recorded is absent. */
export interface TrendRun extends Tally {
  id: string;
  project: string;
  target: string;
  created_at: string;
  commit?: string;
  /** The working tree had uncommitted changes. */
  dirty?: boolean;
  /** Such a run has its counts, and no other figure. It is not drawn. */
  set_aside?: SetAside;
  cost_usd_per_sample?: number;
  tokens_per_sample?: number;
  /** The mean of each score, by name. */
  scores: Record<string, number>;
  /** The models that answered. */
  models: string[];
  /** Like `triage@3`, where the prompt came from the registry. */
  prompt_version?: string;
  /** What differs from the target's last run that was not set aside. */
  changed: Aspect[];
  /** The baselines that it was ever promoted to. */
  promoted: string[];
}

/** What the runs of one target show together. */
export interface TargetTrend {
  project: string;
  target: string;
  /** How many of its runs the store has, and how many of the newest were read. */
  stored_runs: number;
  read_runs: number;
  /** The flakiest first. */
  flaky_cases: FlakyCase[];
  /** Where one case was asked for, and it ever failed: the last stretch of runs in which it did. */
  failing?: FailingStretch;
}

/** A case whose result varies by itself. Its counts are of planned samples. */
export interface FlakyCase {
  id: string;
  passed: number;
  total: number;
  /** The runs that graded it. */
  runs: number;
  /** The runs in which it both passed and failed. */
  mixed_runs: number;
  /** How often it passed wholly in one run and failed wholly in the next, or the reverse, with nothing edited. */
  flips: number;
}

/** Runs in a row in which a case failed, by their ids. */
export interface FailingStretch {
  /** The run before them. Absent if the case passed in no earlier run that was read. */
  last_passed?: string;
  began: string;
  /** The commit of that run. */
  commit?: string;
  /** The run after them. Absent while the case still fails. */
  passed_again?: string;
  /** How many runs it lasts. */
  runs: number;
  /** What was changed between `last_passed` and `began`. */
  changed: Aspect[];
}
