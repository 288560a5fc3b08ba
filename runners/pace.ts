import { sleep } from "../base/host/waiting.ts";
import { RateLimit } from "./rate_limit.ts";

/** Samples at once, where the suite does not say. */
export const USUAL_CONCURRENCY = 8;
const MOST_CONCURRENCY = 64;
/** An answer is as fast as before if it takes at most this many times the usual. */
const SLOWER = 1.25;
/** The limit can double before a queue shows, so it grows only on answers well inside the time-out. */
const SAFE_SHARE_OF_TIMEOUT = 1 / 4;
/** Timers are no finer than this. */
const SLACK_MS = 3;

/** How many samples a command takes at once. Once told to `adapt`, it follows how its models bear the load. */
export class Pace {
  limit: number = USUAL_CONCURRENCY;
  adapts: boolean = false;
  readonly #services = new Map<string, ServicePace>();

  /** Targets and graders that call the same model share what is learnt of it. */
  of(model: string): ServicePace {
    return this.#services.getOrInsertComputed(model, () => new ServicePace(this));
  }

  resize(limit: number): void {
    this.limit = Math.min(Math.max(Math.floor(limit), USUAL_CONCURRENCY), MOST_CONCURRENCY);
  }
}

/** A request that is under way. Nothing need be said of one that failed in another way. */
export interface Flight {
  answered(latencyMs: number, timeoutMs: number): void;
  /** It got a 429, with this long a wait. */
  refused(waitMs: number): void;
}

/** When the next request may go to one model. */
export class ServicePace {
  /** The first requests go out together, and the mean of their latencies is what later ones are held to. */
  readonly #first: number[] = [];
  #quickestMs?: number;
  #sent = 0;
  #nextStart = 0;
  readonly #rate = new RateLimit();

  constructor(readonly pace: Pace) {}

  /** Resolves when the request may go. */
  async start(signal: AbortSignal): Promise<Flight | undefined> {
    if (!this.pace.adapts) return undefined;
    let now: number;
    while (this.#earliest - (now = performance.now()) > SLACK_MS) await sleep(this.#earliest - now, signal);
    // Requests are spread out, so that a 429 is back before many more have gone.
    const spread = (this.#quickestMs ?? 0) / (2 * this.pace.limit);
    this.#nextStart = Math.max(this.#earliest, now) + Math.max(this.#rate.gap, spread);
    const isFirst = ++this.#sent <= USUAL_CONCURRENCY;
    const spell = this.#rate.send(now);
    return {
      answered: (latencyMs, timeoutMs) => {
        this.#resize(latencyMs, timeoutMs);
        if (isFirst || this.#first.length === 0) this.#first.push(latencyMs);
        this.#quickestMs = Math.min(this.#quickestMs ?? Infinity, latencyMs);
        this.#rate.answered();
      },
      refused: (waitMs) => {
        if (this.#rate.refused(spell, waitMs, performance.now())) this.pace.resize(this.pace.limit / 2);
      },
    };
  }

  get #earliest(): number {
    return Math.max(this.#nextStart, this.#rate.pausedUntil);
  }

  #resize(latencyMs: number, timeoutMs: number): void {
    const usual = this.#usual();
    if (usual === undefined) return;
    const { limit } = this.pace;
    if (latencyMs > Math.min(usual * SLOWER, timeoutMs * SAFE_SHARE_OF_TIMEOUT)) this.pace.resize(limit - 1);
    // Where the rate limit is what holds requests back, more samples would only wait.
    else if (this.#rate.gap * limit < usual) this.pace.resize(limit + 1);
  }

  #usual(): number | undefined {
    return this.#first.length > 0 ? this.#first.reduce((sum, ms) => sum + ms) / this.#first.length : undefined;
  }
}
