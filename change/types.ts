import type { RECORDS } from "./document/change.ts";
import type { RecordOf } from "./document/fields.ts";

/**
 * A record as `document/` declares it. docs/change-document.md lists the fields.
 *
 * @internal
 */
type Declared<Name extends keyof typeof RECORDS> = RecordOf<typeof RECORDS[Name]>;

/** What a change did to behaviour. Its top-level fields are the variables of a policy. */
export interface Change extends Declared<"Change"> {}

/** One of the two runs. */
export interface RunSummary extends Declared<"Run"> {}

/** Counts over samples. A figure that was not recorded is absent. */
export interface Tally extends Declared<"Tally"> {}

/** All cases, or one slice of them. Its tallies count only cases that both runs have. */
export interface Group extends Declared<"Group"> {}

/** How one score moved, in a group or a case. */
export interface ScoreChange extends Declared<"Score"> {}

/** One run's results on a case. */
export interface CaseSide extends Declared<"Side"> {}

/** One case in both runs. */
export interface CaseChange extends Declared<"Case"> {}

/** One tool in both runs. */
export interface ToolChange extends Declared<"Tool"> {}

/** One tool call of the candidate. */
export interface ToolCall extends Declared<"Call"> {}

/** One leaf of a call's arguments. */
export interface CallArgument extends Declared<"Argument"> {}

/** One try of a target on a case. */
export interface SampleSummary extends Declared<"Sample"> {}

/** Something that a change document holds only for a policy that reads it. */
export type Detail = NonNullable<Change["holds"]>[number];

/** A difference in how one case used one tool. */
export interface Drift extends Declared<"Drift"> {}

/** A breach of the tool contract by the candidate. */
export interface ViolationChange extends Declared<"Violation"> {}

/** Something that can differ between two runs. */
export type Aspect = Change["changed"][number];

/** What happened to a case. */
export type CaseStatus = CaseChange["status"];

/** How runs are compared. */
export interface CompareOptions {
  /** The p-value under which a difference is beyond chance: the policy's `alpha`. The default is 0.05. */
  alpha?: number;
  /** The details to put in the document: the policy's `reads`. */
  reads?: readonly Detail[];
}

/** Every target against every slice. */
export interface Matrix {
  /** The project that the runs are of. */
  project: string;
  /** The columns. `label` is unique among them. */
  targets: { label: string; run_id: string; models: string[] }[];
  /** `all`, then each slice. */
  rows: MatrixRow[];
  /** The label of the best target, when all were graded on the same cases. Scores, cost and speed break a tie. */
  winner?: string;
  /** A sentence that names the winner and the slices where it trails, or says why there is none. */
  conclusion: string;
}

/** All cases, or one slice of them, under every target. */
export interface MatrixRow extends Pick<Group, "id" | "key" | "value" | "cases"> {
  /** In the order of `targets`. */
  cells: MatrixCell[];
  /** The places in `cells` of the highest pass rate. Empty unless several targets were all graded on the same cases. */
  best: number[];
}

/** One target's results on one slice. */
export interface MatrixCell extends Tally {
  /** The row's cases that this target lacks, or on which a planned sample is absent or errored. */
  missing: number;
  /** The mean of each score, by name. */
  scores: Record<string, number>;
}
