// What the samples prove and rule out, in sentences that several formats share.
import { clip, count } from "../base/model/text.ts";
import type { Change, ScoreChange } from "../change/types.ts";
import type { Decision } from "../policy/types.ts";
import { means, points } from "./wording.ts";

const SHOWN_SCORES = 5;

/** The suite's interval where chance plays a part, each score that moved, and why some findings are unconfirmed. */
export function evidenceLines(decision: Decision): string[] {
  const { change, verdict, findings } = decision;
  const unconfirmed = findings.filter((finding) => finding.unconfirmed).length;
  const lines = [...intervalLine(decision), ...scoreLines(change)];
  if (unconfirmed > 0 && verdict === "block") {
    lines.push(`Sampling stopped once the verdict was settled, leaving ${count(unconfirmed, "finding")} unconfirmed.`);
  }
  return lines;
}

function intervalLine({ change, verdict }: Decision): string[] {
  const { delta, delta_low, delta_high, rounds } = change.summary;
  if (delta_low === undefined || !showsChance(change)) return [];
  const over = rounds > 1 ? ` over ${rounds} rounds` : "";
  // Rounded outwards, so that it claims no more than the interval does.
  const [low, high] = [Math.floor(100 * delta_low), Math.ceil(100 * delta_high!)];
  const line = `Pass rate${over}: ${points(delta)} (95% interval ${points(low / 100)} to ${points(high / 100)}).`;
  if (verdict !== "pass") return [line];
  return [`${line} The samples show no fall${low < 0 ? ` of more than ${count(-low, "point")}` : ""}.`];
}

/** Cases that flip both ways, and were not sampled again, are a sign of chance too. */
function showsChance({ summary: { flaky, regressed, fixed }, candidate }: Change): boolean {
  return flaky > 0 || (!candidate.sampling && regressed >= 2 && fixed >= 2 && candidate.kind === "trace");
}

/** The largest fall first. A document from before scores has none. */
function scoreLines({ summary: { scores = {} } }: Change): string[] {
  const ranked = Object.entries(scores).sort(([, a], [, b]) => a.delta - b.delta);
  const lines = ranked.slice(0, SHOWN_SCORES).map(([name, score]) =>
    `Score ${clip(name, 60)}: ${describeScore(score)}.`
  );
  const left = ranked.length - SHOWN_SCORES;
  return left > 0 ? [...lines, `The change document has ${count(left, "more score")}.`] : lines;
}

/** Like `0.95 → 0.80 (95% interval of the change −0.19 to −0.11)`. */
export function describeScore(score: ScoreChange): string {
  const { delta_low, delta_high } = score;
  // So few samples allow any change at all.
  if (delta_high - delta_low >= 2) return means(score);
  return `${means(score)} (95% interval of the change ${signed(delta_low)} to ${signed(delta_high)})`;
}

function signed(value: number): string {
  const size = Math.abs(value).toFixed(2);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}
