import type { Change } from "../change/types.ts";

/** The gate's answer. `inconclusive` is no answer, and never lets a change through. */
export type Verdict = "pass" | "block" | "inconclusive";

/** Where a rule is written. `file` may name a built-in pack. */
export interface RuleSource {
  file: string;
  line: number;
}

/** One thing that a rule objects to. */
export interface Finding {
  rule: string;
  /** A finding that the rule's `allow` tolerates only warns. */
  level: "block" | "warn";
  /** A case id, slice id, tool name or `CASE_ID/TOOL`; `all` for a rule over the whole change. */
  subject: string;
  message: string;
  /** The message without tool-argument values, for pull requests and CI logs. Present only where it differs. */
  public_message?: string;
  waived: boolean;
  /** The exception that waives it, or that would have, had it not expired. */
  exception?: { reason: string; expires?: string; expired: boolean };
  /** The case that holds its evidence. */
  case_id?: string;
  source: RuleSource;
}

/** How one rule fared. A rule that selected nothing is `skipped`, never `passed`. */
export interface RuleResult {
  id: string;
  status: "passed" | "failed" | "waived" | "skipped" | "error";
  level: "block" | "warn";
  description?: string;
  each?: string;
  when?: string;
  require: string;
  /** Why it could not be evaluated, and how to guard against that. It holds no argument values. */
  error?: { message: string; help?: string };
  source: RuleSource;
}

/** An exception that waives nothing. */
export interface IdleException {
  rule: string;
  subject?: string;
  status: "expired" | "unused";
  reason: string;
  expires?: string;
  source: RuleSource;
}

/** A policy's judgement of a change. */
export interface Decision {
  verdict: Verdict;
  findings: Finding[];
  rules: RuleResult[];
  /** Each cause that makes a verdict inconclusive, as a sentence. A blocked change may have some too. */
  doubts: string[];
  idle_exceptions: IdleException[];
  change: Change;
}
