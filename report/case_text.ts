import { asText, isObject, type Json, tryJson } from "../base/model/json.ts";
import { unfoldPrompt } from "../base/model/rendered_prompt.ts";
import type { CaseEvidence, RunCase } from "../base/model/run.ts";
import type { Sample, Step } from "../base/model/sample.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { count } from "../base/model/text.ts";
import { turnOf } from "../base/model/turns.ts";

/** The characters of a tool's arguments or result that are printed. */
const SHOWN = 2000;

/** One case in full: what went in, what the model was told, and each sample's steps, checks and output. */
export function describeCase({ id, assertions }: RunCase, evidence: CaseEvidence, target: TargetInfo): string {
  const { input, variables = {}, samples } = evidence;
  const labels = new Map(assertions.map((assertion) => [assertion.id, assertion.label]));
  const given = [
    `Case ${id}`,
    ...input === undefined ? [] : [titled("Input", input)],
    ...Object.entries(variables).map(([name, value]) => `${name}: ${asText(value)}`),
  ];
  const rendered = samples.flatMap(({ prompt }) => prompt ? unfoldPrompt(prompt, target.prompt) : []);
  const offered = new Set(samples.flatMap(({ offered }) => offered?.system_prompts ?? []));
  return [
    given.join("\n"),
    ...rendered.map((text) => titled("Rendered prompt", isMessages(tryJson(text)) ? tryJson(text)! : text)),
    ...[...offered].filter((text) => !rendered.includes(text)).map((text) => titled("System prompt", text)),
    describeSamples(samples, labels),
  ].filter(Boolean).join("\n\n");
}

/** A sample that did just what an earlier one did takes one line. */
function describeSamples(samples: Sample[], labels: Map<string, string>): string {
  const firstWith = new Map<string, Sample>();
  return samples.map((sample) => {
    const [heading, ...lines] = sampleLines(sample, labels);
    const body = lines.join("\n");
    const first = firstWith.getOrInsert(body, sample);
    if (first === sample || !body) return ["", heading, ...lines].join("\n");
    return `${heading}, the same as sample ${first.repeat + 1}`;
  }).join("\n").trimStart();
}

function isMessages(value: Json | undefined): value is Record<string, Json>[] {
  return Array.isArray(value) && value.length > 0 &&
    value.every((one) => isObject(one) && typeof one.role === "string");
}

/** A list of messages has a line for each. */
function titled(title: string, value: Json): string {
  if (!isMessages(value)) return hanging(`${title}: `, asText(value), "  ");
  const lines = value.map(({ role, content, tool_calls }) => {
    const parts = [content ?? [], tool_calls ?? []].flat().map((part) => asText(isObject(part) && part.text || part));
    return hanging(`  ${role}: `, parts.join("\n"));
  });
  return [`${title}:`, ...lines].join("\n");
}

/** A text after its label. Its further lines are indented, so that none can be taken for a step. */
function hanging(label: string, text: string, indent: string = "      "): string {
  return label + (text === "" ? "(empty)" : text.replace(/\n(?=.)/g, `\n${indent}`).trimEnd());
}

function sampleLines(sample: Sample, labels: Map<string, string>): string[] {
  const { error, passed, output, trace = [], turns, violations = [], checks = [], unknown = {} } = sample;
  const models = new Set([...trace, sample].flatMap(({ model }) => model ?? []));
  const result = error !== undefined ? `error: ${error}` : passed ? "passed" : "failed";
  const marks = [sample.confirming && "confirming", sample.reused && `reused from ${sample.reused}`, ...models];
  const linesOf = (step: Step) => stepLines(models.size > 1 ? step : { ...step, model: undefined });
  return [
    `Sample ${[sample.repeat + 1, ...marks.filter(Boolean)].join(", ")}: ${result}`,
    ...turns ? turns.flatMap((_, i) => turnLines(sample, i + 1, linesOf)) : trace.flatMap(linesOf),
    ...Object.entries(unknown).map(([part, why]) => `  unknown ${part}: ${why}`),
    ...violations.map(({ kind, message }) => `  violation ${kind}: ${message}`),
    ...checks.map(({ id, passed, message }) =>
      `  ${passed ? "pass" : "FAIL"} ${labels.get(id)}${message ? `: ${message}` : ""}`
    ),
    ...output === undefined ? [] : [`Output: ${output || "(empty)"}`],
  ];
}

function turnLines(sample: Sample, number: number, linesOf: typeof stepLines): string[] {
  const { input, trace = [], output } = turnOf(sample, number)!;
  const steps = trace.filter(({ type }) => type !== "user");
  const isTold = steps.findLast(({ type }) => type !== "final")?.output === output;
  return [
    hanging("  user: ", asText(isMessages(input) ? input.at(-1)!.content : input)),
    ...steps.flatMap(linesOf),
    ...output === undefined || isTold ? [] : [hanging("  reply: ", output)],
  ];
}

function stepLines({ type, name, model, input, output, status }: Step): string[] {
  if (type === "final") return [];
  if (type === "user") return [hanging("  user: ", asText(input))];
  const label = `  ${[type, name, model].filter(Boolean).join(" ")}`;
  if (type === "model") return [output ? hanging(`${label}: `, asText(output)) : label];
  const ending = status && status !== "ok" ? `(${status}) ` : "";
  return [
    input === undefined ? label : hanging(`${label} `, start(asText(input))),
    hanging(`    → ${ending}`, output === undefined ? "no result recorded" : start(asText(output))),
  ];
}

function start(text: string): string {
  if (text.length <= SHOWN) return text;
  return `${text.slice(0, SHOWN).toWellFormed()}… (${count(text.length - SHOWN, "more character")} in --json)`;
}
