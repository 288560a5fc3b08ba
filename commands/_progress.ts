import type { Output } from "../base/host/program.ts";
import { dollars } from "../base/model/text.ts";
import type { Progress } from "../engine/session.ts";

const BAR_WIDTH = 20;

/** Further samples come in small batches, so their share is always near the whole, and a log goes by the clock. */
const FURTHER_EVERY_MS = 30_000;
const CLEAR_LINE = "\r\x1b[K";

/** A bar that is redrawn on a terminal. A log gets a plain line at each tenth, and none from a quick run. */
export function progressDisplay(output: Output): Disposable & { show(progress: Progress): void } {
  const started = Date.now();
  let shownAt = started;
  let shownTenth = 0;
  return {
    show(progress: Progress): void {
      const now = Date.now();
      if (now - shownAt < (output.interactive ? 100 : 5000)) return;
      const share = progress.done / progress.total;
      const line = describeProgress(progress, now - started);
      if (output.interactive) {
        output.stderr(`${CLEAR_LINE}${"█".repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, "░")} ${line}`);
      } else if (Math.floor(share * 10) > shownTenth || (progress.further > 0 && now - shownAt > FURTHER_EVERY_MS)) {
        output.stderr(`${line}\n`);
      } else return;
      [shownAt, shownTenth] = [now, Math.floor(share * 10)];
    },
    [Symbol.dispose](): void {
      if (output.interactive && shownAt > started) output.stderr(CLEAR_LINE);
    },
  };
}

export function describeProgress(
  { done, total, further, failed, errors, cost_usd }: Progress,
  elapsedMs: number,
): string {
  const seconds = Math.ceil(elapsedMs / done * (total - done) / 1000);
  const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const cost = cost_usd === undefined ? "" : `, ${dollars(cost_usd)}`;
  const more = further ? ` (${further} further, to settle doubts)` : "";
  return `${done}/${total}${more}, ${failed} failed, ${errors} errored${cost}, ${left} left`;
}
