import { isJudged } from "../../assertions/kinds.ts";
import { scriptsOf } from "../../assertions/scripts.ts";
import type { AssertionSpec } from "../../assertions/types.ts";
import type { Target } from "../types.ts";

// Which variables a suite's templates and scripts may read. Nothing here runs them, so it errs towards yes.

/** The parts of a template that are not literal text. */
const TAGS = /\{[{%][^]*?(?:[}%]\}|$)|\$\{[^}]*/g;

/** Code that takes all of the variables at once, or that is kept in a file, may read any. */
const READS_ANY = /\b(variables|vars|case)\b(?!\s*\.)|\bcontext\b(?!\s*[.[)])|^file:\/\//m;

/** Whether `code`, as one of the functions below gives it, may read that variable. */
export function reads(code: string, name: string): boolean {
  return READS_ANY.test(code) || new RegExp(`(?<!\\w)${RegExp.escape(name)}(?!\\w)`, "i").test(code);
}

export function readsMetadata(code: string): boolean {
  return /\bmetadata\b|\b(case|context)\b(?!\s*\.)|^file:\/\//m.test(code);
}

/** What is not literal text in a target: on the way in and on the way out. */
export function codeOfTarget(target: Target): string {
  const code = [target.transform, ..."prompt" in target ? tagsIn(target.prompt?.text) : []];
  // A script is given all of the variables.
  if ("prompt" in target && target.prompt?.script) code.push("variables");
  if (target.kind === "http") {
    code.push(target.response.transform, ...tagsIn([target.url, target.headers, target.body]));
  }
  if (target.kind === "trace") code.push(...tagsIn(target.file));
  if (target.kind === "prompt") {
    for (const { when, output } of target.provider.responses ?? []) code.push(when, ...tagsIn(output));
  }
  return code.join("\n");
}

export function codeOfAssertion(spec: AssertionSpec): string {
  const members = (spec.assert as AssertionSpec[] | undefined)?.map(codeOfAssertion) ?? [];
  const expression = spec.type.endsWith("cel") ? spec.value : "";
  // The judge is shown these unasked. A rubric is shown only the input.
  const shown = isJudged(spec.type) && !/rubric$/.test(spec.type) ? "vars.query vars.context." : "";
  return [...tagsIn(spec), ...scriptsOf(spec), expression + shown, ...members].join("\n");
}

export function tagsIn(value: unknown): string[] {
  if (typeof value === "string") return value.match(TAGS) ?? [];
  return value instanceof Object ? Object.values(value).flatMap(tagsIn) : [];
}
