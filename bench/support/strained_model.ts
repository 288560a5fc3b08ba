import { setTimeout as sleep } from "node:timers/promises";

/** Resolves when a request is served, or at once with the milliseconds to wait if it is refused. */
export type Strain = () => Promise<number | void>;

export function perWindow(allowed: number, windowMs: number, delayMs: number): Strain {
  let [end, used] = [0, 0];
  return async () => {
    if (Date.now() >= end) [end, used] = [Date.now() + windowMs, 0];
    if (++used > allowed) return end - Date.now();
    await sleep(delayMs);
  };
}

export function tokenBucket(perSecond: number, delayMs: number): Strain {
  let [tokens, filled] = [perSecond, Date.now()];
  return async () => {
    [tokens, filled] = [Math.min(perSecond, tokens + (Date.now() - filled) * perSecond / 1000), Date.now()];
    if (tokens < 1) return 1000;
    tokens--;
    await sleep(delayMs);
  };
}

export function atOnce(allowed: number, delayMs: number): Strain {
  let open = 0;
  return async () => {
    if (open >= allowed) return 250;
    open++;
    await sleep(delayMs);
    open--;
  };
}

export function oneAtATime(delayMs: number): Strain {
  let queue = Promise.resolve();
  return () => queue = queue.then(() => sleep(delayMs));
}
