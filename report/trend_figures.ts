// What the terminal and the page both say of a trend. It holds users' text unescaped.
import { clip, count, dollars, grouped, shellWord, shortCommit } from "../base/model/text.ts";
import { distinct } from "../change/sets.ts";
import type { FlakyCase, SetAside, TargetTrend, Trend, TrendRun } from "../change/trend/types.ts";
import type { Aspect } from "../change/types.ts";
import { duration } from "./usage.ts";

/** One target's part of a trend. */
export interface Series extends TargetTrend {
  title: string;
  /** The runs that are drawn, oldest first. */
  runs: TrendRun[];
  setAside: TrendRun[];
}

/** One figure over the runs of a series. */
export interface Figure {
  name: string;
  /** One for each run. Unknown is `undefined`. */
  values: (number | undefined)[];
  /** The lowest and the highest that are known. */
  range: Range;
  /** What the bottom and the top of its chart stand for. */
  scale: Range;
  show(value: number): string;
}

type Range = [low: number, high: number];

/** Amounts are drawn from zero, so that a wobble does not look like a cliff. */
const fromZero = ([, high]: Range): Range => [0, high];

/** Shares are drawn up to 1, from the tenth below the lowest. */
const upToOne = ([low, high]: Range): Range => [Math.min(0.9, Math.floor(10 * low) / 10), Math.max(1, high)];

/** What is marked along the charts. */
export const MARKS = [
  { kind: "prompt", name: "Prompt changed", isOn: ({ changed }: TrendRun) => changed.includes("prompt") },
  { kind: "model", name: "Model changed", isOn: ({ changed }: TrendRun) => changed.includes("model") },
  { kind: "promoted", name: "Promoted", isOn: ({ promoted }: TrendRun) => promoted.length > 0 },
];

const MOST_SCORES = 12;

const CHANGE_WORDS: Record<Aspect, string> = {
  kind: "kind of target changed",
  prompt: "prompt changed",
  model: "model changed",
  settings: "settings changed",
  tools: "tools changed",
  cases: "cases changed",
  assertions: "assertions changed",
  repeats: "repeats changed",
};

const SET_ASIDE_WORDS: Record<SetAside, [one: string, many?: string]> = {
  unfinished: ["unfinished run"],
  filtered: ["filtered run"],
  shard: ["shard"],
  base_rerun: ["rerun of a base commit", "reruns of a base commit"],
};

export function seriesOf({ runs, targets, case_id }: Trend): Series[] {
  return targets.map((one) => {
    const own = runs.filter(({ project, target }) => project === one.project && target === one.target);
    return {
      ...one,
      title: clip(`${one.project}: ${one.target}${case_id === undefined ? "" : `, case ${case_id}`}`, 160),
      runs: own.filter((run) => !run.set_aside),
      setAside: own.filter((run) => run.set_aside),
    };
  });
}

/** The pass rate, each score, cost and latency. A figure that no run recorded is left out. */
export function figuresOf(runs: TrendRun[]): Figure[] {
  function figure(
    name: string,
    read: (run: TrendRun) => number | undefined,
    show: Figure["show"],
    scaleOf = fromZero,
  ): Figure[] {
    const values = runs.map(read);
    const known = values.filter((value) => value !== undefined).sort((a, b) => a - b);
    const range: Range = [known[0], known.at(-1)!];
    return known.length === 0 ? [] : [{ name, values, range, scale: scaleOf(range), show }];
  }
  const newestFirst = new Set(runs.toReversed().flatMap(({ scores }) => Object.keys(scores)));
  const scoreNames = [...newestFirst].slice(0, MOST_SCORES).sort();
  const scoreOf = ({ scores }: TrendRun, name: string) => Object.hasOwn(scores, name) ? scores[name] : undefined;
  return [
    ...figure("Pass rate", (run) => run.pass_rate, percent, upToOne),
    ...scoreNames.flatMap((name) =>
      figure(`Score ${clip(name, 40)}`, (run) => scoreOf(run, name), (score) => score.toFixed(2), upToOne)
    ),
    ...figure("Cost a sample", (run) => run.cost_usd_per_sample, dollars),
    ...figure("Tokens a sample", (run) => run.tokens_per_sample, (tokens) => grouped(Math.round(tokens))),
    ...figure("Median latency", (run) => run.latency_p50_ms, duration),
  ];
}

/** How high a value stands on a figure's scale, from 0 to 1. */
export function heightOf(value: number, [low, high]: Range): number {
  return high > low ? (value - low) / (high - low) : 0;
}

/** The value of the last run. */
export function latestOf({ values, show }: Figure): string {
  const latest = values.at(-1);
  return latest === undefined ? "unknown" : show(latest);
}

