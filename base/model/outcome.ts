import { statusOfResult } from "./call_status.ts";
import { fingerprint } from "./digest.ts";
import type { Json, JsonObject } from "./json.ts";
import { digestOffered, type OfferedDigests } from "./offered.ts";
import { shared } from "./shared.ts";
import type { CallStatus, Check, Sample, Unknown, Usage, Violation } from "./sample.ts";

/** The part of a sample that comparing needs. It is small whatever the size of the output. */
export interface Outcome {
  /** The id of the case. */
  case_id: string;
  /** Counts from 0 within the case. */
  repeat: number;
  /** It was taken to settle a doubt, beyond the planned repeats. */
  confirming?: true;
  /** Absent for an error. */
  passed?: boolean;
  /** The ids of the assertions that failed. */
  failed: string[];
  /** The score of each assertion that gave one, by its id. */
  scores?: Record<string, number>;
  /** Its own metadata, where it is a record of a population. */
  metadata?: JsonObject;
  /** Tells whether two outputs are the same. */
  output_digest?: string;
  /** Tool calls in order, each with its index among the steps. Absent when no trace was recorded. */
  calls?: { tool: string; args?: Json; status?: CallStatus; turn?: number; step?: number }[];
  /** The parts that were not recorded. */
  unknown?: Unknown;
  /** What the model was offered, where that was recorded. */
  offered?: OfferedDigests;
  /** The model of the response and of each step, in order, with immediate repeats dropped. */
  models: string[];
  /** Likewise for providers. */
  providers: string[];
  /** It was first stored in this older format, which kept less of each call. */
  from_format?: 1;
  /** Its breaches of the tool contract. */
  violations?: Violation[];
  /** The tokens and cost, where they were reported. */
  usage?: Usage;
  /** What grading it cost. */
  grader_usage?: Usage;
  /** What its simulated user cost. */
  simulator_usage?: Usage;
  /** How long the answer took. */
  latency_ms?: number;
  /** Where the answer came from, if it was not asked for again. */
  reused?: "cache" | "replay";
}

/** Reduces a sample to what comparing needs. */
export function outcomeOf(sample: Sample): Outcome {
  const models: string[] = [];
  const providers: string[] = [];
  const calls: Outcome["calls"] = sample.trace && [];
  for (const [index, step] of (sample.trace ?? []).entries()) {
    if (step.type === "tool" && step.name) {
      const status = step.status ?? statusOfResult(step.output);
      calls!.push({ tool: step.name, args: step.input, status, turn: step.turn, step: index });
    }
    appendChanged(models, step.model);
    appendChanged(providers, step.provider);
  }
  appendChanged(models, sample.model);
  appendChanged(providers, sample.provider);
  const outcome: Outcome = {
    case_id: sample.case_id,
    repeat: sample.repeat,
    passed: sample.error === undefined ? sample.passed : undefined,
    failed: shared(sample.checks?.filter((check) => !check.passed).map((check) => check.id) ?? []),
    output_digest: sample.output === undefined ? undefined : fingerprint(sample.output),
    // A list that was pushed to keeps room for more items, and its copy does not.
    calls: calls?.slice(),
    models: shared(models),
    providers: shared(providers),
    usage: sample.usage,
    latency_ms: sample.latency_ms,
  };
  // Every outcome stays in memory, and most have none of the rest.
  const scores = scoresOf(sample.checks ?? []);
  if (scores) outcome.scores = scores;
  if (sample.record?.metadata) outcome.metadata = sample.record.metadata;
  if (sample.offered) outcome.offered = digestOffered(sample.offered);
  if (sample.unknown) outcome.unknown = shared(sample.unknown);
  if (sample.confirming) outcome.confirming = sample.confirming;
  if (sample.from_format) outcome.from_format = sample.from_format;
  if (sample.violations) outcome.violations = sample.violations;
  if (sample.grader_usage) outcome.grader_usage = sample.grader_usage;
  if (sample.simulator_usage) outcome.simulator_usage = sample.simulator_usage;
  if (sample.reused) outcome.reused = sample.reused;
  return outcome;
}

/** The scores of these checks and of their members, if there are any. */
export function scoresOf(checks: Check[]): Outcome["scores"] {
  let scores: Outcome["scores"];
  for (const { id, score, member_scores } of checks) {
    if (member_scores) scores = { ...scores, ...member_scores };
    if (score !== undefined) (scores ??= {})[id] = score;
  }
  return scores;
}

function appendChanged(names: string[], name: string | undefined): void {
  if (name && names.at(-1) !== name) names.push(name);
}
