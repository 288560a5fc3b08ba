import * as v from "valibot";
import { wholeNumber } from "../base/lang/value_shapes.ts";
import { isLongInteger, type Json, type JsonObject } from "../base/model/json.ts";
import { mapJson } from "../base/model/map_json.ts";
import type { Reply } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import type { Likeness } from "./matching_arguments.ts";
import type { Assertion, GradingContext } from "./types.ts";

/** Says what is so of a reply. The message states the fact either way, so that it also explains a failed `not_`. */
export type Checker = Assertion["grade"];

/** One type of assertion. Negation, weights, transforms and identity are added around it. */
export interface AssertionKind<Spec = JsonObject> {
  /** Its own fields. A default is written here, so that spelling it out changes nothing. */
  fields: v.ObjectEntries;
  /** Why the fields make no sense together, if they do not. */
  problem?(spec: Spec): string | false | undefined;
  /** What identifies the assertion, where that is not the fields as written: a file counts by its content. */
  content?(spec: Spec, dir: string): object;
  /** What follows the type in the label. The default is the quoted `name` or `value`. */
  subject?(spec: Spec): string;
  /** Whether it is a prohibition as it stands, or once negated. */
  prohibits?: "plain" | "negated";
  /** It fails on any sample that recorded no trace. */
  needs_trace?: true;
  /** It asks the judge, and its `value` is a template over the case's variables. */
  judged?: true;
  /** Its score is tracked under the name of its type. */
  scored?: true;
  grader_calls?(spec: Spec): number;
  /** The variables that a case must have for it. */
  needs_variables?(spec: Spec): string[];
  /** `alike` is how a value in `args` is compared with a call's. */
  compile(spec: Spec, dir: string, alike: Likeness): Checker | Promise<Checker>;
}

/** Declares a kind, typing its functions by its fields. */
export function defineKind<const Fields extends v.ObjectEntries>(
  definition: { fields: Fields } & AssertionKind<v.InferOutput<v.ObjectSchema<Fields, undefined>>>,
): AssertionKind {
  return definition as unknown as AssertionKind;
}

/** Fails an assertion, negated or not: the reply lacks what it is about, such as a trace. */
export class AssertionFailure extends Error {}

/** The output as the value that the target gave. */
export function outputOf(reply: Reply): Json {
  return reply.output_is_json ? JSON.parse(reply.output) : reply.output;
}

/** Means like that of 0.1 and 0.7 fall a hair short of the threshold that they equal. */
export function reaches(score: number, threshold: number): boolean {
  return score >= threshold - 1e-9;
}

export function quote(value: unknown): string {
  return typeof value === "string" ? `"${clip(value, 80)}"` : clip(JSON.stringify(value) ?? "nothing", 80);
}

/** A checker for a plain question about the output. Its two answers are worded once, and each ends in `object`. */
export function outputChecker(holds: (output: string) => boolean, yes: string, no: string, object: string): Checker {
  return ({ output }) => {
    const passed = holds(output);
    return { passed, message: `the output ${passed ? yes : no} ${object}` };
  };
}

/** What a user's script is told besides the output, under promptfoo's names. */
export function scriptContext(context: GradingContext, reply: Reply, config: JsonObject = {}): object {
  const { prompt, input, variables: vars, metadata } = context;
  const { input_tokens = NaN, output_tokens = NaN, cost_usd: cost } = reply.usage ?? {};
  const tokenUsage = { prompt: input_tokens, completion: output_tokens, total: input_tokens + output_tokens };
  const providerResponse = { output: outputOf(reply), tokenUsage, cost, finishReason: reply.finish_reason };
  // A script cannot tell that a list of steps is only part of them.
  const steps = reply.unknown?.calls ? undefined : reply.trace;
  const exact = <T>(value: T): T => mapJson(value, (leaf) => isLongInteger(leaf) ? BigInt(leaf.rawJSON) : leaf);
  const state = exact(reply.state);
  // A copy, since a script that changed a variable would change it for later samples.
  return structuredClone({
    prompt,
    input,
    vars,
    test: { vars, metadata },
    config,
    steps: exact(steps),
    unknown: reply.unknown,
    state,
    metadata: state,
    providerResponse: { ...providerResponse, metadata: state },
  });
}

export const amount = v.pipe(v.number(), v.minValue(0));
export const whole = wholeNumber(0);
