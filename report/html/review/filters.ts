import { clip } from "../../../base/model/text.ts";
import { sliceCases } from "../../../change/slices.ts";
import type { CaseChange } from "../../../change/types.ts";
import type { Cause } from "../../../change/call_differences.ts";
import { describeCause, explainRegressions, groupByCause } from "../../causes.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { STATUSES } from "../../ranking.ts";
import type { Review } from "../../types.ts";
import { addressPart } from "./address.ts";
import type { Lead } from "./leads.ts";

const MAX_CHOICES = 2000;

const TITLES = {
  status: "Status",
  cause: "Cause",
  rule: "Finding of",
  slice: "Slice",
  tool: "Calls",
  drift: "Drift in",
  score: "Score moved",
};

type FilterName = keyof typeof TITLES;

/** The ways to narrow the list of cases. The rest of the page links to them. */
export class Filters {
  /** For each filter, the ids of the cases that each of its values keeps. */
  readonly #kept = new Map<FilterName, Map<string, Set<string>>>();

  constructor(review: Review, leads: Lead[]) {
    const { cases, slices, drifts } = review.decision.change;
    const byStatus = Map.groupBy(cases, ({ status }) => status);
    for (const status of STATUSES) this.#addAll("status", status, byStatus.get(status) ?? []);
    for (const group of groupByCause(explainRegressions(review))) {
      for (const { case_id } of group.cases) this.#add("cause", causeName(group.cause), case_id);
    }
    for (const { finding, case_id } of leads) this.#add("rule", finding.rule, case_id);
    const sliced = sliceCases(cases, ({ metadata }) => metadata, slices.map(({ key }) => key));
    for (const { id, members } of sliced.slice(1)) this.#addAll("slice", id, members);
    for (const { id, baseline, candidate, scores = {} } of cases) {
      for (const tool of [...candidate?.tools ?? [], ...baseline?.tools ?? []]) this.#add("tool", tool, id);
      for (const [name, { delta }] of Object.entries(scores)) if (delta !== 0) this.#add("score", name, id);
    }
    for (const { tool, case_id } of drifts) this.#add("drift", tool, case_id);
  }

  /** The content as a link to the cases that all of these values keep. A value that keeps none is left out. */
  link(values: Partial<Record<FilterName, string>>, content: Content): Content {
    const parts = Object.entries(values)
      .filter(([name, value]) => this.#kept.get(name as FilterName)?.has(value))
      .map(([name, value]) => addressPart(name, value));
    return parts.length > 0 ? h`<a href="#${parts.join("&")}">${content}</a>` : content;
  }

  count(name: FilterName, value: string): number {
    return this.#kept.get(name)?.get(value)?.size ?? 0;
  }

  /** A menu for each filter that has values. Each choice lists the rows that it keeps. */
  menus(rows: CaseChange[]): Markup[] {
    const rowOf = new Map(rows.map(({ id }, row) => [id, row]));
    return Array.from(this.#kept, ([name, values]) => {
      const options = Array.from(
        values,
        ([value, ids]) =>
          h`<option value="${addressPart(name, value)}" data-name="${clip(value, 120)}" data-rows="${
            [...ids].flatMap((id) => rowOf.get(id) ?? []).join(",")
          }">${clip(value, 120)}</option>`,
      );
      return h`<label><span class="label">${TITLES[name]}</span>\
<select name="${name}"><option value="">any</option>${options}</select></label>`;
    });
  }

  #addAll(name: FilterName, value: string, cases: CaseChange[]): void {
    for (const { id } of cases) this.#add(name, value, id);
  }

  #add(name: FilterName, value: string, id: string): void {
    const values = this.#kept.getOrInsertComputed(name, () => new Map());
    if (values.has(value) || values.size < MAX_CHOICES) values.getOrInsertComputed(value, () => new Set()).add(id);
  }
}

/** A cause as the value of its filter. */
export function causeName(cause: Cause): string {
  return describeCause(cause, 2, (name) => name).join("");
}
