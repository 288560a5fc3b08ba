import type { Run, RunWithEvidence } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { compareText } from "../base/model/text.ts";
import { RunWriter } from "./run_writer.ts";

/**
 * Writes a finished run in order of case id and repeat, so that two exports of the same behaviour differ in three
 * lines. A run without evidence, as a redacted one is, is written as outcomes.
 */
export function exportRun(run: Run | RunWithEvidence, path: string): void {
  using writer = new RunWriter(path, run.header);
  const outcomes = Map.groupBy(run.outcomes, (outcome) => outcome.case_id);
  const latencies: (number | null)[] = [];
  const withoutLatency = <T extends Pick<Sample, "latency_ms" | "turns">>(timed: T): T => {
    latencies.push(timed.latency_ms ?? null);
    return { ...timed, latency_ms: undefined, turns: timed.turns?.map((turn) => ({ ...turn, latency_ms: undefined })) };
  };
  for (const runCase of run.cases.toSorted((a, b) => compareText(a.id, b.id))) {
    const evidence = "evidence" in run && !run.header.redacted ? run.evidence(runCase.id) : undefined;
    writer.addCase(runCase, evidence ?? {});
    const ordered = outcomes.get(runCase.id)?.sort((a, b) => a.repeat - b.repeat) ?? [];
    if (evidence) evidence.samples.forEach((sample) => writer.addSample(withoutLatency(sample)));
    else ordered.forEach((outcome) => writer.addOutcome(withoutLatency(outcome)));
  }
  writer.addLatencies(latencies);
  writer.finish();
}
