import { clip, count, table } from "../base/model/text.ts";
import type { Preferences, SideName, Wins } from "../change/preferences.ts";
import { andMore, someOf } from "./wording.ts";

const SHOWN_SLICES = 20;

/** Which side was preferred, then the wins overall and by slice. */
export function renderPreferences(preferences: Preferences): string {
  const { runs, summary, slices, cases, votes, unanswered, disputed } = preferences;
  if (cases.length === 0) return "No case has a choice, so there is nothing to count.";
  const isOneTarget = runs.baseline.target === runs.candidate.target;
  const name = (side: SideName) => clip(isOneTarget ? runs[side].run_id : runs[side].target, 60);
  const row = (
    id: string,
    { candidate_wins, baseline_wins, ties, p_value }: Wins,
  ) => [id, candidate_wins, baseline_wins, ties, p_value < 0.001 ? "<0.001" : p_value.toFixed(3)];
  const rows = [
    ["Wins", name("candidate"), name("baseline"), "Ties", "p"],
    row("all", summary),
    ...slices.slice(0, SHOWN_SLICES).map((slice) => row(slice.id, slice)),
  ];
  const contrary = (["baseline", "candidate"] as const).filter((side) => side !== summary.preferred).flatMap((side) => {
    const ids = slices.filter(({ preferred }) => preferred === side).map(({ id }) => id);
    return ids.length > 0 ? `In ${someOf(ids, 5, (id) => clip(id, 60))}, ${name(side)} is preferred.` : [];
  });
  const remarks = [
    votes > cases.length && `Each case goes to the side with more of its votes, of ${votes} in all.`,
    disputed > 0 && `People chose opposite sides in ${count(disputed, "case")}.`,
    unanswered > 0 && `${count(unanswered, "case has", "cases have")} no choice.`,
  ];
  return [
    [conclusion(summary, name), ...contrary].join("\n"),
    [table(rows), ...andMore(slices.length - SHOWN_SLICES, "slice")].join("\n"),
    remarks.filter(Boolean).join(" "),
  ].filter(Boolean).join("\n\n");
}

function conclusion({ candidate_wins, baseline_wins, preferred }: Wins, name: (side: SideName) => string): string {
  const split = [candidate_wins, baseline_wins].sort((a, b) => b - a).join(" to ");
  if (preferred) return `${name(preferred)} (the ${preferred}) is preferred: ${split} is beyond chance.`;
  return `No preference is shown: ${split} is within chance.`;
}
