/** How often a grader gave the mark that people gave. */
export interface Agreement {
  /** Counts of rows. A false pass is one that people failed and the grader passed. */
  confusion: { both_pass: number; both_fail: number; false_pass: number; false_fail: number };
  /** The share of rows on which they agree. Absent without rows. */
  agreement?: number;
  /** Cohen's kappa. Absent where people gave only one mark, since any grader then looks like chance. */
  kappa?: number;
}

export function agreementOf(pairs: { human: boolean; grader: boolean }[]): Agreement {
  const tally = (human: boolean, grader: boolean): number =>
    pairs.filter((pair) => pair.human === human && pair.grader === grader).length;
  const [both_pass, both_fail] = [tally(true, true), tally(false, false)];
  const [false_pass, false_fail] = [tally(false, true), tally(true, false)];
  const confusion = { both_pass, both_fail, false_pass, false_fail };
  const rows = pairs.length;
  if (rows === 0) return { confusion };
  const agreement = (both_pass + both_fail) / rows;
  const [human, grader] = [(both_pass + false_fail) / rows, (both_pass + false_pass) / rows];
  if (human === 0 || human === 1) return { confusion, agreement };
  const byChance = human * grader + (1 - human) * (1 - grader);
  return { confusion, agreement, kappa: (agreement - byChance) / (1 - byChance) };
}
