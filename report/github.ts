import { clip, count, printable } from "../base/model/text.ts";
import { type Alert, alertsOf } from "./alerts.ts";
import type { Review, Reviews } from "./types.ts";

/** GitHub shows this many errors of a step, and as many warnings. */
const MAX_ANNOTATIONS = 10;

/** GitHub Actions workflow commands that put each unwaived finding at its rule's line. */
export function renderAnnotations(judged: Review | Reviews): string {
  // The repeats of one call would use up the few that are shown.
  const distinct = new Map(alertsOf(judged).map((alert) => [`${alert.level} ${alert.rule} ${alert.message}`, alert]));
  return Array.from(Map.groupBy(distinct.values(), (alert) => alert.level), ([level, alerts]) => {
    const shown = alerts.length > MAX_ANNOTATIONS ? alerts.slice(0, MAX_ANNOTATIONS - 1) : alerts;
    const rest = alerts.length - shown.length;
    const lines = shown.map(({ rule, message, place }) =>
      annotation(level, message, { ...place, title: `driftgate: ${clip(rule, 100)}` })
    );
    return lines.join("") + (rest ? annotation(level, `${count(rest, `more ${level}`)} in the full report`) : "");
  }).join("");
}

export function annotation(
  level: Alert["level"],
  message: string,
  properties: Record<string, string | number> = { title: "driftgate" },
): string {
  const escape = (text: string, special: RegExp) => printable(text).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escape(String(value), /[%\r\n:,]/g)}`);
  return `::${level} ${pairs.join(",")}::${escape(message, /[%\r\n]/g)}\n`;
}
