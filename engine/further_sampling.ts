import { Refusal } from "../base/model/errors.ts";
import type { RunWithEvidence } from "../base/model/run.ts";
import type { Sampler } from "../change/confirm.ts";
import { comparable } from "../gate/judge_runs.ts";
import type { Recording } from "./recording.ts";
import type { Session } from "./session.ts";

/**
 * Looks again at suspected regressions. The candidate is the last recording, and a baseline that was run is the first.
 * When `--max-calls` cuts that short the runs are not `whole`: some of the evidence could make a break look flaky.
 */
export async function confirmFailures(
  session: Session,
  baseline: RunWithEvidence,
  recordings: Recording[],
  asked?: number,
): Promise<{ whole: boolean; notes: string[] }> {
  const candidate = recordings.at(-1)!;
  const times = asked ?? candidate.spec.header.confirm;
  if (!times || !candidate.spec.target.live) {
    const notes = asked ? ["--confirm did nothing: captured and replayed samples cannot be taken again."] : [];
    return { whole: true, notes };
  }
  const { confirmFlips } = await import("../change/confirm.ts");
  const runs = await comparable(baseline, candidate.run);
  const rerun = recordings.length > 1 && recordings[0].spec.target.live;
  try {
    await confirmFlips(runs.baseline, runs.candidate, times, {
      baseline: rerun ? samplerOf(session, recordings[0]) : undefined,
      candidate: samplerOf(session, candidate),
    });
    return { whole: true, notes: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { whole: false, notes: [`${error.message}.`] };
  }
}

function samplerOf(session: Session, { spec: { target } }: Recording): Sampler {
  const cases = new Map(target.cases.map((testCase) => [testCase.id, testCase]));
  return (caseId, repeat) => session.confirm({ target, case: cases.get(caseId)!, repeat, confirming: true });
}
