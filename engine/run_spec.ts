import { codeOf } from "../assertions/kinds/code.ts";
import { portablePath } from "../base/host/paths.ts";
import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { AssertionInfo, Provenance, RunCase, RunHeader } from "../base/model/run.ts";
import type { PreparedTarget } from "../runners/types.ts";
import { keysOf } from "../suite/check_slices.ts";
import type { Case, Suite } from "../suite/types.ts";
import { type CaseSelection, parseShard, selectCases } from "./select.ts";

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
  if (shape.slices) requireSliceKeys(shape.slices, target.cases);
  const { scrubber } = target;
  // A leak test names the very secret that it forbids, and its label may cut that short.
  const safe = new Map<AssertionInfo, AssertionInfo>();
  const relabel = (assertion: AssertionInfo): AssertionInfo => ({
    ...assertion,
    label: scrubber.message(assertion.label),
  });
  const cleaned = (described: RunCase): RunCase =>
    scrubber.isEmpty ? described : {
      ...described,
      metadata: scrubber.value(described.metadata),
      assertions: described.assertions.map((assertion) => safe.getOrInsertComputed(assertion, relabel)),
    };
  const code = new Map<string, string>();
  const codeIn = (transform: string): string => code.getOrInsertComputed(transform, () => codeOf(transform, suite.dir));
  const all = target.cases.map((testCase) => ({
    case: testCase,
    described: cleaned(asRunCase(testCase, target.samplesOf(testCase, repeats), codeIn, slices)),
  }));
  const selected = selectCases(target.cases, shape);
  const chosen = selected === target.cases ? undefined : new Set(selected);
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
      grader_digest: graderDigest(suite, target),
      slices,
      ignore_args: suite.ignore_args,
      filter: shape.filter?.length ? shape.filter : undefined,
      left_out: chosen && target.cases.filter((testCase) => !chosen.has(testCase)).map(({ id }) => id),
      shard: shape.shard === undefined ? undefined : parseShard(shape.shard),
      provenance: { ...provenance, registry: registry && portablePath(registry) },
    },
  };
}

/** Without a `grader`, a target's own provider grades its rubrics. */
function graderDigest(suite: Suite, { target, cases }: PreparedTarget): string | undefined {
  const asksGrader = cases.some(({ assertions }) => assertions.some(({ grader_calls }) => grader_calls > 0));
  const own = asksGrader && "provider" in target ? target.provider : undefined;
  const grader = suite.grader ?? (own && { type: own.type, model: own.model, base_url: own.base_url });
  return grader && fingerprint(grader);
}

/** The baseline's run without the cases that the candidate's shard leaves out, so that both sides have one partition. */
export function inShardOf(candidate: RunSpec, baseline: RunSpec): RunSpec {
  const { shard, left_out } = candidate.header;
  if (!shard) return baseline;
  const elsewhere = new Set(left_out);
  const cases = baseline.cases.filter(({ described }) => !elsewhere.has(described.id));
  return { ...baseline, cases, header: { ...baseline.header, shard, left_out } };
}

export function caseDigest({ input, variables, prefix, suffix, output }: Case): string {
  return fingerprint([input, variables, prefix, suffix, output]);
}

function asRunCase(
  testCase: Case,
  samples: number,
  codeIn: (transform: string) => string,
  slices: string[] = [],
): RunCase {
  const { id, derived_id, variables, threshold, transform, output, assertions } = testCase;
  let { metadata } = testCase;
  for (const key of slices) {
    const value = variables[key];
    if (Object.hasOwn(variables, key)) {
      metadata = { [key]: typeof value === "string" ? value.trim() : value, ...metadata };
    }
  }
  const code = transform && codeIn(transform);
  const canned = output !== undefined;
  return {
    id,
    derived_id,
    digest: caseDigest(testCase),
    grading_digest: threshold === undefined && !code ? undefined : fingerprint([threshold, code]),
    rewrite_digest: code || canned ? fingerprint([code, canned]) : undefined,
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

function requireSliceKeys(slices: string[], cases: Case[]): void {
  const keys = keysOf(cases);
  const unknown = slices.find((key) => !keys.has(key));
  if (unknown === undefined) return;
  const message = `Cannot slice by "${unknown}": no case has that metadata or variable`;
  throw new InputError({ message, help: suggest(unknown, keys) });
}
