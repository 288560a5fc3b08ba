import { mostTurns } from "../base/model/conversation.ts";
import { DEFAULT_MAX_STEPS } from "../suite/stubs/shape.ts";
import type { Case, Target } from "../suite/types.ts";

/**
 * Calls of the target, and on top of them the model calls that grade its answers and play its users. A conversation
 * with a simulated user counts as if it went on to `max_turns`, and a tool loop as if it went on to `max_steps`.
 */
export interface CallCount {
  calls: number;
  grader_calls: number;
  simulator_calls: number;
}

/** Some samples of a case. Where another form of the case pays for the answers, only grading them is counted. */
interface Planned {
  case: Case;
  target: Target;
  samples: number;
  borrowsAnswers?: boolean;
  /** A recording or a replay gives a whole conversation at once. */
  live: boolean;
}

export function countCalls(planned: Planned[]): CallCount {
  const count = { calls: 0, grader_calls: 0, simulator_calls: 0 };
  for (const { case: { assertions, conversation, stubs }, target, samples, borrowsAnswers, live } of planned) {
    const answers = borrowsAnswers ? 0 : samples;
    const turns = live ? mostTurns(conversation) : 1;
    const steps = live && stubs && target.kind === "prompt" ? target.max_steps ?? DEFAULT_MAX_STEPS : 1;
    count.calls += answers * turns * steps;
    if (live && conversation) count.simulator_calls += answers * (turns - conversation.turns.length);
    for (const { grader_calls } of assertions) count.grader_calls += samples * grader_calls;
  }
  return count;
}
