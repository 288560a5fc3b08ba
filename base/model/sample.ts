import type { Json, JsonObject } from "./json.ts";
import type { Message } from "./provider.ts";
import type { PromptParts } from "./rendered_prompt.ts";

/** What a tool does to the world. */
export type Effect = "read" | "write" | "external";

/** Tokens and cost. A figure that was not reported is absent, never zero. */
export interface Usage {
  /** Tokens that the model read. */
  input_tokens?: number;
  /** Tokens that the model wrote. */
  output_tokens?: number;
  /** In US dollars. */
  cost_usd?: number;
}

/** How a tool call ended. A `rejected` call was refused, by a person or a guard, and did not run. */
export type CallStatus = "ok" | "error" | "rejected";

/**
 * One thing that happened in a run. A tool step has its arguments in `input` and its result in `output`. A user step
 * has the person's words in `input`.
 */
export interface Step {
  /** Who acted: the person, a model or a tool. `final` is the answer. */
  type: "user" | "model" | "tool" | "final";
  /** A tool step's tool. */
  name?: string;
  /** Who served a model step. */
  provider?: string;
  /** The model that answered a model step. */
  model?: string;
  /** A tool's arguments, or the person's words. */
  input?: Json;
  /** A tool's result, or a model's words. */
  output?: Json;
  /** Of a tool step, where it is known. */
  status?: CallStatus;
  /** Calls that a model asked for together share it, and none of them is earlier. A call without one stands alone. */
  turn?: number;
  /** The tokens and cost, where they were reported. */
  usage?: Usage;
}

/** A part of a sample that its record may lack. */
export type SamplePart = "calls" | "arguments" | "results" | "output" | "usage";

/** The parts that a record lacks, wholly or partly, each with why. What the record does hold is still true. */
export type Unknown = Partial<Record<SamplePart, string>>;

/** A tool as it was described to a model. */
export interface OfferedTool {
  /** The name that the model calls it by. */
  name: string;
  /** What the model is told of it. */
  description?: string;
  /** The JSON Schema of its arguments. */
  schema?: Json;
}

/** What a model was told before the conversation. Each distinct prompt and definition is listed once. */
export interface Offered {
  /** The distinct system prompts. */
  system_prompts?: string[];
  /** The distinct tool definitions. */
  tools?: OfferedTool[];
}

/** A breach of the contract that a target's declared tools make. Its message holds no argument values. */
export interface Violation {
  /** Empty when the step named no tool. */
  tool: string;
  /** How the contract was broken. */
  kind: "undeclared_tool" | "invalid_args" | "malformed_step" | "missing_tool_name";
  /** It holds no argument values. */
  message: string;
  /** Which of the sample's tool calls it is of, from 0. */
  call?: number;
}

/** What a target answered to one case. */
export interface Reply {
  /** The answer, as text. */
  output: string;
  /** The target gave a JSON value that is not text, and `output` spells it. */
  output_is_json?: true;
  /** Absent when no trace was recorded; empty when the target reported doing nothing. */
  trace?: Step[];
  /** Absent when the record is complete. A check that needs an unknown part cannot pass. */
  unknown?: Unknown;
  /** The system prompts and tools that the model was given. */
  offered?: Offered;
  /** The tokens and cost, where they were reported. */
  usage?: Usage;
  /** Of the attempt that succeeded. */
  latency_ms?: number;
  /** Who served the answer. */
  provider?: string;
  /** The model that answered, which may not be the one asked for. */
  model?: string;
  /** In the service's own words, like `stop` or `end_turn`. */
  finish_reason?: string;
  /** The model's words, when it declined to answer. */
  refusal?: string;
  /** Its breaches of the tool contract. */
  violations?: Violation[];
  /** The answer came from the cache or an earlier run, with its original measurements. */
  reused?: "cache" | "replay";
  /** For a record of a population, what stands in for its case's input and metadata. */
  record?: { input?: Json; metadata?: JsonObject };
  /** A captured agent's model calls, as `--replay` serves them again. */
  exchanges?: Json[];
  /** The id that a captured agent was given. Its model calls may hold it, so a replay gives the same. */
  conversation_id?: string;
  /** Whatever else the target reports of itself, for assertions to read apart from the output. */
  state?: Json;
  /** Each turn of a conversation. The rest of the reply is then its last answer, all its steps, and sums. */
  turns?: TurnRecord[];
  /** What the simulated user cost, apart from `usage`. */
  simulator_usage?: Usage;
}

