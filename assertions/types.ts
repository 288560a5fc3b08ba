import type { Json, JsonObject } from "../base/model/json.ts";
import type { Message, Provider } from "../base/model/provider.ts";
import type { AssertionInfo, AssertionSpec, Metric } from "../base/model/run.ts";
import type { Check, Reply, Usage } from "../base/model/sample.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";

export type { AssertionSpec };

/** An assertion that is ready to grade. */
export interface Assertion extends AssertionInfo {
  /** As it was written, with its defaults. */
  spec: AssertionSpec;
  /** How many model calls grading one sample takes. */
  grader_calls: number;
  /** The script files that it runs, like `file:///suite/checks.js:tone`. */
  scripts?: string[];
  /** Its own score, if that is tracked, and those of its members. */
  metrics?: Metric[];
  /** Throws when it cannot tell: that makes the sample an error, never a pass or a failure. */
  grade(reply: Reply, context: GradingContext): Judgement | Promise<Judgement>;
}

/** What one assertion found. */
export type Judgement = Omit<Check, "id">;

/** How a case's samples are judged. */
export interface Grading {
  /** What the reply is held to. */
  assertions: Assertion[];
  /** With a threshold, a sample passes when the weighted mean of its scores reaches it. */
  threshold?: number;
  /** JavaScript that rewrites the output before any assertion sees it. */
  transform?: string;
}

/** What an assertion may know besides the reply. The target's label is not part of it. */
export interface GradingContext {
  /** The id of the case. */
  case_id: string;
  /** What the target is asked. */
  input?: Json;
  /** The case's variables. */
  variables: JsonObject;
  /** The case's metadata. */
  metadata: JsonObject;
  /** The text that the model was sent, for a prompt target. */
  prompt?: string;
  /** The reply before the transforms of its case and of the assertion. */
  untransformed?: Reply;
  /** The tools that the target declares. */
  tools?: ToolDeclaration[];
  /** Where a `file://` in a case's `transform` starts. The default is the working directory. */
  dir?: string;
  /** The variables of a process that a script starts. */
  env?: Record<string, string>;
  /** In a conversation, one turn and what it was asked. `number` counts from 1. Absent if that turn never ran. */
  turn?(number: number): Promise<SeenTurn | undefined>;
  /** Asks the grader, or `provider` if the assertion names its own. Throws when the call fails. */
  ask(messages: Message[], provider?: Provider, forScript?: () => ScriptQuestion): Promise<Reply>;
}

/** A question in the form that a script or URL expects, which was written to grade for promptfoo. */
export interface ScriptQuestion {
  /** Text, or messages as JSON. */
  prompt: string;
  /** Besides the case's own, like `output` and `rubric`. */
  variables?: JsonObject;
}

/** What a turn's assertions see. A turn that failed has no output. */
export type SeenTurn = { reply: Partial<Reply> } & Pick<GradingContext, "input" | "variables" | "prompt">;

/** The verdict on one reply: `passed`, or `error` when some assertion could not tell. */
export interface Grade {
  /** Absent when there is an `error`. */
  passed?: boolean;
  /** Why the reply could not be graded. */
  error?: string;
  /** The result of each assertion. */
  checks: Check[];
  /** The weighted mean of the scores of the checks. */
  score?: number;
  /** What the calls to graders used. */
  grader_usage?: Usage;
}
