import { join } from "node:path";
import { outcomeOf } from "../../base/model/outcome.ts";
import { compareRuns } from "../../change/compare_runs.ts";
import { openPolicy } from "../../policy/compile_policy.ts";
import { reviewRuns } from "../../workflow/review_runs.ts";
import { CORPUS, project } from "../support/cli.ts";
import { runOf } from "../support/runs.ts";

const NOW = new Date("2027-01-11T12:00:00Z");

export const tool = (name, input = {}, output = "ok") => ({ type: "tool", name, input, output });

/**
 * A run with evidence. A case is a sample, or `{samples, metadata}`. Its one assertion, "polite", passes unless the
 * sample has `fails`, which is then its message.
 */
export function runWith(cases, { target, ...header } = {}) {
  const entries = Object.entries(cases).map(([id, spec]) => {
    const samples = (spec.samples ?? [spec]).map(({ fails, ...sample }, repeat) => ({
      case_id: id,
      repeat,
      ...!sample.error &&
        { output: "hello", passed: !fails, checks: [{ id: "polite", passed: !fails, message: fails }] },
      ...sample,
    }));
    return {
      id,
      samples,
      spec: { samples: "P".repeat(samples.length), assertions: ["polite"], metadata: spec.metadata },
    };
  });
  const byId = new Map(entries.map(({ id, samples }) => [id, samples]));
  return {
    ...runOf(Object.fromEntries(entries.map(({ id, spec }) => [id, spec])), { target, ...header }),
    outcomes: entries.flatMap(({ samples }) => samples.map(outcomeOf)),
    evidence: (id) => ({ input: `question ${id}`, samples: byId.get(id) ?? [] }),
  };
}

/** The review of two sets of cases, through the real comparison and policy. `policy` is laid over the default pack. */
export async function reviewOf(before, after, { policy = {}, tools, commit, ...rest } = {}) {
  const baseline = runWith(before, { id: "run-old", target: { label: "old-bot", tools }, provenance: { commit } });
  const candidate = runWith(after, { id: "run-new", target: { label: "new-bot", tools } });
  const { judge } = await openPolicy("release.yaml", {
    read: () => JSON.stringify({ version: 1, ...policy }, null, 1),
  });
  const decision = judge(compareRuns(baseline, candidate), NOW);
  return { decision, runs: { baseline, candidate }, now: NOW, notes: [], suite_file: "driftgate.yaml", ...rest };
}

/** The review of the corpus's two tau2 runs, `before` and `after`, in a project that `using` removes. */
export async function tau2Review() {
  const records = {
    list: "simulations",
    case: "record.task_id",
    trace: "record.messages",
    passed: "record.reward_info.reward == 1",
  };
  const target = (side) => ({ kind: "trace", file: join(CORPUS, `trajectories/tau2-airline-${side}.json`), records });
  const folder = project({
    "driftgate.yaml": { project: "airline", targets: { before: target("before"), after: target("after") } },
  });
  await folder.cli("run", "--all");
  return { ...folder, review: await reviewRuns("before", "after", { store: folder.path(".driftgate") }) };
}

export function casesOf(amount, make) {
  return Object.fromEntries(Array.from({ length: amount }, (_, i) => [`case-${String(i).padStart(5, "0")}`, make(i)]));
}

/** Text that each format would obey, were it not escaped. */
export const MARKUP = '</script><img src=x onerror="document.title=1"> @octocat [x](http://example.invalid) `a|b` ' +
  "**b** #12 ]]> \x1b[31m\x00\ufffe 100%\r\n::error::x\n##[error]y";
