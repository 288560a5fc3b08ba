import type { JsonObject } from "../base/model/json.ts";
import type { RunWithEvidence } from "../base/model/run.ts";
import type { RawReply, Sample } from "../base/model/sample.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import type { Case, Target } from "../suite/types.ts";
import type { Turn } from "./turn.ts";

/** What a trace file holds for one case. */
export interface RecordedCase extends Pick<Case, "id" | "input"> {
  metadata?: JsonObject;
  samples: number;
}

/** One kind of target, opened. */
export interface Runner {
  /** Set when the target's own file says which cases it has, and how many samples of each. */
  recorded?: { cases: Map<string, RecordedCase>; has_outcome: boolean };
  /** The variables that the target's templates use and the case lacks. */
  missing?(testCase: Case): string[];
  /** Answers one turn. Throws when there is no answer to grade. */
  answer(turn: Turn, repeat: number, signal: AbortSignal): RawReply | Promise<RawReply>;
  /** All that decides the answer, as the key of the cache. A kind that cannot tell is never cached. */
  request?(turn: Turn): unknown;
  /** Under a replay, the sample that is replayed. Throws if the run has none that fits. */
  stored?(testCase: Case, repeat: number): Sample;
  close?(): void | Promise<void>;
}

/** How samples are obtained. */
export interface PrepareOptions {
  /** The folder of the answer cache. Without it nothing is cached. */
  cache?: string;
  /** The run whose answers are used in place of live ones. */
  replay?: RunWithEvidence;
  /** Only describe the target and its cases: no key is needed and `sample` is not called. */
  dry?: boolean;
  /** Although it is dry, ask its real MCP server for its tools. */
  listsTools?: boolean;
}

/** A target that is ready to be sampled: templates, variables and keys have all been checked. */
export interface PreparedTarget {
  /** As the suite has it. */
  target: Target;
  /** What a run stores of the target. */
  info: TargetInfo;
  /** The suite's cases that this target runs, or those that its file holds. */
  cases: Case[];
  /** How many samples the case gets when `repeats` are asked for. A file gives as many as it holds. */
  samplesOf(testCase: Case, repeats: number): number;
  /** Sampling again gives new evidence: the target is not a trace file, and not replayed. */
  live: boolean;
  /**
   * Answers, checks the tool contract, grades and removes secrets. A failure is a sample with an `error`. It throws
   * only when `signal` aborts, or with an `InputError` when the whole run must stop, as on a refused key.
   */
  sample(job: Job, signal: AbortSignal): Promise<Sample>;
  /** Frees what the target holds open, such as a proxy. */
  close(): Promise<void>;
}

/** One sample to take. */
export interface Job {
  /** What is asked. */
  case: Case;
  /** Counts from 0 within the case. */
  repeat: number;
  /** A confirming sample never comes from the cache. */
  confirming?: true;
}
