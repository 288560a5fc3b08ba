import { TimeLimitError, withTimeLimit } from "../base/host/time_limit.ts";
import { clip } from "../base/model/text.ts";

/** How long a pattern may take on one text. */
const MAX_MATCH_MS = 1000;

/** The limit for a pattern that was already stopped once, so that a run does not wait a second for each sample. */
const SUSPECT_MATCH_MS = 20;

/** A match that cannot take more steps than this needs no watching. */
const UNWATCHED_STEPS = 1e8;

/** A user's JavaScript regular expression. `test` throws, rather than hangs, when the pattern backtracks. */
export function compilePattern(
  source: string,
  flags: string = "",
): { test(text: string): boolean; toString(): string } {
  const pattern = new RegExp(source, flags);
  const worstSteps = stepBound(source, flags);
  const name = `the pattern ${clip(String(pattern), 60)} backtracks and`;
  let limit = MAX_MATCH_MS;
  return {
    toString: () => String(pattern),
    test(text) {
      pattern.lastIndex = 0;
      if (worstSteps(text.length) <= UNWATCHED_STEPS) return pattern.test(text);
      try {
        return withTimeLimit(limit, name, () => pattern.test(text));
      } catch (error) {
        if (error instanceof TimeLimitError) limit = SUSPECT_MATCH_MS;
        throw error;
      }
    },
  };
}

/** Each repetition multiplies the work by the text's length at most, and each choice by two. A repeated group has no bound. */
function stepBound(source: string, flags: string): (length: number) => number {
  const syntax = source
    .replace(/\\[1-9k]/g, "$&*")
    .replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, "x")
    .replace(/\(\?/g, "(")
    .replace(/\{\d{1,2}\}/g, (times, at, text) => text[at - 1] === ")" ? times : "x");
  if (flags.includes("v") || /\)[*+{]/.test(syntax)) return () => Infinity;
  const repetitions = syntax.match(/[*+{]/g)?.length ?? 0;
  const choices = syntax.match(/[|?]/g)?.length ?? 0;
  return (length) => (length + 1) ** (repetitions + 1) * 2 ** choices;
}
