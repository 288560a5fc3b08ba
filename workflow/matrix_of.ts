import { InputError } from "../base/model/errors.ts";
import type { JsonObject } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { Run, RunWithEvidence } from "../base/model/run.ts";
import { buildMatrix } from "../change/matrix.ts";
import { sliceHints } from "../change/slice_hints.ts";
import type { CompareOptions, Matrix } from "../change/types.ts";
import type { Store } from "../store/store.ts";

/** How many cases are read to find out which variables there are. */
const CASES_SAMPLED = 200;

/**
 * The matrix of some stored runs; by default, of each target's newest run in the project that ran last. `slices` are
 * metadata or variable keys, in place of the runs' own. With no slice at all, `slice_hints` names likely variables.
 */
export function matrixOf(
  store: Store,
  refs: string[] = [],
  slices?: string[],
  options?: CompareOptions,
): Matrix & { slice_hints?: string[] } {
  const named = refs.length > 0 ? refs.map((ref) => store.resolve(ref)) : newestRuns(store).map((id) => store.read(id));
  const runs = [...new Map(named.map((run) => [run.header.id, run])).values()];
  const matrix = buildMatrix(slices ? runs.map((run) => slicedBy(slices, run)) : runs, options);
  const unknown = slices?.find((key) => !matrix.rows.some((row) => row.key === key));
  if (unknown !== undefined) {
    const keys = [...runs[0].cases.map(({ metadata }) => metadata), ...someVariables(runs[0])].flatMap(Object.keys);
    const message = `Cannot slice by "${unknown}": no case has a value for that metadata or variable`;
    throw new InputError({ message, help: suggest(unknown, new Set(keys)) });
  }
  return matrix.rows.length > 1 ? matrix : { ...matrix, slice_hints: sliceHints(someVariables(runs[0])) };
}

function slicedBy(slices: string[], run: RunWithEvidence): Run {
  const cases = run.cases.map((one) => {
    if (slices.every((key) => Object.hasOwn(one.metadata, key))) return one;
    const values = Object.entries({ ...run.evidence(one.id).variables, ...one.metadata })
      .filter(([key]) => slices.includes(key))
      .map(([key, value]) => [key, typeof value === "string" ? value.trim() : value]);
    return { ...one, metadata: Object.fromEntries(values) };
  });
  return { ...run, header: { ...run.header, slices }, cases };
}

/** From all over the run, since a dataset is often sorted by the very variable. */
function someVariables(run: RunWithEvidence): JsonObject[] {
  const step = Math.ceil(run.cases.length / CASES_SAMPLED);
  return run.cases.filter((_, index) => index % step === 0).map(({ id }) => run.evidence(id).variables ?? {});
}

function newestRuns(store: Store): string[] {
  const byTarget = new Map<string, string>();
  let newestProject: string | undefined;
  for (const { id, project, target } of store.headers()) {
    newestProject ??= project;
    if (project === newestProject) byTarget.getOrInsert(target.label, id);
  }
  return [...byTarget.values()].reverse();
}
