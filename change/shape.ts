import * as v from "valibot";
import { fields } from "../base/lang/shape.ts";
import { type JsonObject, MAX_DEPTH, nestsTooDeep } from "../base/model/json.ts";
import type { Change } from "./types.ts";

// The one declaration of the change document. Its validator, JSON Schema, CEL types and enum checks come from here.

const text = v.string();
const texts = v.array(text);
const flag = v.boolean();
const double = v.number();
const int = v.pipe(v.number(), v.integer(), v.minValue(0));
const effect = v.picklist(["read", "write", "external", "unknown"]);
const anyMapping = v.pipe(
  v.looseObject({}),
  v.check((value) => !nestsTooDeep(value, MAX_DEPTH + 1), `a value is nested over ${MAX_DEPTH} levels deep`),
) as unknown as v.GenericSchema<JsonObject>;

const run = fields({
  run_id: text,
  target: text,
  kind: text,
  models: texts,
  repeats: int,
  finished: flag,
  errors: int,
  created_at: text,
  prompt_digest: v.optional(text),
  dataset_digest: text,
  commit: v.optional(text),
  declared_tools: v.optional(texts),
});

const tally = fields({
  passed: int,
  total: int,
  errors: int,
  pass_rate: v.optional(double),
  tokens: v.optional(double),
  cost_usd: v.optional(double),
  latency_p50_ms: v.optional(double),
  latency_p95_ms: v.optional(double),
});

const group = fields({
  id: text,
  key: text,
  value: text,
  cases: int,
  baseline: tally,
  candidate: tally,
  delta: v.optional(double),
  regressed: int,
  fixed: int,
  flaky: int,
  errored: int,
  p_value: double,
  p_adjusted: double,
});

const confirming = fields({ passed: int, total: int });

const side = fields({
  ...tally.entries,
  tools: texts,
  models: texts,
  failed: texts,
  // A document that another program wrote may not know these two.
  assertions: v.optional(int, 1),
  traced: v.optional(flag, true),
  confirming: v.optional(confirming),
});

const caseChange = fields({
  id: text,
  status: v.picklist(["added", "removed", "errored", "regressed", "fixed", "flaky", "passing", "failing"]),
  evidence: v.optional(v.picklist(["prohibition", "significant", "confirmed", "flip"])),
  metadata: anyMapping,
  redefined: flag,
  dropped: texts,
  output_changed: flag,
  baseline: v.optional(side),
  candidate: v.optional(side),
});

const tool = fields({
  name: text,
  effect,
  declared: flag,
  status: v.picklist(["added", "removed", "kept"]),
  baseline_calls: int,
  candidate_calls: int,
});

const call = fields({ case_id: text, sample: int, tool: text, effect, args: anyMapping, earlier: texts });

const drift = fields({
  case_id: text,
  tool: text,
  effect,
  kind: v.picklist(["added", "removed", "count", "order", "args"]),
  paths: texts,
});

const violation = fields({
  case_id: text,
  tool: text,
  kind: v.picklist(["undeclared_tool", "invalid_args", "malformed_step", "missing_tool_name"]),
  message: text,
  is_new: flag,
});

const change = fields({
  schema: v.literal(1),
  project: text,
  baseline: run,
  candidate: run,
  changed: v.array(v.picklist(["kind", "prompt", "model", "settings", "tools", "cases", "assertions", "repeats"])),
  summary: group,
  slices: v.array(group),
  cases: v.array(caseChange),
  tools: v.array(tool),
  calls: v.array(call),
  drifts: v.array(drift),
  violations: v.array(violation),
});

/** The change document. */
export const changeShape: v.GenericSchema<unknown, Change> = change;

/** Each kind of record in the document, by the name that diagnostics and the reference give it. */
export const RECORD_SHAPES: Record<string, v.GenericSchema> = {
  Run: run,
  Tally: tally,
  Group: group,
  Confirming: confirming,
  Side: side,
  Case: caseChange,
  Tool: tool,
  Call: call,
  Drift: drift,
  Violation: violation,
};

/** The parts of the schemas above that say what they accept. Each is there only for its own `type`. */
export interface Shape {
  type: string;
  pipe?: { type: string; requirement(value: unknown): boolean }[];
  wrapped: Shape;
  default?: unknown;
  item: Shape;
  literal: unknown;
  options: string[];
  entries: Record<string, Shape>;
}
