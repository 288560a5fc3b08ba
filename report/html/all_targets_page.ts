import { basename } from "node:path";
import { COLUMNS, headline, rowOf } from "../all_targets.ts";
import { h } from "../markup.ts";
import type { Reviews } from "../types.ts";
import { badge, grid, page, VERDICT_TONES } from "./page.ts";

/** Leads to each target's own review, which is a file beside it. */
export function renderAllTargetsPage(reviews: Reviews): string {
  const rows = reviews.targets.map((review) => {
    const [label, verdict, result] = rowOf(review);
    const file = review.full_report && encodeURIComponent(basename(review.full_report));
    return [
      file ? h`<a href="${file}">${label}</a>` : label,
      badge(VERDICT_TONES[review.decision.verdict], verdict),
      result,
    ];
  });
  const verdict = reviews.verdict.toUpperCase();
  const header = h`<h1>${badge(VERDICT_TONES[reviews.verdict], verdict)} ${headline(reviews)}</h1>`;
  const sections = [{ id: "targets", title: "Targets", body: grid(COLUMNS, rows) }];
  return page(`${verdict}: ${headline(reviews)} · driftgate`, header, sections);
}