/** What the user said in one turn of a conversation, and the reply. A turn that failed has no `output`. */
export interface TurnRecord extends Partial<Omit<Reply, "trace" | "turns">> {
  /** The user's words, or the messages that end with them. */
  input?: Json;
  /** Where its steps start in the conversation's trace, and where the next turn's do. Absent if it recorded none. */
  steps?: [number, number];
}

/** A reply before its steps are checked against the tool contract. */
export interface RawReply extends Omit<Reply, "trace" | "turns"> {
  trace?: unknown[];
  turns?: RawTurn[];
  /** The verdict that was recorded with the sample. It becomes the check of `RECORDED_OUTCOME`. */
  passed?: boolean;
  /** The text that the model was sent, for assertions. */
  prompt?: string;
  /** The model's turn, when it waits for tools: what a tool loop sends back before their results. It is not stored. */
  message?: Message;
  /** The messages that this answer adds to a conversation, where they are more than its text. They are not stored. */
  added?: Message[];
}

/** One turn of a conversation, before its steps are checked. */
export type RawTurn = Partial<RawReply> & Pick<TurnRecord, "input">;

/** A target gave no answer, but some of what it did first was recorded. */
export class FailedAnswer extends Error {
  constructor(message: string, readonly recorded: Partial<RawReply>) {
    super(message);
  }
}

/** Where the parts of a reply are in a JSON document. */
export interface ResponsePaths {
  /** Where the answer is. */
  output_path?: string;
  /** Where the list of steps is. */
  trace_path?: string;
  /** Where the tokens and cost are. */
  usage_path?: string;
}

/** The result of one assertion on one sample. */
export interface Check {
  /** The `id` of the assertion. */
  id: string;
  /** Whether the assertion held. */
  passed: boolean;
  /** Why it failed, or what a grader said. */
  message?: string;
  /** What an assertion that scores gave. */
  score?: number;
  /** For a set, the scores of those of its members that have a metric, by their ids. */
  member_scores?: Record<string, number>;
}

/** One try of one target on one case. It has either `passed` or `error`: an error is neither a pass nor a failure. */
export interface Sample extends Partial<Reply> {
  /** The id of the case. */
  case_id: string;
  /** It was first stored in this older format, which kept less of each call. */
  from_format?: 1;
  /** Counts from 0 within the case. Confirming samples go on from the last ordinary one. */
  repeat: number;
  /** Taken by `--confirm`, and so kept out of tallies. */
  confirming?: true;
  /** The prompt as it was rendered for the case's first turn. Only a case's first sample has it. */
  prompt?: PromptParts;
  /** Absent when there is an `error`. */
  passed?: boolean;
  /** Why there is no answer, or no grade. */
  error?: string;
  /** The result of each assertion. */
  checks?: Check[];
  /** The weighted score of its assertions. */
  score?: number;
  /** What grading cost, apart from `usage`. */
  grader_usage?: Usage;
}

/** Adds up each figure over the usages that have it. */
export function sumUsage(usages: Iterable<Usage | undefined>): Usage | undefined {
  let sum: Usage | undefined;
  for (const usage of usages) {
    for (const key of ["input_tokens", "output_tokens", "cost_usd"] as const) {
      if (usage?.[key] !== undefined) (sum ??= {})[key] = (sum[key] ?? 0) + usage[key];
    }
  }
  return sum;
}

/** The figures that every part reported. A sum over only some would pass for a saving. */
export function totalUsage(parts: { usage?: Usage }[]): Usage | undefined {
  const sums = Object.entries(sumUsage(parts.map(({ usage }) => usage)) ?? {});
  const known = sums.filter(([key]) => parts.every(({ usage }) => usage?.[key as keyof Usage] !== undefined));
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}
