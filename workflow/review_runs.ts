import { InputError } from "../base/errors.ts";
import type { Run, RunWithEvidence } from "../base/run.ts";
import { compareRuns } from "../change/compare_runs.ts";
import type { Review } from "../report/types.ts";
import { openStore } from "../store/store.ts";
import { type Gate, type GateOptions, loadGate } from "./load_gate.ts";
import { type Baseline, openBaseline } from "./open_baseline.ts";
import { redactKey } from "./redact_key.ts";

/** Where the runs are, and what judges them. */
export interface ReviewOptions extends GateOptions {
  /** The store's folder. The default is `.driftgate`. */
  store?: string;
}

/** Compares two stored or exported runs, named by REFs, and judges the change. */
export async function reviewRuns(baseline: string, candidate: string, options: ReviewOptions = {}): Promise<Review> {
  const gate = await loadGate(options);
  const store = openStore(options.store);
  const [before, after] = [await openBaseline(store, baseline, gate.commit), store.resolve(candidate)];
  requireSameProject(before.run.header.project, after.header.project);
  const review = await judgeRuns(gate, before, after);
  if (before.run.header.id === after.header.id) review.notes.push("Both sides are the same run.");
  const { batch } = after.header;
  if (batch !== undefined && batch === before.run.header.batch) {
    const { buildMatrix } = await import("../change/matrix.ts");
    const siblings = store.headers().filter((header) => header.batch === batch).toArray().reverse();
    if (siblings.length > 2) review.matrix = buildMatrix(siblings.map(({ id }) => store.read(id)));
  }
  return review;
}

export function requireSameProject(baseline: string, candidate: string): void {
  if (baseline === candidate) return;
  throw new InputError({
    message: `Cannot compare: the baseline is of project "${baseline}" and the candidate of "${candidate}"`,
    help: "name a baseline of this project, or give each project its own --store",
  });
}

export async function judgeRuns(gate: Gate, { run, promoted }: Baseline, candidate: RunWithEvidence): Promise<Review> {
  const { notes, ...runs } = await comparable(run, candidate);
  if (!run.header.redacted && run.header.grader_digest !== candidate.header.grader_digest) {
    notes.push("The grader differs between the runs, so rubric results may not be comparable.");
  }
  const now = new Date();
  const change = compareRuns(framed(runs.baseline, gate), framed(runs.candidate, gate));
  return { decision: gate.judge(change, now), runs, promoted, now, notes };
}

/** Under `--policy-ref`, a run has the commit's slices and ignored arguments, whatever its own suite said. */
function framed(run: Run, { settings }: Gate): Run {
  if (!settings) return run;
  const { slices, ignore_args } = settings;
  const declared = Object.values(settings.tools).flat();
  const tools = run.header.target.tools?.map((tool) => ({
    ...tool,
    ignore_args: declared.flatMap((trusted) => trusted.name === tool.name && trusted.ignore_args || []),
  }));
  return { ...run, header: { ...run.header, slices, ignore_args, target: { ...run.header.target, tools } } };
}

/** The two runs in terms that match: a redacted one knows cases and arguments only by digest. */
export async function comparable(
  baseline: RunWithEvidence,
  candidate: RunWithEvidence,
): Promise<{ baseline: RunWithEvidence; candidate: RunWithEvidence; notes: string[] }> {
  if (!baseline.header.redacted && !candidate.header.redacted) return { baseline, candidate, notes: [] };
  const { alignRedacted } = await import("../change/redaction.ts");
  const aligned = await alignRedacted(baseline, candidate, redactKey());
  return {
    baseline: { ...aligned.baseline, evidence: baseline.evidence },
    candidate: { ...aligned.candidate, evidence: candidate.evidence },
    notes: aligned.notes,
  };
}
