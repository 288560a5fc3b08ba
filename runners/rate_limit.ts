/** The rate that a server refused is lowered to this share of what it accepted. */
const BACK_OFF = 0.85;
/** The nth answer in a row raises the rate by n times this share, which undoes a back-off in 40 answers. */
const RECOVERY = 0.0002;
/** Where a server has accepted nothing, this lets one request find out before the next goes. */
const PROBING_GAP_MS = 125;
/** A first back-off goes no lower than about one request a second. */
const LONGEST_FIRST_GAP_MS = 1000 / BACK_OFF;
/** A true limit refuses nothing this soon after a back-off. */
const TOO_SOON = 30;
/** After this many back-offs that did not help, the server is taken to refuse at random. */
const RANDOM_FROM = 2;
/** To refuse this share of about the last 20 requests is taken for a limit, whatever it seemed before. */
const OVERLOADED = 0.3;
const WEIGHT_OF_LATEST = 1 / 20;
/** A wait up to this long may be a guess: the server's, or ours where it names none. */
const SHORT_WAIT_MS = 2000;
/** A short pause that proves too short is doubled, until the pauses add up to the minute that most limits count. */
const MOST_DOUBLINGS = 5;

/** The requests between two pauses. Those before the first pause may have used up an allowance that was saved. */
export interface Spell {
  start: number;
  /** Less those that were refused. */
  sent: number;
  /** The gap that it began with, which is 0 until a refusal sets one. */
  gap: number;
}

/** What the 429s of one server show of its rate limit. Times are in milliseconds. */
export class RateLimit {
  /** The time between requests that keeps within it. */
  gap: number = 0;
  /** No request may go before this. */
  pausedUntil: number = 0;
  #spell?: Spell;
  #longestWait = 0;
  #answersInARow = 0;
  #refusedShare = 0;
  #uselessBackOffs = 0;
  /** How many pauses in a row were followed at once by another refusal. */
  #shortPauses = 0;

  /** Counts a request that goes now. Its spell is for `refused`. */
  send(now: number): Spell {
    this.#spell ??= { start: now, sent: 0, gap: this.gap };
    this.#spell.sent++;
    return this.#spell;
  }

  answered(): void {
    this.gap /= 1 + RECOVERY * ++this.#answersInARow;
    this.#refusedShare *= 1 - WEIGHT_OF_LATEST;
  }

  /** Says whether the refusal is news, and not one more of a spell that is over. */
  refused(spell: Spell, waitMs: number, now: number): boolean {
    const isNews = spell === this.#spell;
    spell.sent--;
    this.#answersInARow = 0;
    this.#refusedShare += WEIGHT_OF_LATEST * (1 - this.#refusedShare);
    if (isNews && spell.gap > 0) this.#weighBackOff(spell);
    if (this.#isInEarnest(waitMs)) this.#uselessBackOffs = Math.min(this.#uselessBackOffs, RANDOM_FROM - 1);
    if (this.#uselessBackOffs < RANDOM_FROM) {
      this.#backOff(spell, waitMs, now);
      if (isNews) this.#spell = undefined;
    } else if (this.gap > 0) {
      // From here on only the refused request waits.
      this.gap = 0;
      this.#spell = undefined;
    }
    return isNews;
  }

  /** A server that works out how long to wait, or asks for a long wait, has a limit. So has one that refuses much. */
  #isInEarnest(waitMs: number): boolean {
    return waitMs !== this.#longestWait || waitMs > SHORT_WAIT_MS || this.#refusedShare >= OVERLOADED;
  }

  /** A refusal of a spell's first request shows only that the pause was too short. */
  #weighBackOff({ sent }: Spell): void {
    if (sent >= TOO_SOON) this.#uselessBackOffs = Math.max(0, this.#uselessBackOffs - 1);
    else if (sent > 0) this.#uselessBackOffs++;
    this.#shortPauses = sent === 0 ? this.#shortPauses + 1 : 0;
  }

  #backOff(spell: Spell, waitMs: number, now: number): void {
    const doublings = waitMs <= SHORT_WAIT_MS && this.#shortPauses <= MOST_DOUBLINGS ? this.#shortPauses : 0;
    this.pausedUntil = Math.max(this.pausedUntil, now + waitMs * 2 ** doublings);
    this.#longestWait = Math.max(this.#longestWait, waitMs);
    this.gap = gapAfter(spell, now + waitMs);
  }
}

/** The gap to go on with, from what the server accepted between a spell's start and the `end` of its wait. */
function gapAfter({ start, sent, gap }: Spell, end: number): number {
  if (sent === 0) return Math.max(gap / BACK_OFF, PROBING_GAP_MS);
  // A short spell says little, and before the first, another run may have used up the allowance.
  return Math.min((end - start) / sent / BACK_OFF, gap > 0 ? 2 * gap : LONGEST_FIRST_GAP_MS);
}
