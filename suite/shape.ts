import * as v from "valibot";
import { assertionShape } from "../assertions/shape.ts";
import { providerShape } from "../base/lang/provider_shape.ts";
import { fields } from "../base/lang/shape.ts";
import { anyJson, anyMapping, filledText, mappingOf, milliseconds, wholeNumber } from "../base/lang/value_shapes.ts";
import { turnsShape, userShape } from "./conversation_shape.ts";
import { maxStepsShape, mcpShape, stubsShape } from "./stubs/shape.ts";

export const MAX_REPEATS = 10_000;
export const MAX_CONCURRENCY = 10_000;

const optionalText = v.optional(filledText);
const names = v.optional(v.array(filledText));
const provider = v.optional(providerShape);

export const toolsShape = v.array(v.union([
  filledText,
  fields({
    name: filledText,
    description: v.optional(v.string()),
    effect: v.optional(v.picklist(["read", "write", "external"])),
    args_schema: v.optional(anyMapping),
    ignore_args: names,
  }),
]));

const everyTarget = { description: v.optional(v.string()), tools: v.optional(toolsShape), transform: optionalText };
const timeout_ms = v.optional(milliseconds, 30_000);
const responsePaths = {
  output_path: v.optional(v.string()),
  trace_path: v.optional(v.string()),
  usage_path: v.optional(v.string()),
};

const captureKind = v.picklist(["otel", "openai", "anthropic"]);

const everyProgram = {
  instructions: optionalText,
  capture: v.optional(v.union([captureKind, v.pipe(v.array(captureKind), v.nonEmpty())])),
  pass_keys: v.optional(v.array(filledText)),
  mcp: mcpShape,
  provider,
  timeout_ms,
  ...everyTarget,
};

const targetKinds = [
  fields({
    kind: v.literal("prompt"),
    file: optionalText,
    prompt: optionalText,
    text: optionalText,
    provider,
    max_steps: maxStepsShape,
    ...everyTarget,
  }),
  fields({
    kind: v.literal("agent"),
    command: v.pipe(v.array(v.union([v.string(), v.number()])), v.nonEmpty()),
    ...everyProgram,
  }),
  fields({
    kind: v.literal("function"),
    file: filledText,
    interpreter: v.optional(v.union([filledText, v.pipe(v.array(filledText), v.nonEmpty())])),
    workers: v.optional(wholeNumber(1, MAX_CONCURRENCY)),
    ...everyProgram,
  }),
  fields({
    kind: v.literal("http"),
    url: filledText,
    method: v.optional(v.picklist(["GET", "POST", "PUT", "PATCH", "DELETE"]), "POST"),
    headers: v.optional(mappingOf(v.string()), {}),
    body: v.optional(anyJson),
    response: v.optional(fields({ ...responsePaths, transform: optionalText }), {}),
    retry: v.optional(v.boolean()),
    accept_status: v.optional(v.array(wholeNumber(100, 599))),
    timeout_ms,
    ...everyTarget,
  }),
  fields({
    kind: v.literal("trace"),
    file: filledText,
    format: v.optional(v.picklist(["auto", "json", "jsonl"]), "auto"),
    response: v.optional(fields(responsePaths), {}),
    records: v.optional(fields({
      list: v.optional(v.string()),
      where: optionalText,
      case: optionalText,
      trace: optionalText,
      passed: optionalText,
      input: optionalText,
      metadata: optionalText,
    })),
    ...everyTarget,
  }),
] as const;

export const targetShape = v.variant("kind", targetKinds);

/** Only a suite that is defined in code can hold one. */
export const functionTargetShape = fields({
  kind: v.literal("function"),
  call: v.function(),
  mcp: mcpShape,
  timeout_ms,
  ...everyTarget,
});

/** The shapes that hold assertions. The loader checks each distinct assertion once, and so passes a shape for any. */
function caseShapes<Assertion extends v.GenericSchema>(assertion: Assertion) {
  const shared = {
    variables: v.optional(anyMapping),
    metadata: v.optional(anyMapping),
    assertions: v.optional(v.array(assertion)),
    threshold: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
    transform: optionalText,
    stubs: v.optional(stubsShape),
  };
  return {
    defaults: fields(shared),
    dataset: fields({ file: filledText, ...shared }),
    one: fields({
      id: v.optional(v.union([filledText, v.number()])),
      description: v.optional(v.string()),
      input: v.optional(anyJson),
      turns: v.optional(turnsShape(assertion)),
      user: v.optional(userShape),
      targets: v.optional(v.pipe(v.array(filledText), v.nonEmpty())),
      ...shared,
    }),
  };
}

export const CASE_SHAPES = caseShapes(v.unknown());

const settings = {
  $schema: v.optional(v.string()),
  project: optionalText,
  description: v.optional(v.string()),
  policy: optionalText,
  provider,
  grader: provider,
  simulator: provider,
  repeats: v.optional(wholeNumber(1, MAX_REPEATS), 1),
  confirm: v.optional(wholeNumber(0, MAX_REPEATS)),
  concurrency: v.optional(wholeNumber(1, MAX_CONCURRENCY)),
  requests_per_minute: v.optional(wholeNumber(1)),
  slices: names,
  ignore_args: v.optional(v.array(filledText), []),
  prompts: v.optional(mappingOf(filledText)),
};

/** The top level alone. Targets and cases are checked one by one, so that a bad one hides no other problem. */
export const settingsShape = fields({
  ...settings,
  defaults: v.optional(anyMapping),
  targets: v.optional(anyMapping),
  cases: v.optional(v.array(v.unknown())),
});

const complete = caseShapes(assertionShape);

/** A whole suite file, for its JSON Schema. */
export const suiteShape: v.GenericSchema = fields({
  ...settings,
  defaults: v.optional(complete.defaults),
  targets: v.optional(v.record(v.string(), targetShape)),
  cases: v.optional(v.array(v.union([complete.one, complete.dataset]))),
});
