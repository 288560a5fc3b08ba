import { AssertionFailure, type Checker } from "./kind.ts";
import type { Judgement } from "./types.ts";

/** How an assertion takes what its checker finds. */
interface Reading {
  /** Negation turns only real verdicts. */
  negated: boolean;
  /** It has a weight of 0, and never fails. */
  advisory: boolean;
  /** Where the checker gives no score, it scores 1 or 0. */
  scored: boolean;
}

/** A checker that waits for nothing still gives no promise. */
export function readAs(reading: Reading, check: Checker): Checker {
  return (reply, context) => {
    try {
      const found = check(reply, context);
      if ("passed" in found) return judgementOf(found, reading);
      return found.then((one) => judgementOf(one, reading), (error) => failureOf(error, reading));
    } catch (error) {
      return failureOf(error, reading);
    }
  };
}

function judgementOf(found: Judgement, reading: Reading): Judgement {
  const { negated, advisory, scored } = reading;
  const holds = found.passed !== negated;
  if (found.score !== undefined) {
    const { passed: _, score, ...rest } = found;
    return { passed: holds || advisory, score: negated ? Math.max(0, 1 - score) : score, ...rest };
  }
  if (!holds) return failure(found.message, reading);
  return scored ? { passed: true, score: 1 } : { passed: true };
}

/** Any other error is thrown on. */
function failureOf(error: unknown, reading: Reading): Judgement {
  if (error instanceof AssertionFailure) return failure(error.message, reading);
  throw error;
}

function failure(message: string | undefined, { advisory, scored }: Reading): Judgement {
  return { passed: advisory, ...scored && { score: 0 }, message };
}
