import type { Check } from "../../../base/model/sample.ts";
import { clip } from "../../../base/model/text.ts";
import { type Content, h } from "../../markup.ts";
import type { Side, Sides } from "../../sides.ts";
import { badge, grid, leftOut } from "../page.ts";
import { textView } from "../text.ts";

const MAX_ASSERTIONS = 40;

/** How each assertion of a case fared over all samples of each side, those that the candidate fails first. */
export function assertionsView({ baseline, candidate }: Sides): Content {
  const sides = Object.entries({ Baseline: baseline, Candidate: candidate }).filter(([, side]) => side.samples.length);
  const labels = new Map([...baseline.assertions, ...candidate.assertions].map(({ id, label }) => [id, label]));
  if (labels.size === 0 || sides.length === 0) return false;
  const fails = (id: string) => Number(!checksOf(candidate, id).every(({ passed }) => passed));
  const ids = [...labels.keys()].map((id) => ({ id, fails: fails(id) })).sort((a, b) => b.fails - a.fails);
  const rows = ids.slice(0, MAX_ASSERTIONS)
    .map(({ id }) => [h`<code>${clip(labels.get(id)!, 200)}</code>`, ...sides.map(([, side]) => result(side, id))]);
  const passes = (side: Side, id: string) =>
    checksOf(side, id).length > 0 && checksOf(side, id).every((one) => one.passed);
  const steady = ids.filter(({ id }) => sides.every(([, side]) => passes(side, id))).length;
  const share = steady === ids.length ? steady : `${steady} of ${ids.length}`;
  return h`<details><summary class="heading">Assertions <span class="aside">${share} passed${
    sides.length > 1 && " on both sides"
  }</span></summary>${grid(["Assertion", ...sides.map(([name]) => name)], rows, "sides")}${
    leftOut(ids, MAX_ASSERTIONS, "assertion")
  }</details>`;
}

function checksOf({ samples }: Side, id: string): Check[] {
  return samples.flatMap(({ checks = [] }) => checks.find((check) => check.id === id) ?? []);
}

function result(side: Side, id: string): Content {
  const all = checksOf(side, id);
  if (all.length === 0) return side.assertions.some((one) => one.id === id) ? "no result" : "not checked";
  const failed = all.filter(({ passed }) => !passed);
  const words = all.length > 1 ? `${all.length - failed.length}/${all.length} passed` : failed[0] ? "failed" : "passed";
  const why = (failed[0] ?? all[0]).message;
  return [badge(failed[0] ? "bad" : "good", words), why && h`<div class="aside">${textView(why, 2000, 240)}</div>`];
}
