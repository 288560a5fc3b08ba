import { askedIn } from "../base/model/conversation.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { RunWithEvidence } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { turnOf } from "../base/model/turns.ts";
import { REDACTED } from "../base/secrets/scrubber.ts";
import { compilePrompt } from "../suite/render_prompt.ts";
import type { Case, Target } from "../suite/types.ts";
import { RECORDED_OUTCOME } from "./exam_cases.ts";
import type { Turn } from "./turn.ts";
import type { Runner } from "./types.ts";

/** How many samples of each case the run planned. */
export function sampleCounts(run: RunWithEvidence): Map<string, number> {
  return new Map(run.cases.map(({ id, samples }) => [id, samples]));
}

/** Gives the sample that the run holds for a case. It throws when there is none, or the case asks something else now. */
export function storedSamples(run: RunWithEvidence): (testCase: Case, repeat: number) => Sample {
  const counts = sampleCounts(run);
  return (testCase, repeat) => storedSample(run, counts, testCase, repeat);
}

/** The part of the replayed sample that answers this turn. */
export function storedTurn({ stored, conversation, number }: Turn): Sample {
  if (!conversation) return stored!;
  const { case_id, repeat, passed, offered } = stored!;
  return { case_id, repeat, passed, offered, ...turnOf(stored!, number) };
}

function storedSample(run: RunWithEvidence, counts: Map<string, number>, testCase: Case, repeat: number): Sample {
  const failure = (reason: string): Error => new Error(`Cannot replay run ${run.header.id}: ${reason}`);
  if (!counts.has(testCase.id)) throw failure("it does not have this case");
  const { input, variables = {}, written, samples } = run.evidence(testCase.id);
  const [then, now] = [written?.conversation, testCase.conversation].map((one) => canonicalJson(one && askedIn(one)));
  if (then !== now && run.header.target.kind !== "trace") {
    throw failure("the turns or the simulated user of this case have changed since");
  }
  if (canonicalJson([input, variables]) !== canonicalJson([testCase.input, testCase.variables])) {
    throw failure("the input or variables of this case have changed since");
  }
  if (canonicalJson(written?.stubs) !== canonicalJson(testCase.stubs)) {
    throw failure("the stubs of this case have changed since");
  }
  const sample = samples.findLast((stored) => stored.repeat === repeat);
  if (!sample) throw failure("it does not have this sample");
  if (sample.output === undefined) throw failure(`this sample has no answer there (${sample.error ?? "redacted"})`);
  return sample;
}

/** Gives a run's answers again, to be graded by today's assertions and tool declarations. */
export async function storedAnswers(run: RunWithEvidence, target: Target): Promise<Runner> {
  const text = run.header.target.prompt;
  const template = "prompt" in target && target.prompt && text !== undefined
    ? await compilePrompt({ ...target.prompt, text })
    : undefined;
  return {
    answer(turn) {
      const sample = storedTurn(turn);
      const { output, output_is_json, trace, usage, latency_ms, provider, model, finish_reason, refusal } = sample;
      if (!sample.passed && JSON.stringify([output, trace, sample.state]).includes(REDACTED)) {
        throw new Error("Cannot grade the stored sample again: it failed while it held a secret, which was not stored");
      }
      return {
        output: output!,
        output_is_json,
        trace,
        usage,
        latency_ms,
        provider,
        model,
        finish_reason,
        unknown: sample.unknown,
        offered: sample.offered,
        refusal,
        state: sample.state,
        // The steps that these are about were not stored, so they cannot be found again.
        violations: sample.violations?.filter(({ kind }) => kind === "malformed_step"),
        passed: sample.checks?.find(({ id }) => id === RECORDED_OUTCOME.id)?.passed,
        prompt: template?.text(turn),
        reused: "replay",
      };
    },
  };
}
