import { count, table } from "../base/model/text.ts";
import type { Trend, TrendRun } from "../change/trend/types.ts";
import { GAP, inColumns, sparkline } from "./sparkline.ts";
import * as say from "./trend_figures.ts";
import type { Figure, Series } from "./trend_figures.ts";

const WIDTH = 40;
const SHOWN = 5;

/** For each target: sparklines, the last marked runs, and its flakiest cases or when the one case began to fail. */
export function renderTrendText(trend: Trend): string {
  const all = say.seriesOf(trend);
  if (all.length === 0) return 'No runs yet. Start with "driftgate run".';
  const { case_id } = trend;
  const blocks = all.flatMap((series) => [
    `${series.title}\n${say.describeSpan(series)}`,
    case_id !== undefined && say.describeFailing(series).join("\n"),
    chart(series.runs),
    markedRuns(series.runs),
    case_id === undefined ? flakiest(series) : nextStep(series, case_id),
  ]);
  return blocks.filter(Boolean).join("\n\n");
}

function chart(runs: TrendRun[]): string {
  const figures = say.figuresOf(runs);
  if (figures.length === 0) return "";
  const marks = say.MARKS.filter(({ isOn }) => runs.some(isOn));
  const names = ["", ...[...figures, ...marks].map(({ name }) => name)];
  const nameWidth = Math.max(...names.map(({ length }) => length));
  const rows = [
    ...table([["", "Latest", "Lowest", "Highest"], ...figures.map(row)]).split("\n"),
    ...marks.map(({ isOn }) => inColumns(runs, WIDTH).map((column) => column.some(isOn) ? "^" : " ").join("")),
  ];
  const legend = [
    ...runs.length > WIDTH ? [`Each bar but the last is the mean of up to ${perColumn(runs)} runs.`] : [],
    ...figures.some(({ values }) => values.includes(undefined)) ? [`${GAP} is unknown.`] : [],
  ];
  return [...rows.map((text, i) => `${names[i].padEnd(nameWidth)}  ${text}`.trimEnd()), ...legend].join("\n");
}

function perColumn({ length }: TrendRun[]): number {
  return Math.ceil((length - 1) / (WIDTH - 1));
}

function row(figure: Figure): string[] {
  const heights = figure.values.map((value) => value === undefined ? undefined : say.heightOf(value, figure.scale));
  return [sparkline(inColumns(heights, WIDTH)), say.latestOf(figure), ...figure.range.map(figure.show)];
}

function markedRuns(runs: TrendRun[]): string {
  const marked = runs.filter((run) => say.eventsOf(run).length > 0);
  const rows = marked.slice(-SHOWN).map((
    run,
  ) => [run.id, say.commitOf(run), say.passesOf(run), say.eventsOf(run).join("; ")]);
  return section(marked.length > SHOWN ? `The last ${SHOWN} of ${marked.length} marked runs` : "Marked runs", rows);
}

function flakiest({ flaky_cases }: Series): string {
  const rows = flaky_cases.slice(0, SHOWN).map((
    one,
  ) => [one.id, `${one.passed}/${one.total}`, say.describeFlakiness(one)]);
  const left = flaky_cases.length - SHOWN;
  return section("Flakiest cases", rows) + (left > 0 ? `\n  and ${count(left, "more case")}` : "");
}

function section(title: string, rows: string[][]): string {
  return rows.length === 0 ? "" : `${title}\n${table(rows).replace(/^/gm, "  ")}`;
}

function nextStep(series: Series, caseId: string): string | undefined {
  const command = say.explainingCommand(series, caseId);
  return command && `Next: ${command}`;
}
