import { clip, count } from "../../base/model/text.ts";
import type { Trend, TrendRun } from "../../change/trend/types.ts";
import { type Content, h } from "../markup.ts";
import * as say from "../trend_figures.ts";
import type { Figure, Series } from "../trend_figures.ts";
import { leftOut, page } from "./page.ts";
import { STACKED_STYLES, stackedTable } from "./stacked_table.ts";
import { chart, CHART_STYLES, legend } from "./trend_chart.ts";

const MAX_TARGETS = 30;
const MAX_FLAKY_CASES = 20;
const MAX_ROWS = 200;

/** Each target's charts, marked runs and flakiest cases, as one HTML file that uses no network and no script. */
export function renderTrendPage(trend: Trend): string {
  const all = say.seriesOf(trend);
  const header = h`<h1>Trend over ${count(trend.runs.length, "run")}</h1>${leftOut(all, MAX_TARGETS, "target")}`;
  const sections = all.slice(0, MAX_TARGETS).map((series, i) => (
    { id: `target-${i + 1}`, title: series.title, body: targetSection(series, trend.case_id) }
  ));
  return page("Trend · driftgate", header, sections, "", CHART_STYLES + STACKED_STYLES);
}

function targetSection(series: Series, caseId: string | undefined): Content {
  const { runs } = series;
  const figures = say.figuresOf(runs);
  const marked = runs.filter((run) => say.eventsOf(run).length > 0);
  return [
    h`<p class="aside">${say.describeSpan(series)}</p>`,
    caseId !== undefined && failing(series, caseId),
    legend(runs),
    h`<div class="charts">${figures.map((figure) => chart(figure, runs))}</div>`,
    caseId === undefined && flakiest(series),
    marked.length > 0 && h`<h3>Marked runs</h3>${markedRuns(marked)}`,
    runs.length > 0 &&
    h`<details><summary class="heading">Figures of each run</summary>${everyRun(runs, figures)}</details>`,
  ];
}

function failing(series: Series, caseId: string): Content {
  const [first, ...rest] = say.describeFailing(series);
  const command = say.explainingCommand(series, caseId);
  return h`<div class="card pad"><p><b>${first}</b></p>${rest.map((sentence) => h`<p>${sentence}</p>`)}${
    command && h`<p>To see why: <code>${command}</code></p>`
  }</div>`;
}

function flakiest({ flaky_cases }: Series): Content {
  const rows = flaky_cases.slice(0, MAX_FLAKY_CASES)
    .map((one) => [clip(one.id, 120), `${one.passed}/${one.total}`, say.describeFlakiness(one)]);
  return rows.length > 0 && [
    h`<h3>Flakiest cases</h3>`,
    stackedTable(["Case", "Passed", "Why it is flaky"], rows),
    leftOut(flaky_cases, MAX_FLAKY_CASES, "flaky case"),
  ];
}

function markedRuns(runs: TrendRun[]): Content {
  const rows = runs.slice(-MAX_ROWS).reverse()
    .map((run) => [runName(run), say.passesOf(run), say.eventsOf(run).join("; ")]);
  return [stackedTable(["Run", "Passed", "Marks"], rows), leftOut(runs, MAX_ROWS, "marked run")];
}

function everyRun(runs: TrendRun[], figures: Figure[]): Content {
  const rows = [...runs.entries()].slice(-MAX_ROWS).reverse().map(([i, run]) => [
    runName(run),
    say.passesOf(run),
    ...figures.map(({ values, show }) => values[i] === undefined ? "unknown" : show(values[i])),
  ]);
  return [stackedTable(["Run", "Passed", ...figures.map(({ name }) => name)], rows), leftOut(runs, MAX_ROWS, "run")];
}

function runName(run: TrendRun): Content {
  return h`<code>${run.id}</code> <span class="aside">${say.commitOf(run)}</span>`;
}
