import { asText, canonicalJson } from "../../base/model/json.ts";
import type { TargetInfo, ToolDeclaration } from "../../base/model/target_info.ts";
import { clip, count } from "../../base/model/text.ts";
import type { Change, Group, RunSummary } from "../../change/types.ts";
import type { Decision } from "../../policy/types.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { changedTools, modelChanges, rankedSlices } from "../ranking.ts";
import type { Review } from "../types.ts";
import * as say from "../wording.ts";
import { offeredDifferences } from "./offered.ts";
import { badge, cut, grid, leftOut, sideBySide, sidesGrid } from "./page.ts";
import { markedSides } from "./text.ts";

const MAX_ROWS = 200;
const MAX_PROMPT_CHARACTERS = 20_000;

/** What differs between the two targets. */
export function differences(review: Review): Content {
  const { decision: { change }, runs } = review;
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
    ? [before, after].map((text) => cut(text ?? "not recorded", MAX_PROMPT_CHARACTERS))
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

/** A chart of each slice's change in pass rate, the worst first. */
export function slices({ change, policy: { alpha } }: Decision): Content {
  if (change.slices.length === 0) return false;
  const groups = [change.summary, ...rankedSlices(change).slice(0, MAX_ROWS)];
  return h`<div class="card"><div class="slice aside"><span class="wide">Slice</span><span class="wide">Passing</span>\
<div class="axis"><span>−100 worse</span><span>0</span><span>better +100</span></div></div>${
    groups.map((group) => sliceRow(group, alpha))
  }</div>
<p class="aside">The dot is the change in pass rate, and the bar its 95% interval, with each case compared with itself. \
p asks whether the candidate is worse, adjusted over all slices.${
    groups.some((group) => looksSurerThanItIs(group, alpha)) &&
    " * Chance is not ruled out, though the bar is left of zero: the bar is approximate and takes one slice alone, " +
      "while p is exact and allows for looking at many. More samples would settle it."
  }</p>${leftOut(change.slices, MAX_ROWS, "slice")}`;
}

function sliceRow(group: Group, alpha: number): Markup {
  const { id, delta, delta_low: low = delta, delta_high: high = delta, p_adjusted } = group;
  const at = (value: number) => (50 + 50 * value).toFixed(1);
  let plot = h`<div class="plot"></div>`;
  if (delta !== undefined && low !== undefined && high !== undefined) {
    const label = `95% interval: ${say.points(low)} to ${say.points(high)}`;
    plot = h`<div class="plot" role="img" aria-label="${label}" title="${label}">\
<i style="left:${at(low)}%;right:${at(-high)}%"></i><b style="left:${at(delta)}%"></b></div>`;
  }
  return h`<div class="slice ${!delta ? "plain" : delta < 0 ? "bad" : "good"}">\
<span>${id === "all" ? h`<b>All cases</b>` : clip(id, 120)}</span><span>${say.fractions(group)}</span>${plot}\
<b>${say.points(delta)}</b><span class="aside wide">p ${
    p_adjusted < 0.001 ? "< 0.001" : `= ${Number(p_adjusted.toPrecision(2))}`
  }${looksSurerThanItIs(group, alpha) && "*"}</span></div>`;
}

function looksSurerThanItIs(group: Group, alpha: number): boolean {
  return group.p_adjusted >= alpha && (group.delta_high ?? 0) < 0;
}

/** Tool changes by severity. */
export function tools(change: Change): Content {
  if (change.tools.length === 0) return false;
  const changed = changedTools(change);
  const drifts = Map.groupBy(change.drifts, (drift) => drift.tool);
  const driftKinds = (tool: string) =>
    Array.from(
      Map.groupBy(drifts.get(tool)!, (drift) => drift.kind).values(),
      (alike) => say.describeDrift({ ...alike[0], paths: [...new Set(alike.flatMap((drift) => drift.paths))] }),
    ).join("; ");
  const rows = changed.slice(0, MAX_ROWS).map((tool) => [
    h`<code>${clip(tool.name, 120)}</code>`,
    badge(
      tool.status === "kept" ? "plain" : tool.status === "added" && tool.effect === "write" ? "bad" : "warn",
      say.describeToolChange(tool),
    ),
    h`<span class="tight">${tool.baseline_calls} → ${tool.candidate_calls}</span>`,
    tool.drifted ? [count(tool.drifted, "case"), h` <span class="aside">${driftKinds(tool.name)}</span>`] : "–",
  ]);
  const steady = change.tools.filter((tool) => tool.baseline_calls + tool.candidate_calls > 0).length - changed.length;
  return [
    rows.length > 0 && grid(["Tool", "Change", "Calls", "Drift in"], rows),
    leftOut(changed, MAX_ROWS, "tool"),
    steady > 0 && h`<p class="aside">Used as before: ${count(steady, rows.length ? "other tool" : "tool")}.</p>`,
  ];
}
