import { fingerprint } from "./digest.ts";
import type { Json, JsonObject } from "./json.ts";
import type { Effect, Sample, Usage, Violation } from "./sample.ts";

/** A tool that a target may call. */
export interface ToolDeclaration {
  name: string;
  description?: string;
  effect?: Effect;
  /** A JSON Schema. A call that breaks it is a violation. */
  args_schema?: JsonObject;
  /** Argument paths of this tool that never count as drift. */
  ignore_args?: string[];
}

/** What was run, as far as a reviewer needs to know. It holds no secret. */
export interface TargetInfo {
  label: string;
  kind: string;
  /** The prompt template or the agent's instructions. */
  prompt?: string;
  prompt_digest?: string;
  /** The registry version that the prompt came from. */
  registry?: { name: string; version: number; digest: string };
  /** The provider and model that were asked for. */
  provider?: string;
  model?: string;
  /** All else that shapes the answers: sampling, command, URL and request, trace file. No path of one machine. */
  settings: JsonObject;
  /** Absent when the target opts out of the tool contract. */
  tools?: ToolDeclaration[];
}

/** Where a run came from. */
export interface Provenance {
  driftgate: string;
  /** The suite file, relative to the working directory. */
  config?: string;
  /** The prompt registry that the target's prompt came from, likewise. */
  registry?: string;
  /** The git ref whose target this is, under `--against`. */
  against?: string;
  commit?: string;
  branch?: string;
  dirty?: boolean;
  /** The CI system and its ids. */
  ci?: Record<string, string>;
}

/** What is known of a run before its first sample. */
export interface RunHeader {
  id: string;
  project: string;
  created_at: string;
  target: TargetInfo;
  repeats: number;
  /** How many more samples the suite gives a suspected regression. */
  confirm?: number;
  /** Covers all of the suite's cases and assertions, before any filter or shard. */
  dataset_digest: string;
  /** Covers the settings of the suite's `grader`, where it has one. */
  grader_digest?: string;
  /** The suite's `slices`. Absent means each metadata key with 2 to 20 values. */
  slices?: string[];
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
  assertions: AssertionInfo[];
  /** Under `--against`: the commit does not have the case, and ran it only because today's suite does. */
  borrowed?: true;
  /** Likewise, the ids of assertions that the commit's case does not have. */
  borrowed_assertions?: string[];
  /** How many samples the run takes, confirming ones aside. */
  samples: number;
}

/** The part of a sample that comparing needs. It is small whatever the size of the output. */
export interface Outcome {
  case_id: string;
  repeat: number;
  confirming?: true;
  /** Absent for an error. */
  passed?: boolean;
  /** The ids of the assertions that failed. */
  failed: string[];
  /** Tells whether two outputs are the same. */
  output_digest?: string;
  /** Tool calls in order. Absent when no trace was recorded. */
  calls?: { tool: string; args?: Json }[];
  /** The model of the response and of each step, in order, with immediate repeats dropped. */
  models: string[];
  /** Likewise for providers. */
  providers: string[];
  violations?: Violation[];
  usage?: Usage;
  grader_usage?: Usage;
  latency_ms?: number;
  reused?: "cache" | "replay";
}

/** One target's results on a suite. */
export interface Run {
  header: RunHeader;
  cases: RunCase[];
  /** One for each stored case and repeat, in no particular order. */
  outcomes: Outcome[];
  /** Every planned sample is there. */
  finished: boolean;
}

/** The text of one case in one run, read only for the cases that a report shows. */
export interface CaseEvidence {
  input?: Json;
  variables?: JsonObject;
  /** In order of repeat. */
  samples: Sample[];
}

/** A run whose inputs, outputs and traces can be fetched case by case. */
export interface RunWithEvidence extends Run {
  evidence(caseId: string): CaseEvidence;
}

/** Reduces a sample to what comparing needs. */
export function outcomeOf(sample: Sample): Outcome {
  const models: string[] = [];
  const providers: string[] = [];
  const calls: Outcome["calls"] = sample.trace && [];
  for (const step of sample.trace ?? []) {
    if (step.type === "tool" && step.name) calls!.push({ tool: step.name, args: step.input });
    appendChanged(models, step.model);
    appendChanged(providers, step.provider);
  }
  appendChanged(models, sample.model);
  appendChanged(providers, sample.provider);
  // A list that was pushed to keeps room for more items, and its copy does not. Every outcome stays in memory.
  return {
    case_id: sample.case_id,
    repeat: sample.repeat,
    confirming: sample.confirming,
    passed: sample.error === undefined ? sample.passed : undefined,
    failed: sample.checks?.filter((check) => !check.passed).map((check) => check.id) ?? [],
    output_digest: sample.output === undefined ? undefined : fingerprint(sample.output),
    calls: calls?.slice(),
    models: models.slice(),
    providers: providers.slice(),
    violations: sample.violations,
    usage: sample.usage,
    grader_usage: sample.grader_usage,
    latency_ms: sample.latency_ms,
    reused: sample.reused,
  };
}

function appendChanged(names: string[], name: string | undefined): void {
  if (name && names.at(-1) !== name) names.push(name);
}
