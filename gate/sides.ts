// Which exams the two sides of a check sit: every base commit's, and then the working tree's.
import type { Provider } from "../base/model/provider.ts";
import type { Subject } from "../runners/open_subject.ts";
import { type Exam, examOf, graderOf } from "../suite/exam/exam.ts";
import type { Suite, Target } from "../suite/types.ts";
import type { Absence } from "./absent_baseline.ts";
import type { Checkout } from "./checkout.ts";
import type { Baseline } from "./open_baseline.ts";
import { counterpartOf } from "./pair_targets.ts";
import { storedExam, storedGrader } from "./stored_exam.ts";

/** One target of a check, and its baseline: run now, stored, or absent. */
export interface Sides {
  candidate: Subject;
  baseline?: Subject;
  stored?: Baseline;
  absent?: Absence;
  /** The commit that the baseline is run from, where that is not the working tree. */
  checkout?: Checkout;
}

/** The targets that a check judges, each with its baseline, and the labels of those that only the base has. */
export interface Lineup {
  judged: Sides[];
  removed: string[];
}

/** Today's suite, and the base commits whose exams it sits too. */
export interface Suites {
  today: Suite;
  checkouts: Checkout[];
}

/** `baseline` is a target of the `checkout`, or else of today's suite. */
export function liveSides({ today, checkouts }: Suites, target: Target, baseline: Target, checkout?: Checkout): Sides {
  const suite = checkout?.suite ?? today;
  const grader = graderOf(baseline);
  const examsOf = (subject: Target, home: Suite) => {
    const examIn = (other: Suite, commit?: string): Exam => {
      const paired = other === home ? subject : counterpartOf(subject, home, other);
      return { ...examOf(other, paired ?? (home === today ? baseline : target), grader), commit };
    };
    return { today: examIn(today), older: checkouts.map(({ suite, commit }) => examIn(suite, commit)) };
  };
  const [was, is] = [grader, graderOf(target)];
  const replaced = checkout && was && (was.type !== is?.type || was.model !== is.model);
  return {
    checkout,
    candidate: { suite: today, target, exams: examsOf(target, today) },
    baseline: { suite, target: baseline, exams: examsOf(baseline, suite), replaced },
  };
}

export function storedSides(suites: Suites, target: Target, stored: Baseline): Sides {
  const exams = examsAlone(suites, target, storedGrader(stored.run.header, target));
  const ofTheRun = storedExam.bind(undefined, stored.run, exams.today);
  const wasCaptured = stored.run.header.target.settings?.capture !== undefined;
  return { stored, candidate: { suite: suites.today, target, exams: { ...exams, stored: ofTheRun }, wasCaptured } };
}

/** A target that the base lacks. `grader` is of the base, so that a new model does not mark its own work. */
export function newSides(suites: Suites, target: Target, absent: Absence, grader?: Provider): Sides {
  return { absent, candidate: { suite: suites.today, target, exams: examsAlone(suites, target, grader) } };
}

function examsAlone({ today, checkouts }: Suites, target: Target, grader?: Provider): { today: Exam; older: Exam[] } {
  const older = checkouts.map(({ suite, commit }) => {
    return { ...examOf(suite, counterpartOf(target, today, suite) ?? target, grader), commit };
  });
  return { today: examOf(today, target, grader), older };
}
