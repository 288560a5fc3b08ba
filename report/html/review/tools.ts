import { clip, count } from "../../../base/model/text.ts";
import type { Change, Drift } from "../../../change/types.ts";
import { type Content, h } from "../../markup.ts";
import { changedTools } from "../../ranking.ts";
import * as say from "../../wording.ts";
import { badge, grid, leftOut } from "../page.ts";
import { stackedTable } from "../stacked_table.ts";
import type { Filters } from "./filters.ts";

const MAX_ROWS = 200;

/** The tools that are used differently, the gravest first. Each leads to its cases. */
export function tools(change: Change, filters: Filters): Content {
  const called = change.tools.filter((tool) => tool.baseline_calls + tool.candidate_calls > 0);
  if (called.length === 0) return false;
  const named = (name: string) => filters.link({ tool: name }, h`<code>${clip(name, 120)}</code>`);
  if (change.baseline.absent) {
    const rows = called.slice(0, MAX_ROWS).map((
      { name, effect, candidate_calls },
    ) => [named(name), effect, candidate_calls]);
    return [grid(["Tool", "Effect", "Calls"], rows), leftOut(called, MAX_ROWS, "tool")];
  }
  const changed = changedTools(change);
  const drifts = Map.groupBy(change.drifts, ({ tool }) => tool);
  const rows = changed.slice(0, MAX_ROWS).map((tool) => [
    named(tool.name),
    badge(
      tool.status === "kept" ? "plain" : tool.status === "added" && tool.effect === "write" ? "bad" : "warn",
      say.describeToolChange(tool),
    ),
    h`<span class="tight">${tool.baseline_calls} → ${tool.candidate_calls}</span>`,
    tool.drifted === 0 ? "–" : [
      filters.link({ drift: tool.name }, count(tool.drifted, "case")),
      h` <span class="aside">${kindsOf(drifts.get(tool.name)!)}</span>`,
    ],
  ]);
  const isChanged = new Set(changed.map(({ name }) => name));
  const steady = called.filter(({ name }) => !isChanged.has(name));
  return [
    rows.length > 0 && stackedTable(["Tool", "Change", "Calls", "Drift in"], rows),
    leftOut(changed, MAX_ROWS, "tool"),
    steady.length > 0 &&
    h`<p class="aside line">Used as before: ${
      steady.slice(0, MAX_ROWS).map(({ name }) => h`<span>${named(name)}</span>`)
    }${say.andMore(steady.length - MAX_ROWS)}</p>`,
  ];
}

function kindsOf(drifts: Drift[]): string {
  return Array.from(
    Map.groupBy(drifts, ({ kind }) => kind).values(),
    (alike) => say.describeDrift({ ...alike[0], paths: [...new Set(alike.flatMap(({ paths }) => paths))] }),
  ).join("; ");
}
