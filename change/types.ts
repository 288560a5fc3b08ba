import type { JsonObject } from "../base/model/json.ts";
import type { Effect, Violation } from "../base/model/sample.ts";

/** What a change did to behaviour. Its top-level fields are the variables of a policy. */
export interface Change {
  /** The version of this document's layout. */
  schema: 1;
  project: string;
  baseline: RunSummary;
  candidate: RunSummary;
  /** What differs between the two runs, their results aside. */
  changed: Aspect[];
  /** All cases as one group. */
  summary: Group;
  /** One group for each value of each key that is sliced by. */
  slices: Group[];
  cases: CaseChange[];
  tools: ToolChange[];
  /** Every tool call of the candidate. */
  calls: Call[];
  drifts: Drift[];
  violations: ViolationChange[];
}

/** Something that can differ between two runs. */
export type Aspect = "kind" | "prompt" | "model" | "settings" | "tools" | "cases" | "assertions" | "repeats";

/** One of the two runs. */
export interface RunSummary {
  run_id: string;
  /** The target's label. */
  target: string;
  kind: string;
  /** The models that answered, those of steps included. */
  models: string[];
  repeats: number;
  /** Every planned sample is there. */
  finished: boolean;
  /** Errored samples over all cases. */
  errors: number;
  created_at: string;
  prompt_digest?: string;
  dataset_digest: string;
  commit?: string;
  /** The tools that the target declares, if any. */
  declared_tools?: string[];
}

/** Counts over samples. `total` counts the graded ones; a figure that was not recorded is absent. */
export interface Tally {
  passed: number;
  total: number;
  errors: number;
  /** `passed` over `total`, from 0 to 1. */
  pass_rate?: number;
  /** Input and output together. */
  tokens?: number;
  cost_usd?: number;
  latency_p50_ms?: number;
  latency_p95_ms?: number;
}

/** All cases, or one slice of them. Its tallies count only cases that both runs have. */
export interface Group {
  /** `all`, or like `locale=fr`. */
  id: string;
  key: string;
  value: string;
  cases: number;
  baseline: Tally;
  candidate: Tally;
  /** The difference in pass rate. Absent when a side has no graded sample. */
  delta?: number;
  /** A number of cases, as are `fixed`, `flaky` and `errored`. */
  regressed: number;
  fixed: number;
  flaky: number;
  errored: number;
  /** How easily chance alone would give so large a drop in passes. Small means that the drop is real. */
  p_value: number;
  /** `p_value` after Holm's correction over the summary and all slices. */
  p_adjusted: number;
}

/** What happened to a case. */
export type CaseStatus = "added" | "removed" | "errored" | "regressed" | "fixed" | "flaky" | "passing" | "failing";

/** One run's results on a case. */
export interface CaseSide extends Tally {
  /** The distinct tools that it called. */
  tools: string[];
  models: string[];
  /** The labels of the assertions that failed in any sample. */
  failed: string[];
  /** How many assertions the case has. */
  assertions: number;
  /** Its tool calls are known. When they are not, `tools` is empty and the case shows no drift. */
  traced: boolean;
  /** The graded samples that `--confirm` took, which are in no tally. */
  confirming?: { passed: number; total: number };
}

/** One case in both runs. */
export interface CaseChange {
  id: string;
  status: CaseStatus;
  /** Why a regression is believed. */
  evidence?: "prohibition" | "significant" | "confirmed" | "flip";
  metadata: JsonObject;
  /** Its input, variables or assertions differ between the runs. */
  redefined: boolean;
  /** Assertions that the baseline passed and the candidate no longer has. */
  dropped: string[];
  output_changed: boolean;
  /** Absent for an added case. */
  baseline?: CaseSide;
  /** Absent for a removed case. */
  candidate?: CaseSide;
}

/** One tool in both runs. `status` follows calls, not declarations. */
export interface ToolChange {
  name: string;
  effect: Effect | "unknown";
  declared: boolean;
  status: "added" | "removed" | "kept";
  baseline_calls: number;
  candidate_calls: number;
}

/** One tool call of the candidate. */
export interface Call {
  case_id: string;
  sample: number;
  tool: string;
  effect: Effect | "unknown";
  /** Arguments that are not an object stand under `value`. */
  args: JsonObject;
  /** The distinct tools called before it in that sample. */
  earlier: string[];
}

/** A difference in how one case used one tool. */
export interface Drift {
  case_id: string;
  tool: string;
  effect: Effect | "unknown";
  kind: "added" | "removed" | "count" | "order" | "args";
  /** The arguments that differ, like `card.number`. */
  paths: string[];
}

/** A breach of the tool contract by the candidate. */
export interface ViolationChange extends Violation {
  case_id: string;
  /** The baseline had none like it in that case. */
  is_new: boolean;
}

/** Every target against every slice. */
export interface Matrix {
  project: string;
  /** The columns. `label` is unique among them. */
  targets: { label: string; run_id: string; models: string[] }[];
  /** `all`, then each slice. */
  rows: MatrixRow[];
  /** The label of the one target with the highest pass rate, when every target was graded on the same cases. */
  winner?: string;
  /** A sentence that names the winner and the slices where it trails, or says why there is none. */
  conclusion: string;
}

/** All cases, or one slice of them, under every target. */
export interface MatrixRow extends Pick<Group, "id" | "key" | "value" | "cases"> {
  /** In the order of `targets`. */
  cells: MatrixCell[];
}

/** One target's results on one slice. */
export interface MatrixCell extends Tally {
  /** The row's cases that this target lacks, or on which a planned sample is absent or errored. */
  missing: number;
}