/** Only all is 100%, and only none is 0%. */
function percent(share: number): string {
  const rounded = Math.round(100 * share);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

/** Like `12 runs from 2027-01-02 to 2027-01-09. Not drawn: 2 filtered runs.` */
export function describeSpan({ runs, setAside, stored_runs, read_runs }: Series): string {
  const days = distinct([runs[0], runs.at(-1)].flatMap((run) => run?.created_at.slice(0, 10) ?? []));
  const span = days.length === 0 ? "" : days.length === 1 ? ` on ${days[0]}` : ` from ${days[0]} to ${days[1]}`;
  const kinds = Array.from(
    Map.groupBy(setAside, (run) => run.set_aside!),
    ([kind, { length }]) => count(length, ...SET_ASIDE_WORDS[kind]),
  );
  return [
    `${count(runs.length, "run")}${span}.`,
    kinds.length > 0 && `Not drawn: ${kinds.join(", ")}.`,
    read_runs < stored_runs &&
    `Not read: ${count(stored_runs - read_runs, "older run")} (--last ${stored_runs} reads all).`,
  ].filter(Boolean).join(" ");
}

/** What is marked on a run: what changed with it, its promotions, and errors that leave a gap. */
export function eventsOf(run: TrendRun): string[] {
  const now: Partial<Record<Aspect, string>> = { prompt: run.prompt_version, model: clip(run.models.join(" + "), 60) };
  return [
    ...run.changed.map((aspect) => CHANGE_WORDS[aspect] + (now[aspect] ? ` to ${now[aspect]}` : "")),
    ...run.promoted.map((baseline) => `promoted to ${baseline}`),
    ...run.errors > 0 && run.pass_rate === undefined ? [`${count(run.errors, "sample")} errored`] : [],
  ];
}

/** Like `2027-01-02 14:05`, in UTC. */
export function timeOf({ created_at }: TrendRun): string {
  return created_at.slice(0, 16).replace("T", " ");
}

/** Like `0123456`, or `0123456+` with uncommitted changes. */
export function commitOf({ commit, dirty }: TrendRun): string {
  return commit ? `${shortCommit(commit)}${dirty ? "+" : ""}` : "";
}

/** Like `3/4`, or `0/1, then 5/5` with further samples. */
export function passesOf({ passed, total, confirming }: TrendRun): string {
  const planned = total === 0 ? "–" : `${passed}/${total}`;
  return confirming ? `${planned}, then ${confirming.passed}/${confirming.total}` : planned;
}

export function describeFlakiness({ runs, mixed_runs, flips }: FlakyCase): string {
  const signs = [
    mixed_runs > 0 && `passed and failed within ${count(mixed_runs, "run")}`,
    flips > 0 && `flipped ${count(flips, "time")} in ${count(runs, "run")}`,
  ];
  return signs.filter(Boolean).join(", ");
}

/** When one case began to fail, in a few sentences. */
export function describeFailing({ runs, failing, flaky_cases: [flaky] }: Series): string[] {
  if (!runs.some(({ total }) => total > 0)) return ["It was graded in none of these runs."];
  const chance = flaky ? [`It may be flaky: it ${describeFlakiness(flaky)}.`] : [];
  if (!failing) return ["It passed in every run that graded it.", ...chance];
  const named = (id: string) => describeRun(runs.find((run) => run.id === id)!);
  const { last_passed, began, passed_again, changed } = failing;
  const lasted = count(failing.runs, "run");
  return [
    last_passed
      ? `It began to fail in ${named(began)}.`
      : `It already failed in ${named(began)}, the first of these that graded it.`,
    ...last_passed ? [`It last passed before that in ${named(last_passed)}.`] : [],
    ...changed.length ? [`Between the two: ${changed.map((aspect) => CHANGE_WORDS[aspect]).join(", ")}.`] : [],
    passed_again
      ? `It failed in ${lasted}, and has passed since ${named(passed_again)}.`
      : `It still fails, after ${lasted}.`,
    ...chance,
  ];
}

/** The command that shows why the one case began to fail. */
export function explainingCommand(series: Series, caseId: string): string | undefined {
  const { failing, target, stored_runs, read_runs } = series;
  if (!failing) return undefined;
  if (failing.last_passed) return `driftgate diff ${failing.last_passed} ${failing.began}`;
  const ofCase = `--case=${shellWord(caseId)}`;
  if (read_runs < stored_runs) return `driftgate trend -t ${shellWord(target)} ${ofCase} --last ${stored_runs}`;
  return `driftgate show ${failing.began} ${ofCase}`;
}

function describeRun({ id, commit, dirty }: TrendRun): string {
  if (!commit) return `run ${id}`;
  return `run ${id}, at commit ${shortCommit(commit)}${dirty ? " with uncommitted changes" : ""}`;
}
