// The change in the pass rate and in each score, with its interval, on one scale.
import { clip } from "../../../base/model/text.ts";
import type { Group } from "../../../change/types.ts";
import type { Decision } from "../../../policy/types.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { rankedSlices } from "../../ranking.ts";
import * as say from "../../wording.ts";
import { grid, leftOut } from "../page.ts";
import type { Filters } from "./filters.ts";

const MAX_ROWS = 200;
/** The ends that the scale may have, in points. */
const SCALES = [5, 10, 25, 50, 100];

interface Row extends Pick<Group, "delta" | "delta_low" | "delta_high" | "p_adjusted"> {
  name: Content;
  figures: string;
}

/** All cases, each slice from the worst, each score, and a score in each slice where it fell beyond chance. */
export function intervals({ change, policy: { alpha } }: Decision, filters: Filters): Content {
  const { summary, slices } = change;
  const sliceName = ({ id }: Group) => filters.link({ slice: id }, clip(id, 120));
  if (change.baseline.absent) {
    const rows = slices.slice(0, MAX_ROWS).map((slice) => [sliceName(slice), say.fraction(slice.candidate)]);
    return rows.length > 0 && [grid(["Slice", "Passing"], rows), leftOut(slices, MAX_ROWS, "slice")];
  }
  const rates = [summary, ...rankedSlices(change).slice(0, MAX_ROWS)].map((group): Row => (
    { ...group, name: group === summary ? h`<b>All cases</b>` : sliceName(group), figures: say.fractions(group) }
  ));
  const scores = [summary, ...slices].flatMap((group) =>
    Object.entries(group.scores ?? {}).filter(([, score]) => group === summary || score.p_adjusted < alpha)
      .map(([name, score]): Row => ({
        ...score,
        name: filters.link(
          { score: name, slice: group.id },
          clip(group === summary ? name : `${name} in ${group.id}`, 120),
        ),
        figures: say.means(score),
      }))
  );
  const rows = [...rates, ...scores.slice(0, MAX_ROWS)];
  if (rows.every(({ delta }) => delta === undefined)) return false;
  const widest = Math.max(...rows.flatMap(endsOf).map((end) => 100 * Math.abs(end)));
  const scale = SCALES.find((end) => end >= widest) ?? 100;
  const part = (title: string, rows: Row[]) =>
    rows.length > 0 && h`<div class="slice aside"><span>${title}</span><span></span>\
<div class="axis"><span>−${scale} worse</span><span>0</span><span>better +${scale}</span></div></div>${
      rows.map((row) => rowView(row, scale, alpha))
    }`;
  return h`<div class="card">${part("Pass rate", rates)}${part("Score", scores.slice(0, MAX_ROWS))}</div>
<p class="aside">The dot is the change, and the bar its 95% interval${
    !change.candidate.population && ", with each case compared with itself"
  }. \
${scores.length > 0 && "A point of a score is 0.01. "}p asks whether the candidate is worse, adjusted over all slices.${
    rows.some((row) => looksSurerThanItIs(row, alpha)) &&
    " * Chance is not ruled out, though the bar is left of zero: the bar is approximate and takes one slice alone, " +
      "while p is exact and allows for looking at many. More samples would settle it."
  }</p>${leftOut(slices, MAX_ROWS, "slice")}${leftOut(scores, MAX_ROWS, "score")}`;
}

function endsOf({ delta = 0, delta_low = delta, delta_high = delta }: Row): [number, number] {
  return [delta_low, delta_high];
}

function rowView(row: Row, scale: number, alpha: number): Markup {
  const { name, figures, delta, p_adjusted } = row;
  const at = (value: number) => Math.max(0, Math.min(100, 50 + 5000 * value / scale)).toFixed(1);
  let plot = h`<div class="plot"></div>`;
  if (delta !== undefined) {
    const [low, high] = endsOf(row);
    const label = `95% interval: ${say.points(low)} to ${say.points(high)}`;
    plot = h`<div class="plot" role="img" aria-label="${label}" title="${label}">\
<i style="left:${at(low)}%;right:${at(-high)}%"></i><b style="left:${at(delta)}%"></b></div>`;
  }
  return h`<div class="slice ${!delta ? "plain" : delta < 0 ? "bad" : "good"}">\
<span>${name}</span><span>${figures}</span>${plot}<b>${say.points(delta)}</b><span class="aside">p ${
    p_adjusted < 0.001 ? "< 0.001" : `= ${Number(p_adjusted.toPrecision(2))}`
  }${looksSurerThanItIs(row, alpha) && "*"}</span></div>`;
}

function looksSurerThanItIs({ p_adjusted, delta_high = 0 }: Row, alpha: number): boolean {
  return p_adjusted >= alpha && delta_high < 0;
}
