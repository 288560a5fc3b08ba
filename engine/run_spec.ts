import { portablePath } from "../base/host/paths.ts";
import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import { caseIdOf, type Provenance, type RunCase, type RunHeader } from "../base/model/run.ts";
import type { OpenSubject } from "../runners/open_subject.ts";
import type { Sitting } from "../runners/sittings.ts";
import { keysOf } from "../suite/check_slices.ts";
import { type Exam, examFieldsOf } from "../suite/exam/exam.ts";
import { declaredTools } from "../suite/misspelt_tools.ts";
import type { Case, Suite } from "../suite/types.ts";
import { caseDescriber } from "./describe_cases.ts";
import { type CaseSelection, parseShard, selectCases, usualTarget } from "./select.ts";

/** What decides which samples a run holds. */
export interface RunShape extends CaseSelection {
  /** Samples for each case. The default is the suite's `repeats`. */
  repeat?: number;
  /** Metadata or variable keys to slice by, in place of the suite's `slices`. */
  slices?: string[];
}

/** One form of a case in a run that is about to start. */
export interface PlannedCase {
  sitting: Sitting;
  described: RunCase;
}

/** A run that is about to start. */
export interface RunSpec {
  subject: OpenSubject;
  header: Omit<RunHeader, "id" | "created_at">;
  cases: PlannedCase[];
  /** Takes one sample: in this process, or on a worker. */
  take: OpenSubject["sample"];
}

/** One sample to take. */
export interface RunJob {
  spec: RunSpec;
  sitting: Sitting;
  /** Counts from 0 within the case. */
  repeat: number;
  /** Beyond the planned ones. It never comes from the cache. */
  confirming?: true;
}

export function specifyRun(subject: OpenSubject, provenance: Provenance, shape: RunShape): RunSpec {
  const { target, exams: { today, older = [] } } = subject.subject;
  const settings = settingsOf(today.suite, older.at(-1)?.suite);
  const repeats = shape.repeat ?? settings.repeats;
  const slices = shape.slices ?? settings.slices;
  if (shape.slices) requireSliceKeys(shape.slices, subject.sittings.map((sitting) => sitting.case));
  const describe = caseDescriber(subject.scrubber, slices);
  const all = subject.sittings.map((sitting) => (
    { sitting, described: describe(sitting, subject.samplesOf(sitting, repeats)) }
  ));
  const leftOut = leftOutBy(shape, all);
  const current = all.filter(({ described }) => described.form!.old_form_of === undefined);
  const registry = "prompt" in target ? target.prompt?.registry?.dir : undefined;
  const tools = [...new Set(declaredTools(today.suite))];
  const exam = {
    reading: examFieldsOf(today.target),
    grader: today.grader,
    commit: older.at(-1)?.commit,
    judged: usualTarget(today.suite)?.label,
    targets: today.suite.targets.map(({ label }) => label),
    tools: today.suite.targets.length > 1 && tools.length > 0 ? tools : undefined,
  };
  return {
    subject,
    take: (sitting, job, signal) => subject.sample(sitting, job, signal),
    cases: leftOut ? all.filter(({ described }) => !leftOut.has(caseIdOf(described))) : all,
    header: {
      project: today.suite.project,
      target: subject.info,
      repeats,
      confirm: settings.confirm,
      dataset_digest: datasetDigest(current),
      grader_digest: graderDigest(today, current),
      exam: subject.scrubber.value(exam),
      slices,
      sliced_variables: slices?.filter((key) =>
        all.some(({ sitting: { case: one } }) => Object.hasOwn(one.variables, key) && !Object.hasOwn(one.metadata, key))
      ),
      ignore_args: settings.ignore_args,
      filter: shape.filter?.length ? shape.filter : undefined,
      left_out: leftOut && [...leftOut],
      shard: shape.shard === undefined ? undefined : parseShard(shape.shard),
      provenance: { ...provenance, registry: registry && portablePath(registry) },
    },
  };
}

/** How a run samples and compares is the base commit's to say. Today's suite may ask for more repeats and slices. */
function settingsOf(today: Suite, base: Suite = today): Pick<Suite, "repeats" | "confirm" | "slices" | "ignore_args"> {
  const slices = base.slices && [...new Set([...base.slices, ...today.slices ?? []])];
  return { ...base, slices, repeats: Math.max(base.repeats, today.repeats) };
}

/** The ids of the cases that the filter and the shard leave out. One form that matches keeps all of its case. */
function leftOutBy(selection: CaseSelection, all: PlannedCase[]): Set<string> | undefined {
  if (!selection.filter?.length && selection.shard === undefined) return undefined;
  const cases = all.map(({ sitting, described }) => ({ ...sitting.case, id: caseIdOf(described) }));
  const ids = (some: Case[]) => new Set(some.map(({ id }) => id));
  return ids(cases).difference(ids(selectCases(cases, selection)));
}

/** Of a grader that the suite does not name, it covers only which model that is. */
function graderDigest({ suite, grader }: Exam, cases: PlannedCase[]): string | undefined {
  if (suite.grader) return fingerprint(suite.grader);
  const isAsked = grader && cases.some(({ described }) => described.form!.grader);
  return isAsked ? fingerprint({ type: grader.type, model: grader.model, base_url: grader.base_url }) : undefined;
}

/** The baseline's run without the cases that the candidate's shard leaves out, so that both sides have one partition. */
export function inShardOf(candidate: RunSpec, baseline: RunSpec): RunSpec {
  const { shard, left_out } = candidate.header;
  if (!shard) return baseline;
  const elsewhere = new Set(left_out);
  const cases = baseline.cases.filter(({ described }) => !elsewhere.has(caseIdOf(described)));
  return { ...baseline, cases, header: { ...baseline.header, shard, left_out } };
}

/** The same in any order of cases or assertions. */
function datasetDigest(cases: PlannedCase[]): string {
  const digests = cases.map(({ sitting, described: { id, digest, grading_digest = "", assertions } }) => {
    const assertionIds = assertions.map(({ id }) => id).sort();
    return fingerprint(`${id}\n${digest}${grading_digest}${canonicalJson(sitting.case.metadata)}${assertionIds}`);
  });
  return fingerprint(digests.sort().join(""));
}

function requireSliceKeys(slices: string[], cases: Case[]): void {
  const keys = keysOf(cases);
  const unknown = slices.find((key) => !keys.has(key));
  if (unknown === undefined) return;
  const message = `Cannot slice by "${unknown}": no case has that metadata or variable`;
  throw new InputError({ message, help: suggest(unknown, keys) });
}
