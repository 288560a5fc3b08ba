import type { RunWithEvidence } from "../base/model/run.ts";
import type { Matrix } from "../change/types.ts";
import type { Decision, Verdict } from "../policy/types.ts";

/** All that a report is made from. */
export interface Review {
  /** The verdict, its findings and the change document. */
  decision: Decision;
  /** Absent when only a saved change document was judged. */
  runs?: {
    baseline: RunWithEvidence;
    candidate: RunWithEvidence;
    /** Where cases were edited, those two have only the form of each whose result stands. These are the whole runs. */
    with_all_forms?: { baseline: RunWithEvidence; candidate: RunWithEvidence };
  };
  /** The stored baseline that was compared with, if it was one. */
  promoted?: { name: string };
  /** For the baseline's age. */
  now: Date;
  /** Things about the comparison that a reader must know, such as that argument drift was not compared. */
  notes: string[];
  /** Where the full review is, for formats that leave things out. */
  full_report?: string;
  /** In a check of every target, the name of the page beside this review that lists them all. */
  all_targets_page?: string;
  /** The suite file, for findings of built-in rules that need a place in the repository. */
  suite_file?: string;
  /** The working directory within its repository, like `apps/bot/`. Annotations and SARIF put it before paths. */
  folder?: string;
  /** Adds a scenario estimate of what this many calls would cost. */
  projected_calls?: number;
  /** Every target against every slice, when more than these two were run. */
  matrix?: Matrix;
}

/** What a check of every target found. */
export interface Reviews {
  /** The worst of the targets' verdicts. */
  verdict: Verdict;
  /** One review for each of today's targets, in the suite's order. */
  targets: Review[];
  /** Where the page is that leads to their reviews. */
  full_report?: string;
}
