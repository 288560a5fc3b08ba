import { fingerprint, fingerprintOfBytes } from "../base/model/digest.ts";
import { tryExact } from "../base/model/json.ts";
import { withoutOldForms } from "../base/model/old_forms.ts";
import type { Outcome } from "../base/model/outcome.ts";
import type { AssertionInfo, CaseText, Run, RunCase, RunHeader, RunWithEvidence } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { borrowUtf8 } from "../base/model/utf8.ts";

/** Counts of samples, confirming ones aside. */
export interface Totals {
  /** Samples that passed. */
  passed: number;
  /** Samples that failed an assertion. */
  failed: number;
  /** Samples that ended in an error. */
  errors: number;
}

/** One line of a run file. Each has one member beside its `sum`; the first also has `format`. */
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
  sum?: string;
  end?: Totals & { seal: string };
}

/** A run and the file that holds it. */
export interface StoredRun extends RunWithEvidence {
  /** The run's file. */
  path: string;
  /** The checksum of a finished run's lines. */
  seal?: string;
}

const SUM_LENGTH = ',"sum":"0123456789abcdef"}'.length;

/**
 * Gives `write` a line in parts, and returns the checksum that it ends in. Sums do not cover the line end, so a checkout
 * may change that.
 */
export function writeLine(line: RunLine, write: (borrowed: Uint8Array) => void): string {
  const open = borrowUtf8(JSON.stringify(line)).subarray(0, -1);
  const sum = fingerprintOfBytes(open);
  write(open);
  write(borrowUtf8(`,"sum":"${sum}"}\n`));
  return sum;
}

/** The checksum that a line ends in, whether or not it is right. */
export function statedSum(text: string): string {
  return text.slice(-SUM_LENGTH).split('"')[3];
}

/** The line that `text` holds, unless it fails its checksum. */
export function parseLine(text: string): RunLine | undefined {
  const line = tryExact(text) as RunLine | null | undefined;
  return line?.sum === fingerprint(text.slice(0, -SUM_LENGTH)) ? line : undefined;
}

/** The seal over the sums of all lines before the last, which shows lines that were lost, added or moved. */
export function sealOfSums(sums: string[]): string {
  return fingerprint(sums.join(""));
}

/** Counts a run's samples, less those of the old forms of its cases. */
export function totalsOfRun(run: Run): Totals {
  return totalsOf(withoutOldForms(run).outcomes);
}

/** Counts samples. */
export function totalsOf(outcomes: Outcome[]): Totals {
  const totals = { passed: 0, failed: 0, errors: 0 };
  for (const { passed, confirming } of outcomes) {
    if (!confirming) totals[passed === undefined ? "errors" : passed ? "passed" : "failed"]++;
  }
  return totals;
}
