import { asText, canonicalJson } from "../../../base/model/json.ts";
import type { TargetInfo, ToolDeclaration } from "../../../base/model/target_info.ts";
import { clip } from "../../../base/model/text.ts";
import type { RunSummary } from "../../../change/types.ts";
import { type Content, h } from "../../markup.ts";
import { modelChanges } from "../../ranking.ts";
import type { Review } from "../../types.ts";
import { offeredDifferences } from "./offered.ts";
import { badge, grid, leftOut, sideBySide, sidesGrid } from "../page.ts";
import { absent, markedSides, textView } from "../text.ts";

const MAX_ROWS = 200;
const MAX_PROMPT_CHARACTERS = 20_000;

/** What differs between the two targets. */
export function differences(review: Review): Content {
  const { decision: { change }, runs } = review;
  if (change.baseline.absent) return false;
  const [old, now] = [runs?.baseline.header.target, runs?.candidate.header.target];
  const [before, after] = [traits(change.baseline, old), traits(change.candidate, now)];
  const differing = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name));
  const rows = differing.slice(0, MAX_ROWS).map((name) => {
    const sides = markedSides(before.get(name) ?? "", after.get(name) ?? "", 600);
    return [name, ...[before, after].map((side, i) => side.has(name) ? h`<div class="mono">${sides[i]}</div>` : "–")];
  });
  const handed = modelChanges(change);
  // One model replacing another in every case is already a row above.
  const models = differing.includes("Models") && handed[0]?.cases === change.summary.cases ? [] : handed;
  return [
    change.changed.length
      ? h`<p class="line">Changed: ${change.changed.map((aspect) => badge("info", aspect))}</p>`
      : h`<p>The kind, prompt, model, settings, tools and cases of the two runs are the same.</p>`,
    rows.length > 0 && sidesGrid("Field", rows),
    leftOut(differing, MAX_ROWS, "difference"),
    change.changed.includes("prompt") && prompts(old?.prompt, now?.prompt),
    offeredDifferences(review),
    models.length > 0 &&
    grid(["Answered by", "Cases"], models.slice(0, MAX_ROWS).map((one) => [clip(one.change, 300), one.cases])),
    leftOut(models, MAX_ROWS, "hand-off"),
  ];
}

function prompts(before: string | undefined, after: string | undefined): Content {
  if (before === after) return false;
  const texts = before === undefined || after === undefined
    ? [before, after].map((text) => text === undefined ? absent("not recorded") : textView(text, MAX_PROMPT_CHARACTERS))
    : markedSides(before, after, MAX_PROMPT_CHARACTERS);
  return h`<div class="card pad">${sideBySide(texts, ["Baseline prompt", "Candidate prompt"])}</div>`;
}

function traits(run: RunSummary, target?: TargetInfo): Map<string, string> {
  const declaration = ({ name: _, effect, description, ...rest }: ToolDeclaration) =>
    [effect ?? "declared", description, Object.values(rest).some(Boolean) && canonicalJson(rest)]
      .filter(Boolean).join(" · ");
  const all: [string, unknown][] = [
    ["Kind", run.kind],
    ["Provider", target?.provider],
    ["Models", run.models.join(", ") || target?.model],
    ["Prompt version", target?.registry && `${target.registry.name}@${target.registry.version}`],
    ["Repeats", run.repeats],
    ...Object.entries(target?.settings ?? {}).map(([key, value]): [string, unknown] => [`Setting ${key}`, value]),
    ...(target?.tools ?? []).map((tool): [string, unknown] => [`Tool ${tool.name}`, declaration(tool)]),
  ];
  return new Map(all.filter(([, value]) => value !== undefined).map(([name, value]) => [name, asText(value)]));
}
