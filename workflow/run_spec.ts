import { fingerprint } from "../base/digest.ts";
import { InputError } from "../base/errors.ts";
import { canonicalJson } from "../base/json.ts";
import { suggest } from "../base/nearest.ts";
import type { Provenance, RunCase, RunHeader } from "../base/run.ts";
import { environmentOf } from "../runners/environment.ts";
import type { PreparedTarget } from "../runners/types.ts";
import type { Case, Suite } from "../suite/types.ts";
import { portablePath } from "./provenance.ts";
import { type CaseSelection, keysOf, parseShard, selectCases } from "./select.ts";

/** What decides which samples a run holds. */
export interface RunShape extends CaseSelection {
  /** Samples for each case. The default is the suite's `repeats`. */
  repeat?: number;
  /** Metadata or variable keys to slice by, in place of the suite's `slices`. */
  slices?: string[];
}

/** A run that is about to start. */
export interface RunSpec {
  target: PreparedTarget;
  header: Omit<RunHeader, "id" | "created_at">;
  cases: { case: Case; described: RunCase }[];
  withoutSecrets<T>(value: T): T;
}

export function specifyRun(suite: Suite, target: PreparedTarget, provenance: Provenance, shape: RunShape): RunSpec {
  const repeats = shape.repeat ?? suite.repeats;
  const slices = shape.slices ?? suite.slices;
  if (shape.slices) checkSlices(shape.slices, target.cases);
  const all = target.cases.map((testCase) => ({
    case: testCase,
    described: describeCase(testCase, target.samplesOf(testCase, repeats), slices),
  }));
  const selected = selectCases(target.cases, shape);
  const chosen = selected === target.cases ? undefined : new Set(selected);
  const { scrubber } = environmentOf(suite);
  const registry = target.target.kind === "prompt" ? target.target.prompt.registry?.dir : undefined;
  return {
    target,
    cases: chosen ? all.filter((one) => chosen.has(one.case)) : all,
    withoutSecrets: (value) => scrubber.value(value),
    header: {
      project: suite.project,
      target: target.info,
      repeats,
      confirm: suite.confirm ?? (repeats > 1 ? 10 : 0),
      dataset_digest: datasetDigest(all),
      grader_digest: suite.grader && fingerprint(suite.grader),
      slices,
      ignore_args: suite.ignore_args,
      filter: shape.filter?.length ? shape.filter : undefined,
      left_out: chosen && target.cases.filter((testCase) => !chosen.has(testCase)).map(({ id }) => id),
      shard: shape.shard === undefined ? undefined : parseShard(shape.shard),
      provenance: { ...provenance, registry: registry && portablePath(registry) },
    },
  };
}

function describeCase(testCase: Case, samples: number, slices: string[] = []): RunCase {
  const { id, derived_id, input, variables, prefix, suffix, output, threshold, transform, assertions } = testCase;
  let { metadata } = testCase;
  for (const key of slices) if (Object.hasOwn(variables, key)) metadata = { [key]: variables[key], ...metadata };
  const graded = threshold !== undefined || transform !== undefined;
  return {
    id,
    derived_id,
    digest: fingerprint([input, variables, prefix, suffix, output]),
    grading_digest: graded ? fingerprint([threshold, transform]) : undefined,
    metadata,
    assertions,
    samples,
  };
}

/** The same in any order of cases or assertions. */
function datasetDigest(cases: RunSpec["cases"]): string {
  const digests = cases.map(({ case: { metadata }, described: { id, digest, grading_digest = "", assertions } }) =>
    fingerprint(`${id}\n${digest}${grading_digest}${canonicalJson(metadata)}${assertions.map(({ id }) => id).sort()}`)
  );
  return fingerprint(digests.sort().join(""));
}

function checkSlices(slices: string[], cases: Case[]): void {
  const keys = keysOf(cases);
  const unknown = slices.find((key) => !keys.has(key));
  if (unknown === undefined) return;
  const message = `Cannot slice by "${unknown}": no case has that metadata or variable`;
  throw new InputError({ message, help: suggest(unknown, keys) });
}
