import { fingerprint } from "../base/digest.ts";
import type { Json, JsonObject } from "../base/json.ts";
import type { AssertionInfo, Outcome, RunCase, RunHeader, RunWithEvidence } from "../base/run.ts";
import type { Sample } from "../base/sample.ts";

/** What a case gave its target. */
export interface CaseText {
  input?: Json;
  variables?: JsonObject;
}

/** Counts of samples, confirming ones aside. */
export interface Totals {
  passed: number;
  failed: number;
  errors: number;
}

/** One line of a run file. Each has one member, apart from the first, which also has `format`. */
export interface RunLine {
  format?: number;
  run?: RunHeader;
  assertion?: AssertionInfo;
  case?: Omit<RunCase, "assertions"> & CaseText & { assertions: string[] };
  sample?: Sample;
  /** Stands for a sample in a redacted export. */
  outcome?: Outcome;
  /** An export keeps these apart, in the order of its samples, so that the other lines diff cleanly. */
  latencies?: (number | null)[];
  end?: Totals & { seal: string };
}

/** A run and the file that holds it. */
export interface StoredRun extends RunWithEvidence {
  path: string;
  /** The checksum of a finished run's lines. */
  seal?: string;
}

/** The seal after one more line. It covers text, not bytes, so a checkout may change the line ends. */
export function sealWith(seal: string, line: string): string {
  return fingerprint(seal + fingerprint(line));
}

/** Counts a run's samples. */
export function totalsOf(outcomes: Outcome[]): Totals {
  const totals = { passed: 0, failed: 0, errors: 0 };
  for (const { passed, confirming } of outcomes) {
    if (!confirming) totals[passed === undefined ? "errors" : passed ? "passed" : "failed"]++;
  }
  return totals;
}
