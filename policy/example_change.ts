import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import type { Change } from "../change/types.ts";
import { validateChange } from "../change/validate.ts";

const FAILED = { passed: 0, total: 1 };

/** The sides that a case has unless the test says more, by its status. */
const SIDES: Record<string, JsonObject> = {
  added: { baseline: null },
  removed: { candidate: null },
  errored: { candidate: { passed: 0, total: 0, errors: 1 } },
  regressed: { evidence: "flip", candidate: FAILED },
  fixed: { baseline: FAILED },
  flaky: { baseline: { passed: 2, total: 2 }, candidate: { passed: 1, total: 2 } },
  failing: { baseline: FAILED, candidate: FAILED },
};

const ABOUT_A_TOOL = { case_id: "case", tool: "tool" };

/** Completes an item of each list. */
const ITEMS: Record<string, (given: JsonObject) => JsonObject> = {
  slices: group,
  cases: caseChange,
  tools: (given) =>
    over({
      name: "tool",
      effect: "unknown",
      declared: true,
      status: "kept",
      baseline_calls: given.status === "added" ? 0 : 1,
      candidate_calls: given.status === "removed" ? 0 : 1,
    }, given),
  calls: (given) => over({ ...ABOUT_A_TOOL, sample: 0, effect: "unknown", args: {}, earlier: [] }, given),
  drifts: (given) => over({ ...ABOUT_A_TOOL, effect: "unknown", kind: "added", paths: [] }, given),
  violations: (given) => over({ ...ABOUT_A_TOOL, kind: "undeclared_tool", message: "", is_new: true }, given),
};

/**
 * A change document for a test: `given` is laid over one with a single passing case, and each item of its lists is
 * completed. `null` removes a field. Throws an `InputError` if the result is not a valid document.
 */
export function exampleChange(given: JsonObject = {}): Change {
  const value = completeChange(given);
  return validateChange(
    value,
    { file: "", value, locate: (path) => ({ file: path.join(".") }) },
    "Cannot make a change",
  );
}

/** What has the wrong shape is left as it is, for the validator to name. */
export function completeChange(given: JsonObject): JsonObject {
  const change = over({
    schema: 1,
    project: "test",
    baseline: run("baseline"),
    candidate: run("candidate"),
    changed: [],
    summary: {},
    ...Object.fromEntries(Object.keys(ITEMS).map((list) => [list, []])),
    cases: [{}],
  }, given);
  for (const [list, complete] of Object.entries(ITEMS)) {
    const items = change[list];
    if (Array.isArray(items)) change[list] = items.map((item) => isObject(item) ? complete(item) : item);
  }
  const { cases, summary } = change;
  if (isObject(summary)) change.summary = group({ id: "all", ...summary });
  // Cases that only one run has would leave nothing to compare, which is not what such a test is about.
  const isOneSided = (item: Json): boolean => isObject(item) && !(item.baseline && item.candidate);
  if (Array.isArray(cases) && cases.length > 0 && cases.every(isOneSided)) cases.push(caseChange({ id: "steady" }));
  return change;
}

function run(target: string): JsonObject {
  const created_at = "2000-01-01T00:00:00.000Z";
  const facts = { kind: "prompt", models: [], repeats: 1, finished: true, errors: 0, dataset_digest: "test" };
  return { run_id: target, target, created_at, ...facts };
}

function group(given: JsonObject): JsonObject {
  const [, key = "", value = ""] = String(given.id).match(/^([^=]*)=([^]*)$/) ?? [];
  const [baseline, candidate] = [tally(given.baseline), tally(given.candidate)];
  const delta = Number(candidate.pass_rate) - Number(baseline.pass_rate);
  const counts = { cases: 1, regressed: 0, fixed: 0, flaky: 0, errored: 0, p_value: 1, p_adjusted: 1 };
  return over({ id: "slice", key, value, baseline, candidate, ...counts, ...!isNaN(delta) && { delta } }, given);
}

function caseChange(given: JsonObject): JsonObject {
  const usual = { id: "case", status: "passing", metadata: {}, redefined: false, dropped: [], output_changed: false };
  const item = over(over({ ...usual, baseline: {}, candidate: {} }, SIDES[String(given.status)] ?? {}), given);
  for (const side of ["baseline", "candidate"]) {
    const part = item[side];
    if (isObject(part)) item[side] = { tools: [], models: [], failed: [], assertions: 1, traced: true, ...tally(part) };
  }
  return item;
}

function tally(given: Json | undefined): JsonObject {
  const part = isObject(given) ? given : {};
  const { total = Math.max(1, Number(part.passed) || 0), passed = total } = part;
  return over({ passed, total, errors: 0, ...total !== 0 && { pass_rate: Number(passed) / Number(total) } }, part);
}

function over(base: JsonObject, given: JsonObject): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(given)) {
    const under = merged.get(key);
    const isFreeForm = key === "args" || key === "metadata";
    if (value === null) merged.delete(key);
    else merged.set(key, isObject(under) && isObject(value) && !isFreeForm ? over(under, value) : value);
  }
  return Object.fromEntries(merged);
}
