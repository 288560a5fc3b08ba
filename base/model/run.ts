import type { Json, JsonObject } from "./json.ts";
import type { Outcome } from "./outcome.ts";
import type { Sample } from "./sample.ts";
import type { TargetInfo } from "./target_info.ts";

/** Where a run came from. */
export interface Provenance {
  /** The version that made the run. */
  driftgate: string;
  /** The suite file, relative to the working directory. */
  config?: string;
  /** The prompt registry that the target's prompt came from, likewise. */
  registry?: string;
  /** The git ref whose target this is, under `--against`. */
  against?: string;
  /** The git commit that was checked out. */
  commit?: string;
  /** The git branch that was checked out. */
  branch?: string;
  /** The working tree had uncommitted changes. */
  dirty?: boolean;
  /** The CI system and its ids. */
  ci?: Record<string, string>;
}

/** What is known of a run before its first sample. */
export interface RunHeader {
  /** Ids sort by time. */
  id: string;
  /** The suite's project. */
  project: string;
  /** When it was made, in ISO 8601. */
  created_at: string;
  /** What was run. */
  target: TargetInfo;
  /** Samples for each case. */
  repeats: number;
  /** How many more samples the suite gives a suspected regression. */
  confirm?: number;
  /** Covers all of the suite's cases and assertions, before any filter or shard. */
  dataset_digest: string;
  /** Covers the settings of the suite's `grader`, where it has one. */
  grader_digest?: string;
  /** The suite's `slices`. Absent means each metadata key with 2 to 20 values. */
  slices?: string[];
  /** Argument paths that never count as drift. */
  ignore_args: string[];
  /** `KEY=VALUE` filters that left cases out. */
  filter?: string[];
  /** The ids of the cases that the filter or the shard left out. */
  left_out?: string[];
  /** Shared by the runs of three or more targets that one command made. */
  batch?: string;
  /** `index` counts from 1. */
  shard?: { index: number; count: number };
  /** Set on a redacted export. `key_id` tells which secret keyed its digests; without one they were left out. */
  redacted?: { key_id?: string };
  /** Where the run came from. */
  provenance: Provenance;
}

/** How runs and reports know an assertion. */
export interface AssertionInfo {
  /** A fingerprint of its content: assertions are never matched by position. */
  id: string;
  /** Like `contains "refund"`. */
  label: string;
  /** One failure in any sample counts, however many others pass. */
  prohibition?: true;
  /** It is about steps, and fails on any sample that recorded no trace. */
  needs_trace?: true;
}

/** A case as a run remembers it, without its text. */
export interface RunCase {
  /** Cases of two runs are matched by it. */
  id: string;
  /** The id was made from the case's content, so it is as private as that content. */
  derived_id?: true;
  /** A fingerprint of what the target is given: input and variables. */
  digest: string;
  /** A fingerprint of what else decides its result, such as a score threshold. */
  grading_digest?: string;
  /** A fingerprint of what stands between the answer and the assertions: a transform, or a canned output. */
  rewrite_digest?: string;
  /** Includes each variable that the suite slices by. */
  metadata: JsonObject;
  /** Its own and the suite's defaults. */
  assertions: AssertionInfo[];
  /** Under `--against`: the commit does not have the case, and ran it only because today's suite does. */
  borrowed?: true;
  /** Likewise, the ids of assertions that the commit's case does not have. */
  borrowed_assertions?: string[];
  /** How many samples the run takes, confirming ones aside. */
  samples: number;
}

/** One target's results on a suite. */
export interface Run {
  /** What was run, when and how. */
  header: RunHeader;
  /** The cases that the run was to sample. */
  cases: RunCase[];
  /** One for each stored case and repeat, in no particular order. */
  outcomes: Outcome[];
  /** Every planned sample is there. */
  finished: boolean;
}

/** The text of one case in one run, read only for the cases that a report shows. */
export interface CaseEvidence {
  /** What the target is asked. */
  input?: Json;
  /** The case's variables. */
  variables?: JsonObject;
  /** In order of repeat. */
  samples: Sample[];
}

/** A run whose inputs, outputs and traces can be fetched case by case. */
export interface RunWithEvidence extends Run {
  /** Reads the input and the samples of one case. */
  evidence(caseId: string): CaseEvidence;
}
