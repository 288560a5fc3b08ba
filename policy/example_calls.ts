import { statusOfResult } from "../base/model/call_status.ts";
import { earlierTools, parseResult } from "../base/model/calls.ts";
import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { listArguments, type Novelty, noveltyAgainst, type Told } from "../change/call_arguments.ts";
import { TOOL_IN_CASE } from "../change/document/tools.ts";
import { CHANGE } from "../change/document/change.ts";
import type { ToolCall } from "../change/types.ts";
import { sampleKey } from "./views.ts";

const USUAL_CALL = {
  case_id: TOOL_IN_CASE.case_id.example,
  sample: 0,
  tool: TOOL_IN_CASE.tool.example,
  effect: "unknown",
};

/**
 * A test gives calls in order, by themselves or under their samples. This adds what a real check would work out from
 * them, on both sides, wherever the test does not say otherwise.
 */
export function impliedByCalls(given: JsonObject): JsonObject {
  const sides = { baseline_: callsOf(given, "baseline_"), "": callsOf(given, "") };
  if (!sides.baseline_ || !sides[""]) return given;
  const baselineCalls = Map.groupBy(sides.baseline_, ({ case_id }) => case_id);
  const noveltyIn = (caseId: string): Novelty => noveltyAgainst(baselineCalls.get(caseId) ?? [], true);
  // Each side took every sample that either names, and made no calls in it unless the test says so.
  const givenArguments = [given.arguments, given.baseline_arguments].filter(isList).flat();
  const items = [...sides.baseline_, ...sides[""], ...givenArguments.map(asCall)];
  const samples = bySample(items).map(([{ case_id, sample }]) => ({ case_id, index: sample, passed: true }));
  const change: JsonObject = { holds: [...CHANGE.holds.type], ...given };
  for (const [prefix, calls] of Object.entries(sides) as [string, ToolCall[]][]) {
    const leaves = bySample(calls).flatMap((own) => listArguments(own, toldIn(own), noveltyIn(own[0].case_id)));
    change[`${prefix}calls`] = asJson(calls);
    change[`${prefix}arguments`] = given[`${prefix}arguments`] ?? asJson(leaves);
    const own = given[`${prefix}samples`];
    change[`${prefix}samples`] = isList(own)
      ? own.map(({ calls: _, ...rest }, index) => ({ index, passed: true, ...rest }))
      : own ?? samples;
  }
  return change;
}

/** One side's calls, completed. Gives nothing if they have the wrong shape, which the validator then names. */
function callsOf(given: JsonObject, prefix: string): ToolCall[] | undefined {
  const { [`${prefix}calls`]: listed = [], [`${prefix}samples`]: samples } = given;
  if (!isList(listed)) return undefined;
  const written = [...listed];
  for (const [position, sample] of (isList(samples) ? samples : []).entries()) {
    const { case_id = USUAL_CALL.case_id, index = position, calls = [] } = sample;
    if (!isList(calls)) return undefined;
    written.push(...calls.map((call) => ({ case_id, sample: index, ...call })));
  }
  const calls = written.map(asCall);
  for (const own of bySample(calls)) {
    const earlier = earlierTools(own);
    for (const [index, call] of own.entries()) {
      call.step ??= index;
      call.earlier ??= earlier[index];
      call.result = parseResult(call.result);
      if (call.status === undefined) call.status = statusOfResult(call.result);
      if (call.user_said === undefined) call.user_said = own[index - 1]?.user_said;
    }
  }
  return calls;
}

function asCall(given: JsonObject): ToolCall {
  return { ...USUAL_CALL, args: {}, ...given } as unknown as ToolCall;
}

function toldIn(calls: ToolCall[]): Told[] {
  return calls.flatMap(({ user_said, step }): Told[] =>
    user_said ? [{ origin: "user", content: user_said, step: step! - 1 }] : []
  );
}

function bySample(calls: ToolCall[]): ToolCall[][] {
  return [...Map.groupBy(calls, sampleKey).values()];
}

function isList(value: Json | undefined): value is JsonObject[] {
  return Array.isArray(value) && value.every(isObject);
}

/** Without the fields that are `undefined`. */
function asJson(records: object[]): JsonObject[] {
  return records.map((record) => Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)));
}
