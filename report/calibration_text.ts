import type { Usage } from "../base/model/sample.ts";
import { clip, count, dollars, table } from "../base/model/text.ts";
import type { Agreement } from "../change/agreement.ts";
import { publicCause } from "./public_cause.ts";
import { andMore } from "./wording.ts";

interface Place {
  line: number;
  id?: string;
}

/** A grader beside people's marks. */
export interface Calibration extends Agreement {
  /** The labels of the assertions. A row passes when all of its own do. */
  graders: string[];
  /** The rows that have both a mark and a verdict. */
  rows: number;
  unmarked: number;
  differences: (Place & { human: boolean; grader: boolean; output: string; reason: string })[];
  errors: (Place & { error: string })[];
  usage?: Usage;
}

const MAX_LISTED = 20;

/** With fewer, one row moves kappa by more than most rewordings do. */
const ENOUGH_ROWS = 30;

/** `shared` is for a CI log, which gets no output and no grader's words. */
export function describeCalibration(calibration: Calibration, shared: boolean): string {
  const { graders, rows, unmarked, confusion, kappa, differences, errors, usage } = calibration;
  const { both_pass, both_fail, false_pass, false_fail } = confusion;
  const named = shared
    ? count(graders.length, "grader")
    : [...graders.slice(0, 3), ...andMore(graders.length - 3)].join(", ");
  const differing = (grader: boolean): string[] =>
    differences.filter((row) => row.grader === grader).map((row) =>
      shared ? placeOf(row) : `${placeOf(row)}: ${clip(row.output, 100)}\n    Grader: ${clip(row.reason, 200)}`
    );
  const notes = [
    `They agree on ${both_pass + both_fail} of ${count(rows, "row")}. ` +
    (kappa === undefined
      ? "Kappa needs rows that people passed and rows that they failed."
      : `Kappa is ${kappa.toFixed(2)}.`),
    rows < ENOUGH_ROWS && `Mark at least ${ENOUGH_ROWS} rows before you rely on this.`,
    unmarked > 0 && `Left out: ${count(unmarked, "row")} with no mark.`,
    usage?.cost_usd !== undefined && `Grading cost ${dollars(usage.cost_usd)}.`,
  ];
  return [
    `Calibration of ${named}`,
    table([["", "Grader passes", "Grader fails"], ["People pass", both_pass, false_fail], [
      "People fail",
      false_pass,
      both_fail,
    ]]),
    notes.filter(Boolean).join("\n"),
    listed("False passes, which the gate would let through", differing(true)),
    listed("False failures", differing(false)),
    listed(
      "Errors, which count as neither",
      errors.map((row) => `${placeOf(row)}: ${shared ? publicCause(row.error) : clip(row.error, 300)}`),
    ),
  ].filter(Boolean).join("\n\n");
}

function placeOf({ line, id }: Place): string {
  return `line ${line}${id === undefined ? "" : ` (${clip(id, 40)})`}`;
}

function listed(heading: string, items: string[]): string {
  if (items.length === 0) return "";
  const rest = andMore(items.length - MAX_LISTED).map((more) => `${more}; --json has them all`);
  return [heading, ...[...items.slice(0, MAX_LISTED), ...rest].map((item) => `  ${item}`)].join("\n");
}
