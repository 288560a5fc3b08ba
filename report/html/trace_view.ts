import { asText, canonicalJson, isObject, type Json } from "../../base/json.ts";
import type { Step } from "../../base/sample.ts";
import { clip, count } from "../../base/text.ts";
import { alignSteps, type StepPair } from "../align_steps.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { badge, cut, leftOut, markedSides } from "./page.ts";

const MAX_STEP_ROWS = 120;
const ARGUMENTS_WIDTH = 800;
const RESULT_WIDTH = 240;

const TONES = { added: "good", removed: "bad", changed: "warn" } as const;

/** Two traces side by side, with added, removed and changed steps marked. */
export function traceView(before: Step[] | undefined, after: Step[] | undefined): Content {
  if (!before?.length && !after?.length) return false;
  const pairs = alignSteps(before ?? [], after ?? []);
  const differences = Object.keys(TONES)
    .map((kind) => ({ kind, steps: pairs.filter((pair) => pair.kind === kind).length }))
    .filter(({ steps }) => steps > 0);
  const rows = pairs.length > MAX_STEP_ROWS ? foldSame(pairs) : pairs;
  const size = (steps?: Step[]) => steps ? count(steps.length, "step") : "no trace recorded";
  return h`<details${differences.length > 0 && " open"}><summary class="heading">Trace <span class="aside">${
    differences.map(({ kind, steps }) => `${steps} ${kind}`).join(", ") || "the same on both sides"
  }</span></summary><div class="step label"><span></span><span>Baseline, ${size(before)}</span>\
<span>Candidate, ${size(after)}</span></div>${rows.slice(0, MAX_STEP_ROWS).map(row)}${
    leftOut(rows, MAX_STEP_ROWS, "row")
  }</details>`;
}

/** Replaces each run of equal steps by its length. */
function foldSame(pairs: StepPair[]): (StepPair | number)[] {
  const rows: (StepPair | number)[] = [];
  for (const pair of pairs) {
    if (pair.kind !== "same") rows.push(pair);
    else rows.push(typeof rows.at(-1) === "number" ? rows.pop() as number + 1 : 1);
  }
  return rows;
}

function row(pair: StepPair | number): Markup {
  if (typeof pair === "number") {
    return h`<div class="step aside"><span></span><span>${count(pair, "unchanged step")}</span></div>`;
  }
  const { kind, before, after } = pair;
  const sides = (read: (step: Step) => string, width: number) =>
    kind === "changed"
      ? markedSides(read(before!), read(after!), width)
      : [before, after].map((step) => step && cut(read(step), width));
  const args = sides((step) => step.type === "tool" ? spelled(step.input) : "", ARGUMENTS_WIDTH);
  const results = sides((step) => asText(step.output), (before ?? after)!.type === "tool" ? RESULT_WIDTH : 600);
  const cells = [before, after].map((step, i) => h`<div>${step && cell(step, args[i], results[i])}</div>`);
  if (kind === "same") return h`<div class="step"><span></span>${cells}</div>`;
  return h`<div class="step marked ${TONES[kind]}" data-step="${kind}"><span>${
    badge(TONES[kind], kind)
  }</span>${cells}</div>`;
}

function cell({ type, name, provider, model, output }: Step, args: Content, result: Content): Markup {
  const source = clip([provider, model].filter(Boolean).join(" / "), 120);
  if (type !== "tool") return h`<span class="label">${type} ${source}</span><p>${result}</p>`;
  return h`<p><b><code>${clip(name ?? "(no name)", 120)}</code></b> <code>${args}</code></p>${
    output !== undefined && h`<p class="aside"><code>→ ${result}</code></p>`
  }`;
}

/** Arguments in one order, with spaces for a word diff to break at. */
function spelled(args: Json | undefined): string {
  if (!isObject(args)) return asText(args);
  return Object.keys(args).sort().map((key) => `${key}: ${canonicalJson(args[key])}`).join(", ");
}
