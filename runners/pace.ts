import { sleep } from "../base/host/waiting.ts";

/** Samples at once, where the suite does not say. */
export const USUAL_CONCURRENCY = 8;
const MOST_CONCURRENCY = 64;
/** An answer is as fast as before if it takes at most this many times the usual. */
const SLOWER = 1.25;
/** The limit can double before a queue shows, so it grows only on answers well inside the time-out. */
const SAFE_SHARE_OF_TIMEOUT = 1 / 4;
/** The rate that a server refused is lowered to this share of what it accepted, and rises again with each answer. */
const BACK_OFF = 0.85;
const RECOVERY = 1.004;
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

/** The requests between two pauses. Those before the first pause may have used up an allowance that was saved. */
interface Spell {
  start: number;
  sent: number;
  followsPause: boolean;
}

/** When the next request may go to one model. */
export class ServicePace {
  /** The first requests go out together, and the mean of their latencies is what later ones are held to. */
  readonly #first: number[] = [];
  #quickestMs?: number;
  #sent = 0;
  #nextStart = 0;
  /** The time between requests that keeps within the server's rate limit. */
  #gap = 0;
  #longestWait = 0;
  /** The shortest that the server has kept up. */
  #bestGap = Infinity;
  #spell?: Spell;

  constructor(readonly pace: Pace) {}

  /** Resolves when the request may go. */
  async start(signal: AbortSignal): Promise<Flight | undefined> {
    if (!this.pace.adapts) return undefined;
    let now: number;
    while (this.#nextStart - (now = performance.now()) > SLACK_MS) await sleep(this.#nextStart - now, signal);
    // Requests are spread out, so that a 429 is back before many more have gone.
    const spread = (this.#quickestMs ?? 0) / (2 * this.pace.limit);
    this.#nextStart = Math.max(this.#nextStart, now) + Math.max(this.#gap, spread);
    const isFirst = ++this.#sent <= USUAL_CONCURRENCY;
    const spell = this.#spell ??= { start: now, sent: 0, followsPause: this.#sent > 1 };
    spell.sent++;
    return {
      answered: (latencyMs, timeoutMs) => {
        this.#resize(latencyMs, timeoutMs);
        if (isFirst || this.#first.length === 0) this.#first.push(latencyMs);
        this.#quickestMs = Math.min(this.#quickestMs ?? Infinity, latencyMs);
        this.#gap /= RECOVERY;
      },
      refused: (waitMs) => this.#slowDown(spell, waitMs),
    };
  }

  #slowDown(spell: Spell, waitMs: number): void {
    const resume = performance.now() + waitMs;
    this.#nextStart = Math.max(this.#nextStart, resume);
    this.#longestWait = Math.max(this.#longestWait, waitMs);
    const acceptedGap = (resume - spell.start) / --spell.sent;
    if (spell.followsPause) this.#bestGap = Math.min(this.#bestGap, acceptedGap);
    // Some servers refuse at random, whatever the rate. So it never falls below one request for each wait, or below
    // half of what has been kept up.
    this.#gap = Math.min(acceptedGap / BACK_OFF, this.#longestWait, 2 * this.#bestGap);
    if (spell !== this.#spell) return;
    this.#spell = undefined;
    this.pace.resize(this.pace.limit / 2);
  }

  #resize(latencyMs: number, timeoutMs: number): void {
    const usual = this.#usual();
    if (usual === undefined) return;
    const { limit } = this.pace;
    if (latencyMs > Math.min(usual * SLOWER, timeoutMs * SAFE_SHARE_OF_TIMEOUT)) this.pace.resize(limit - 1);
    // Where the rate limit is what holds requests back, more samples would only wait.
    else if (this.#gap * limit < usual) this.pace.resize(limit + 1);
  }

  #usual(): number | undefined {
    return this.#first.length > 0 ? this.#first.reduce((sum, ms) => sum + ms) / this.#first.length : undefined;
  }
}
