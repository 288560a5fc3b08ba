import { asText, canonicalJson, isObject, type Json } from "../../base/model/json.ts";
import type { Step } from "../../base/model/sample.ts";
import { clip, count } from "../../base/model/text.ts";
import { alignSteps, type StepPair } from "../align_steps.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { badge, cut, leftOut } from "./page.ts";
import { markedSides } from "./text.ts";

const MAX_STEP_ROWS = 120;
const FOLD_FROM = 4;
const ARGUMENTS_WIDTH = 800;
const TEXT_WIDTH = 1200;
const RESULT_WIDTH = 140;

const TONES = { added: "good", removed: "bad", changed: "warn" } as const;

/** Two traces side by side, with added, removed and changed steps marked. */
export function traceView(before: Step[] | undefined, after: Step[] | undefined): Content {
  if (!before?.length && !after?.length) return false;
  const aligned = alignSteps(shownSteps(before), shownSteps(after));
  // Beside a trace that was not recorded, no step is known to be new or gone.
  const pairs = before && after ? aligned : aligned.map((pair): StepPair => ({ ...pair, kind: "same" }));
  const byKind = Map.groupBy(pairs, (pair): string => pair.kind);
  const changes = Object.keys(TONES).filter((kind) => byKind.has(kind)).map((kind) =>
    `${byKind.get(kind)!.length} ${kind}`
  );
  const size = (steps?: Step[]) => steps ? count(steps.length, "step") : "no trace recorded";
  const stretches = stretchesOf(pairs);
  const rows = stretches.slice(0, MAX_STEP_ROWS).map((stretch) => {
    const folded = count(stretch.length, "unchanged step");
    if (stretch.length < FOLD_FROM) return stretch.map(row);
    if (pairs.length > MAX_STEP_ROWS) {
      return h`<div class="step aside"><span></span><span>${folded}, left out</span></div>`;
    }
    if (changes.length === 0) return stretch.map(row);
    return h`<details><summary class="step fold"><span></span><u>${folded}</u></summary>${stretch.map(row)}</details>`;
  });
  return h`<details${changes.length > 0 && " open"}><summary class="heading">Trace <span class="aside">${
    changes.join(", ") || (before && after ? "the same on both sides" : "of one side only")
  }</span></summary><div class="step label"><span></span><span>Baseline, ${size(before)}</span>\
<span>Candidate, ${size(after)}</span></div>${rows}${leftOut(stretches, MAX_STEP_ROWS, "row")}</details>`;
}

/** Drops the model steps that only asked for a tool, unless they show a hand-off. */
function shownSteps(steps: Step[] = []): Step[] {
  let speaker: Step | undefined;
  return steps.filter((step, i) => {
    if (step.type !== "model") return true;
    const continues = speaker && speaker.model === step.model && speaker.provider === step.provider;
    speaker = step;
    return !(continues && !step.output && steps[i + 1]?.type === "tool");
  });
}

/** Each differing step alone, and each run of equal steps together. */
function stretchesOf(pairs: StepPair[]): StepPair[][] {
  const stretches: StepPair[][] = [];
  pairs.forEach((pair, i) => {
    if (pair.kind === "same" && pairs[i - 1]?.kind === "same") stretches.at(-1)!.push(pair);
    else stretches.push([pair]);
  });
  return stretches;
}

function row({ kind, before, after }: StepPair): Markup {
  const sides = (read: (step: Step) => string, width: number) =>
    kind === "changed" && read(before!) !== read(after!)
      ? markedSides(read(before!), read(after!), width)
      : [before, after].map((step) => step && cut(read(step), width));
  const args = sides((step) => step.type === "tool" ? argumentsText(step.input) : "", ARGUMENTS_WIDTH);
  const results = sides((step) => asText(step.output), (before ?? after)!.type === "tool" ? RESULT_WIDTH : TEXT_WIDTH);
  const cells = [before, after].map((step, i) => h`<div>${step && cell(step, args[i], results[i])}</div>`);
  if (kind === "same") return h`<div class="step"><span></span>${cells}</div>`;
  return h`<div class="step marked ${TONES[kind]}" ><span>${badge(TONES[kind], kind)}</span>${cells}</div>`;
}

function cell({ type, name, provider, model, output }: Step, args: Content, result: Content): Markup {
  const source = clip([provider, model].filter(Boolean).join(" / "), 120);
  if (type !== "tool") return h`<span class="label">${type} ${source}</span><p>${result}</p>`;
  return h`<p><b><code>${clip(name ?? "(no name)", 120)}</code></b> <code>${args}</code></p>${
    output !== undefined && h`<p class="aside"><code>→ ${result}</code></p>`
  }`;
}

/** Arguments in one order, with spaces for a word diff to break at. */
function argumentsText(args: Json | undefined): string {
  if (!isObject(args)) return asText(args);
  return Object.keys(args).sort().map((key) => `${key}: ${canonicalJson(args[key])}`).join(", ");
}
