import { clip, count } from "../../../base/model/text.ts";
import type { Cause } from "../../../change/call_differences.ts";
import { type CauseGroup, describeCause, explainRegressions, groupByCause } from "../../causes.ts";
import { type ErrorCause, errorCauses } from "../../error_causes.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import type { Review } from "../../types.ts";
import { andMore } from "../../wording.ts";
import { addressOf } from "./address.ts";
import { causeName, type Filters } from "./filters.ts";

const MAX_CAUSES = 50;
const CAUSES_IN_VIEW = 6;
const NAMED_CASES = 6;

/** Why cases regressed or errored: a line for each cause, with the cases that share it. */
export function causes(review: Review, filters: Filters): Content {
  const regressions = groupByCause(explainRegressions(review));
  const errors = review.runs ? errorCauses(review) : [];
  const lists = [listView(regressions, (group) => groupView(group, filters)), listView(errors, errorView)];
  return lists.some(Boolean) && (review.decision.verdict === "inconclusive" ? lists.toReversed() : lists);
}

function listView<T>(groups: T[], view: (group: T) => Markup): Content {
  if (groups.length === 0) return false;
  const items = groups.slice(0, MAX_CAUSES).map(view);
  const more = [items.slice(CAUSES_IN_VIEW), andMore(groups.length - MAX_CAUSES).map((text) => h`<li>${text}</li>`)];
  return h`<div class="card causes"><ul>${items.slice(0, CAUSES_IN_VIEW)}</ul>${
    items.length > CAUSES_IN_VIEW &&
    h`<details><summary>${count(groups.length - CAUSES_IN_VIEW, "more cause")}</summary><ul>${more}</ul></details>`
  }</div>`;
}

/** The words that follow "1 case" or "12 cases". */
export function causeView(cause: Cause, cases: number): Content {
  return describeCause(cause, cases, (name) => h`<code>${clip(name, 120)}</code>`);
}

function groupView({ cause, cases }: CauseGroup, filters: Filters): Markup {
  const links = linksTo(cases.map(({ case_id }) => case_id));
  if (cases.length === 1) {
    const { user_said } = cases[0];
    return h`<li>Case ${links} ${causeView(cause, 1)}${
      user_said && h`<div class="aside">after the user said <q dir="auto">${clip(user_said, 240)}</q></div>`
    }</li>`;
  }
  return h`<li>${filters.link({ cause: causeName(cause) }, count(cases.length, "case"))} ${
    causeView(cause, cases.length)
  }\
<div class="aside line">${links}</div></li>`;
}

function errorView({ ids, side, cause }: ErrorCause): Markup {
  return h`<li>${count(ids.length, "case")} ended in an error (${side}): <code dir="auto">${cause}</code>\
<div class="aside line">${linksTo(ids)}</div></li>`;
}

function linksTo(ids: string[]): Content {
  const links = ids.slice(0, NAMED_CASES).map((id) => h`<a href="#${addressOf({ case_id: id })}">${clip(id, 60)}</a>`);
  return [links, andMore(ids.length - NAMED_CASES)];
}
