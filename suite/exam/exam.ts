import type { Assertion } from "../../assertions/types.ts";
import { asGrader } from "../../base/lang/provider_shape.ts";
import type { JsonObject } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { Case, Suite, Target } from "../types.ts";

/** All that judges a target. A change cannot mark its own exam, so a subject may sit one of another commit. */
export interface Exam {
  /** Where its scripts run, and whose variables its grader reads. */
  suite: Suite;
  /** The target that it was written for. It says how answers are read, and what tool calls are held to. */
  target: Target;
  cases: Case[];
  /** For the cases that a target's records bring. Without them, the exam has only its own cases. */
  default_assertions?: Assertion[];
  grader?: Provider;
  /** Absent for the working tree's, and a stored run's. */
  commit?: string;
}

type TargetField = Target extends infer Kind ? Kind extends Target ? keyof Kind : never : never;

/** The fields of a target that are under test. Every other field, and so any new one, belongs to the exam. */
export const SUBJECT_FIELDS: TargetField[] = [
  "label",
  "kind",
  "tools",
  "timeout_ms",
  "prompt",
  "provider",
  "calls_as_output",
  "command",
  "args",
  "instructions",
  "capture",
  "pass_keys",
  "mcp",
  "url",
  "method",
  "headers",
  "body",
  "retry",
  "file",
  "format",
  "call",
  "code",
  "interpreter",
  "workers",
  "adapter",
];

/** What a suite asks of one of its targets. `usualGrader` grades where the suite names none. */
export function examOf(suite: Suite, target: Target, usualGrader?: Provider): Exam {
  const { cases, default_assertions } = suite;
  return {
    suite,
    target,
    cases,
    default_assertions,
    grader: suite.grader ?? usualGrader ?? defaultGrader(suite, target),
  };
}

/** A target's model, as the grader of both sides of a comparison in which it is the baseline. */
export function graderOf(target: Target | undefined): Provider | undefined {
  return target && "provider" in target && target.provider ? asGrader(target.provider) : undefined;
}

/** One model grades all of a suite's targets, so that none marks its own work while another marks its rival's. */
function defaultGrader({ targets }: Suite, target: Target): Provider | undefined {
  const baseline = graderOf(targets.find(({ label }) => label === "baseline"));
  return baseline ?? targets.map(graderOf).find((grader) => grader && grader.type !== "mock") ?? graderOf(target);
}

/** A target's fields that belong to the exam: `transform`, `response`, `records` and the like. */
export function examFieldsOf(target: Target): JsonObject {
  const entries = Object.entries(target).filter(([field]) => !SUBJECT_FIELDS.includes(field as TargetField));
  return Object.fromEntries(entries) as JsonObject;
}

/** The subject, with its answers read as the exam reads them. Of another kind of target, only the transform applies. */
export function underExam(subject: Target, examined: Target): Target {
  if (subject.kind !== examined.kind) return { ...subject, transform: examined.transform };
  return withExamFields(subject, examFieldsOf(examined));
}

export function withExamFields(subject: Target, fields: JsonObject): Target {
  const own = Object.entries(subject).filter(([field]) => SUBJECT_FIELDS.includes(field as TargetField));
  return { ...fields, ...Object.fromEntries(own) } as Target;
}
