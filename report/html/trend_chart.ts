import type { TrendRun } from "../../change/trend/types.ts";
import { type Content, h, type Markup } from "../markup.ts";
import * as say from "../trend_figures.ts";
import type { Figure } from "../trend_figures.ts";

// A chart is drawn on a square of 100 by 100 and stretched. Its words are HTML, so that they keep their size on a phone.

/** With more runs than this, a run has no dot or tooltip of its own. */
const MOST_DOTS = 150;

export const CHART_STYLES = `
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 0 10px }
.chart:first-child { grid-column: 1 / -1 }
.chart { display: grid; grid-template-columns: 64px minmax(0, 1fr); gap: 10px 8px }
.chart figcaption { grid-column: 1 / -1 }
.chart figcaption b { font-size: 19px }
.chart .ticks, .chart .days { display: flex; justify-content: space-between; overflow-wrap: normal }
.chart .ticks { flex-direction: column; margin: -10px 0; text-align: right }
.chart .days { grid-column: 2 }
.chart svg { width: 100%; height: 110px; overflow: visible }
.chart:first-child svg { height: 180px }
.chart path, .legend path { fill: none; vector-effect: non-scaling-stroke }
.chart .rules { stroke: var(--line) }
.chart .values, .chart .dots { stroke: var(--info); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
.chart .dots { stroke-width: 6 }
.chart rect { fill: var(--ink); opacity: 0 }
.chart rect:hover { opacity: .08 }
.mark-prompt { stroke: var(--warn); stroke-width: 2; stroke-dasharray: 7 4 }
.mark-model { stroke: var(--ink); stroke-width: 2; stroke-dasharray: 2 4 }
.mark-promoted { stroke: var(--good); stroke-width: 7; opacity: .35 }
.legend svg { width: 26px; height: 10px; margin-right: 6px }
`;

/** What the upright lines of these runs' charts mean. */
export function legend(runs: TrendRun[]): Content {
  const marks = say.MARKS.filter(({ isOn }) => runs.some(isOn));
  const entries = marks.map(({ kind, name }) =>
    h`<span><svg aria-hidden="true" viewBox="0 0 26 10"><path class="mark-${kind}" d="M0 5H26"/></svg>${name}</span>`
  );
  return marks.length > 0 && h`<p class="line aside legend">${entries}</p>`;
}

/** One figure over the runs, which stand evenly apart. The line breaks where the figure is unknown. */
export function chart(figure: Figure, runs: TrendRun[]): Markup {
  const { name, range, scale, show } = figure;
  const span = range.map(show).join(" to ");
  const summary = `${name} over the runs: ${span}, latest ${say.latestOf(figure)}`;
  const marks = say.MARKS.toReversed().map(({ kind, isOn }) => {
    const lines = runs.flatMap((run, i) => isOn(run) ? `M${across(i, runs.length)} 0V100` : []);
    return lines.length > 0 && h`<path class="mark-${kind}" d="${lines.join("")}"/>`;
  });
  const [first, last] = [runs[0], runs.at(-1)!].map(say.timeOf);
  return h`<figure class="card pad chart">\
<figcaption class="line">${name} <b>${say.latestOf(figure)}</b> <span class="aside end">${span}</span></figcaption>\
<div class="ticks aside" aria-hidden="true"><span>${show(scale[1])}</span><span>${show(scale[0])}</span></div>\
<svg role="img" aria-label="${summary}" viewBox="0 0 100 100" preserveAspectRatio="none">\
<path class="rules" d="M0 0H100M0 50H100M0 100H100"/>${marks}${line(figure)}${tooltips(figure, runs)}</svg>\
<div class="days aside"><span>${first}</span><span>${last}</span></div></figure>`;
}

function across(index: number, runs: number): string {
  return (100 * (index + 0.5) / runs).toFixed(2);
}

function line({ values, scale }: Figure): Markup {
  let [path, dots] = ["", ""];
  for (const [i, value] of values.entries()) {
    if (value === undefined) continue;
    const point = `${across(i, values.length)} ${(100 - 100 * say.heightOf(value, scale)).toFixed(1)}`;
    const startsLine = values[i - 1] === undefined;
    const isAlone = startsLine && values[i + 1] === undefined;
    path += (startsLine ? "M" : "L") + point;
    if (isAlone || values.length <= MOST_DOTS) dots += `M${point}h0`;
  }
  return h`<path class="values" d="${path}"/><path class="dots" d="${dots}"/>`;
}

function tooltips({ values, show }: Figure, runs: TrendRun[]): Content {
  if (runs.length > MOST_DOTS) return false;
  const width = 100 / runs.length;
  return runs.map((run, i) => {
    const value = values[i];
    const lines = [
      value === undefined ? "unknown" : show(value),
      `${run.id} ${say.commitOf(run)}`,
      ...say.eventsOf(run),
    ];
    return h`<rect x="${(i * width).toFixed(2)}" width="${width.toFixed(2)}" height="100">\
<title>${lines.join("\n")}</title></rect>`;
  });
}
