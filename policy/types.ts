import type { Json } from "../base/model/json.ts";
import type { Question } from "../change/evidence.ts";
import type { Change, Detail } from "../change/types.ts";

/** The gate's answer. `inconclusive` is no answer, and never lets a change through. */
export type Verdict = "pass" | "block" | "inconclusive";

/** What a finding does: it gives the verdict of that name, or only warns. */
export type Level = "block" | "inconclusive" | "warn";

/** Where a rule is written. `file` may name a built-in pack. */
export interface RuleSource {
  /** The policy file or pack. */
  file: string;
  /** The line, from 1. */
  line: number;
}

/** One thing that a rule objects to. */
export interface Finding {
  /** The rule's id. */
  rule: string;
  /** A finding that the rule's `allow` tolerates only warns. */
  level: Level;
  /** A case id, slice id, tool name or `CASE_ID/TOOL`; `all` for a rule over the whole change. */
  subject: string;
  /** The subject for pull requests and CI logs. Present only where the subject is made from input. */
  public_subject?: string;
  /** What is wrong. It may hold tool arguments. */
  message: string;
  /** The message without private text, for pull requests and CI logs. Present only where it differs. */
  public_message?: string;
  /** An exception covers it, so it does not block. */
  waived: boolean;
  /** The exception that waives it, or would have, had it not expired. A `blanket` one has no subject and no expiry. */
  exception?: { reason: string; expires?: string; expired: boolean; blanket?: true };
  /** Sampling stopped before it was proven, so it may be noise. */
  unconfirmed?: true;
  /** The case that holds its evidence. */
  case_id?: string;
  /** Which further form of an edited case, from 1. Absent for the form whose result stands. */
  form?: number;
  /** Which sample of that case, for a finding on a call, an argument or a sample. */
  sample?: number;
  /** The call's index among the steps of that sample. */
  step?: number;
  /** Where the rule was last changed. */
  source: RuleSource;
}

/** How one rule fared. A rule that selected nothing is `skipped`, never `passed`. */
export interface RuleResult {
  /** The rule's id. */
  id: string;
  /** How it fared. */
  status: "passed" | "failed" | "waived" | "skipped" | "error";
  /** What its findings do. */
  level: Level;
  /** Why it exists. */
  description?: string;
  /** The list of the change document that the rule goes through, like `cases`. */
  each?: string;
  /** The CEL that selects what the rule applies to. */
  when?: string;
  /** The CEL that must hold. */
  require: string;
  /** Why it could not be evaluated, and how to guard against that. It holds no argument values. */
  error?: { message: string; help?: string };
  /** Where it was last changed. */
  source: RuleSource;
}

/** An exception that waives nothing. */
export interface IdleException extends Exception {
  /** Why it waives nothing. */
  status: "expired" | "unused";
}

/** Which policy judged. */
export interface PolicyOrigin {
  /** Its file or pack, and each pack that a flag laid over it. */
  name: string;
  /** Its parameter `alpha`: the p-value under which a difference is beyond chance. */
  alpha: number;
  /** The git ref that it was read at. Absent for the working tree. */
  ref?: string;
  /** That ref's commit. */
  commit?: string;
  /** Why it may not be the policy that was meant. */
  warning?: string;
}

/** One cause of an inconclusive verdict. */
export interface Doubt {
  /** What it is about. */
  kind: "rule_error" | "finding" | "misspelt_tool" | "unfinished" | "errors" | "nothing_compared" | "nothing_checked";
  /** The cause, as a sentence. */
  message: string;
}

/** A policy's judgement of a change. */
export interface Decision {
  /** The gate's answer. */
  verdict: Verdict;
  /** Which policy judged. */
  policy: PolicyOrigin;
  /** Blocking, warning and waived ones alike. */
  findings: Finding[];
  /** How each active rule fared. */
  rules: RuleResult[];
  /** Each cause that makes a verdict inconclusive, as a sentence. A blocked change may have some too. */
  doubts: string[];
  /** The same doubts, each with its kind. */
  causes: Doubt[];
  /** The exceptions that expired or matched no finding. */
  idle_exceptions: IdleException[];
  /** The document that the rules saw. */
  change: Change;
}

/** A rule as it stands once all that a policy extends is applied. */
export interface EffectiveRule extends Pick<RuleResult, "id" | "description" | "each" | "when" | "require"> {
  /** What its findings do. */
  level: Level | "off";
  /** CEL for how many findings the rule tolerates. */
  allow?: string;
  /** Keeps only the findings that are worse than the baseline's. */
  only?: "new" | "increase";
  /** The template of a finding's message. */
  message?: string;
  /** Where the rule is defined, then each place that changes it. */
  origins: RuleSource[];
}

/** A waiver of one rule's findings. */
export interface Exception {
  /** The id of the rule to waive. */
  rule: string;
  /** `*` matches any text. Absent means every subject. */
  subject?: string;
  /** The label of the candidate that it holds for. Absent means every target. */
  target?: string;
  /** Why this is acceptable. */
  reason: string;
  /** The last UTC day on which it holds, as `YYYY-MM-DD`. */
  expires?: string;
  /** Where it is written. */
  source: RuleSource;
}

/** How to compile a policy. */
export interface PolicyOptions {
  /** Gives the text of a file. A path in `extends` arrives joined to the folder of the file that names it. */
  read?: (file: string) => string | Promise<string>;
  /** Values for the policy's parameters. Text is read as the parameter's type, as `--param` does. */
  params?: Record<string, Json>;
  /** Packs to lay over the policy, as `--gate-tool-drift` and `--gate-call-deltas` do. */
  packs?: ("builtin:tool-drift" | "builtin:call-deltas")[];
  /** An expression for `query`, so that `reads` covers it too. */
  query?: string;
  /**
   * Leaves the messages of findings empty, for a caller that shows none.
   *
   * @internal
   */
  unworded?: boolean;
}

/** A checked policy. It does no I/O, and can judge any number of changes. */
export interface Policy {
  /** The packs and files that it is made of, in the order in which they apply. */
  files: string[];
  /** The value of each parameter. */
  params: Record<string, Json>;
  /** Its parameter `alpha`, for `compareRuns` and `buildMatrix`. */
  alpha: number;
  /** The details that its rules need in a change document, for `compareRuns`. */
  reads: Detail[];
  /** The CEL of each variable. */
  variables: Record<string, string>;
  /** Those that are `off` too. */
  rules: EffectiveRule[];
  /** Its waivers, expired ones too. */
  exceptions: Exception[];
  /** What its author should be told: rules that can never apply, and exceptions that expired or waive everything. */
  warnings(now: Date): string[];
  /** Throws an `InputError` if a rule names a tool that is none of these, but nearly one of them. */
  refuseMisspeltTools(known: string[]): void;
  /** `now` decides which exceptions have expired. Throws an `InputError` if the rules take too many steps. */
  judge(change: Change, now: Date): Decision;
  /**
   * What its rules want further samples for.
   *
   * @internal
   */
  questions?(change: Change, now: Date): Question[];
  /** The value of a CEL expression that may name all that a rule without `each` can. */
  query(expression: string, change: Change, now: Date): Promise<Json>;
}
