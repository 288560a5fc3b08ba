import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { CASE, SIDE } from "../change/document/cases.ts";
import { CHANGE } from "../change/document/change.ts";
import { SCORE } from "../change/document/evidence.ts";
import { type Field, type Fields, isRecord, type SimpleTypes } from "../change/document/fields.ts";
import { GROUP } from "../change/document/runs.ts";
import type { Change } from "../change/types.ts";
import { validateChange } from "../change/validate.ts";
import { impliedByCalls } from "./example_calls.ts";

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

/** What an item of a list has, where that depends on what the test gives. */
const IMPLIED: Record<string, (given: JsonObject) => JsonObject> = {
  slices: impliedGroup,
  cases: impliedCase,
  tools: ({ status }) => ({
    baseline_calls: status === "added" ? 0 : 1,
    candidate_calls: status === "removed" ? 0 : 1,
  }),
};

const EMPTY: SimpleTypes = { string: "", bool: false, int: 0, double: 0, mapping: {}, json: "" };

/**
 * A change document for a test: `given` is laid over one with a single passing case, and each item of its lists is
 * completed. `null` removes a field. Throws an `InputError` if the result is not a valid document.
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal(exampleChange({ tools: [{ name: "refund", effect: "write" }] }).tools[0].effect, "write");
 * ```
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
  const run = (name: string) => ({ run_id: name, target: name });
  const usual = { baseline: run("baseline"), candidate: run("candidate"), cases: [{}] };
  const change = over(over(exampleOf(CHANGE), usual), impliedByCalls(given));
  for (const [name, { type }] of Object.entries<Field>(CHANGE)) {
    const items = change[name];
    if (!Array.isArray(items) || !isRecord(type)) continue;
    change[name] = items.map((item) => isObject(item) ? complete(type, item, IMPLIED[name]) : item);
  }
  const { summary = {} } = given;
  if (isObject(summary)) change.summary = complete(GROUP, { id: "all", ...summary }, impliedGroup);
  // Cases that only one run has would leave nothing to compare, which is not what such a test is about.
  const { cases } = change;
  const isOneSided = (item: Json): boolean => isObject(item) && !(item.baseline && item.candidate);
  if (Array.isArray(cases) && cases.length > 0 && cases.every(isOneSided)) {
    cases.push(complete(CASE, { id: "steady" }, impliedCase));
  }
  return change;
}

function complete(record: Fields, given: JsonObject, imply?: (given: JsonObject) => JsonObject): JsonObject {
  const whole = over(over(exampleOf(record), imply?.(given) ?? {}), given);
  if (!isObject(whole.scores)) return whole;
  const scores = Object.entries(whole.scores).map(([name, one]) => [name, isObject(one) ? completeScore(one) : one]);
  return { ...whole, scores: Object.fromEntries(scores) };
}

function completeScore(given: JsonObject): JsonObject {
  const { delta = Number(given.candidate ?? 0) - Number(given.baseline ?? 0) } = given;
  return complete(SCORE, { delta, delta_low: delta, delta_high: delta, ...given });
}

/** A record with the example of each field that it must have. */
function exampleOf(record: Fields): JsonObject {
  const needed = Object.entries(record).filter(([, field]) => !field.optional);
  return Object.fromEntries(needed.map(([name, field]) => [name, field.example ?? field.default ?? emptyOf(field)]));
}

function emptyOf({ type, list, map }: Field): Json {
  if (map) return {};
  if (list) return [];
  if (isRecord(type)) return exampleOf(type);
  return typeof type === "string" ? structuredClone(EMPTY[type]) : type[0];
}

function impliedGroup(given: JsonObject): JsonObject {
  const [, key = "", value = ""] = String(given.id).match(/^([^=]*)=([^]*)$/) ?? [];
  const [baseline, candidate] = [tally(given.baseline), tally(given.candidate)];
  const delta = Number(candidate.pass_rate) - Number(baseline.pass_rate);
  return { key, value, baseline, candidate, ...!isNaN(delta) && { delta } };
}

function impliedCase(given: JsonObject): JsonObject {
  const item = over(over({ baseline: {}, candidate: {} }, SIDES[String(given.status)] ?? {}), given);
  for (const side of ["baseline", "candidate"]) {
    if (isObject(item[side])) item[side] = over(exampleOf(SIDE), tally(item[side]));
  }
  return item;
}

function tally(given: Json | undefined): JsonObject {
  const part = isObject(given) ? given : {};
  const { total = Math.max(1, Number(part.passed) || 0), passed = total } = part;
  return over({ passed, total, ...total !== 0 && { pass_rate: Number(passed) / Number(total) } }, part);
}

function over(base: JsonObject, given: JsonObject): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(given)) {
    const under = merged.get(key);
    const isFreeForm = key === "args" || key === "metadata" || key === "result" || key === "value";
    if (value === null && key !== "value") merged.delete(key);
    else merged.set(key, isObject(under) && isObject(value) && !isFreeForm ? over(under, value) : value);
  }
  return Object.fromEntries(merged);
}
