import type { Conversation } from "./conversation.ts";
import type { Json, JsonObject } from "./json.ts";
import type { Outcome } from "./outcome.ts";
import type { Provider } from "./provider.ts";
import type { Sample } from "./sample.ts";
import type { Stubs } from "./stubs.ts";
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
  /** Covers the uncommitted edits that a target could run. Outside git, it covers the programs beside the suite. */
  edits_digest?: string;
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
  /** The most further samples of one case on one side, where the suite or the check set that. */
  confirm?: number;
  /** The sides that the check which made this candidate could sample further. */
  resampled?: "candidate" | "both";
  /** The baseline of that check: the id of a stored run, or the name of a live one. */
  resampled_against?: string;
  /** Covers all of the suite's cases and assertions, before any filter or shard. */
  dataset_digest: string;
  /** Covers the settings of the suite's `grader`, where it has one. */
  grader_digest?: string;
  /** Absent in format 1, and in a redacted export. */
  exam?: ExamInfo;
  /** The suite's `slices`. Absent means each metadata key with 2 to 20 values. */
  slices?: string[];
  /** Those of them whose values come from variables, and so are as private as any input. */
  sliced_variables?: string[];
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
  /**
   * Set on the empty run that stands for a baseline that does not exist. It is never stored. `called` has the tools that
   * the baselines of the other targets called, where there are any.
   */
  absent?: { called?: string[] };
  /** Where the run came from. */
  provenance: Provenance;
}

/** An assertion as it is written in a native suite: a `type` and that type's fields. */
export interface AssertionSpec {
  /** Like `contains` or `not_contains`. */
  type: string;
  /** The fields that the type takes, like `value`. */
  [field: string]: Json | undefined;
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
  /** As it was written. Absent in format 1, and in a redacted export. */
  spec?: AssertionSpec;
}

/** What a run knows of the exam that it sat, beside the cases. */
export interface ExamInfo {
  /** The target's fields that say how its answers are read, like `transform` and `response`. */
  reading: JsonObject;
  /** The model that graded rubrics. */
  grader?: Provider;
  /** The base commit, if the run sat that exam too. */
  commit?: string;
  /** The label of the target that a check of the suite judged when none was named. */
  judged?: string;
  /** The labels of all of the suite's targets. */
  targets?: string[];
  /** The tools that any of them declares, where there are several targets and any tools. */
  tools?: string[];
}

/** One way in which a case is asked and graded. A case that a change edits has an old form and today's. */
export interface CaseForm {
  /** Covers what it asks and how it grades, and nothing of the subject. */
  digest: string;
  /** Covers how the target's answers are read. */
  reading?: string;
  /** Covers its script files and what they import. */
  scripts?: string;
  /** Covers the model that grades it. */
  grader?: string;
  /** Set on a form that today's suite no longer has: the id of its case today. */
  old_form_of?: string;
  /** Of an old form: the ids of the assertions that today's removes or loosens. Absent if the case was removed. */
  dropped?: string[];
  /** The base commit does not have the case. */
  added?: true;
  /** Why the target could not sit it. It then has no samples. */
  unfit?: string;
}

/** An assertion whose score is tracked. */
export interface Metric {
  /** The id of the assertion, which may be a member of a set. */
  id: string;
  /** Its `metric`, or its type if a model grades it. */
  name: string;
}

/** A case as a run remembers it, without its text. */
export interface RunCase {
  /** Cases of two runs are matched by it. */
  id: string;
  /** The id was made from the case's content, so it is as private as that content. */
  derived_id?: true;
  /** What a report that others read calls a case with such an id. */
  public_name?: string;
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
  /** Which form of the case it is. Format 1 does not say. */
  form?: CaseForm;
  /** How a baseline of format 1 marks a case that its commit does not have. */
  borrowed?: true;
  /** Those of its assertions whose scores are tracked. */
  metrics?: Metric[];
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

/** What a case gives its target, less what all of a suite's cases share. */
export interface OwnInput {
  /** Absent where a record brings it. */
  input?: Json;
  /** Without the default ones. */
  variables: JsonObject;
  /** Its own text before the prompt. */
  prefix?: string;
  /** Its own text after the prompt. */
  suffix?: string;
  /** A transform of its own made its variables, so the one that cases share does not apply. */
  transformed?: true;
  /** What the suite says of it, where a record adds more. */
  metadata?: JsonObject;
}

/** What a case gave its target. */
export interface CaseText {
  /** The case's input. */
  input?: Json;
  /** The case's variables, with the default ones. */
  variables?: JsonObject;
  /** The rest of the case that is data, so that a later candidate can sit it too. */
  written?: {
    own?: OwnInput;
    prefix?: string;
    suffix?: string;
    threshold?: number;
    output?: Json;
    metadata?: JsonObject;
    stubs?: Stubs;
    conversation?: Conversation;
  };
}

/** The text of one case in one run, read only for the cases that a report shows. */
export interface CaseEvidence extends CaseText {
  /** In order of repeat. */
  samples: Sample[];
}

/** A run whose inputs, outputs and traces can be fetched case by case. */
export interface RunWithEvidence extends Run {
  /** Set where it was opened as a file, since no store need know its id. */
  file?: string;
  /** Reads the input and the samples of one case. */
  evidence(caseId: string): CaseEvidence;
}

/** Stands between the id of a case and the mark of one of its old forms. */
export const FORM_MARK = "~";

/** The id by which a change document knows the case that this is a form of. */
export function caseIdOf({ id, form }: Pick<RunCase, "id" | "form">): string {
  return form?.old_form_of ?? id;
}

/** The id that this form had in its own suite. */
export function writtenIdOf({ id, form }: RunCase): string {
  return form?.old_form_of === undefined ? id : id.slice(0, id.lastIndexOf(FORM_MARK));
}
