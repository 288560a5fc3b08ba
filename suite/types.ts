import type { Assertion, Grading } from "../assertions/types.ts";
import type { FunctionFile } from "../base/host/workers/protocol.ts";
import type { Conversation } from "../base/model/conversation.ts";
import type { Diagnostic, Position } from "../base/model/errors.ts";
import type { Json, JsonObject } from "../base/model/json.ts";
import type { Message, Provider } from "../base/model/provider.ts";
import type { OwnInput } from "../base/model/run.ts";
import type { ResponsePaths } from "../base/model/sample.ts";
import type { Stubs } from "../base/model/stubs.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";

/** A validated suite. Paths are absolute, named files are read, and nothing says which dialect it came from. */
export interface Suite {
  /** Only runs of one project are compared. */
  project: string;
  /** The suite file. Absent for a suite defined in code. */
  file?: string;
  /** Where commands run and relative paths start. */
  dir: string;
  /** A path or a built-in pack. Absent means `builtin:default`. */
  policy?: string;
  /** The model that grades rubrics. Absent means the baseline's provider. */
  grader?: Provider;
  /** The scripts and URLs that grade, by the `model` of a `custom` provider. So a stored run holds no code to run. */
  custom_graders?: Map<string, Target>;
  /** The model that plays simulated users. */
  simulator?: Provider;
  /** Samples for each case. */
  repeats: number;
  /** Absent means 10 when there are repeats, and otherwise 0. */
  confirm?: number;
  /** Samples taken at once. Absent means eight, and more while models keep up. */
  concurrency?: number;
  /** Shared by all targets and graders. */
  requests_per_minute?: number;
  /** Metadata or variable keys. Absent means each metadata key with 2 to 20 values. */
  slices?: string[];
  /** Argument paths that never count as drift, like `items.*.id`. */
  ignore_args: string[];
  /** In the order in which they are written. */
  targets: Target[];
  /** Where the targets are each prompt with each provider: those, and the settings that tests add, by label. */
  matrix?: Map<string, [prompt: Heading, provider: Heading, settings: Heading]>;
  /** Each with the defaults applied. Empty only when the targets bring their own, as `records` do. */
  cases: Case[];
  /** The files in which its cases are written. */
  case_files?: string[];
  /** The default assertions, for cases that a target brings. */
  default_assertions: Assertion[];
  /** A case of any suite with this one's default variables, prefix and suffix, which belong to the subject. */
  withShared(own: OwnInput): Promise<Pick<Case, "variables" | "prefix" | "suffix">>;
  /** The `.env` file beside the suite. The process environment wins over it. */
  env: Record<string, string>;
  /** Variables that keep one side of a check to its own code. They win over the process environment, or unset it. */
  overrides?: Record<string, string | undefined>;
  /** The list variables that multiplied cases, for `plan`. */
  expansions: { case_id: string; variables: Record<string, number> }[];
  /** A dry load did not run the code that gives cases more variables. */
  variables_unknown?: boolean;
  /** It is in promptdiff's dialect, whose own mock reads the prompt. */
  promptdiff?: boolean;
  /** The `stubs` of its `defaults`. */
  default_stubs?: Stubs;
  /** The stubbed tools that no target declares, which a real MCP server must then have, and where each is written. */
  undeclared_stubs?: Map<string, Position>;
  /** Things worth saying that do not stop a run, such as exact duplicates. */
  warnings: Diagnostic[];
}

/** A place on one axis of a matrix. */
export interface Heading {
  /** Its part of a label. */
  name: string;
  /** A digest of what it is, whatever it is called. */
  content: string;
  /** The name only counts its place in a list. */
  numbered?: boolean;
}

/** How the code that a suite needs in order to load is run. */
export interface Loading {
  /** Leaves out what only the suite's own code can work out, as `plan` does. Such a suite is not fit to run. */
  dry?: boolean;
  /** It is an earlier commit's, which nobody can mend any more. */
  earlier?: boolean;
  /** The suite's `overrides`, given its own variables. */
  overrides?(env: Record<string, string>): Record<string, string | undefined>;
}

/** One situation that every target is put in. */
export interface Case extends Grading {
  /** Cases of two runs are matched by it. */
  id: string;
  /** The id was made from the content. */
  derived_id?: true;
  /** Stands in for such an id wherever others may read it: the case's description, or else its file and line. */
  public_name?: string;
  /** What the target is asked. In a conversation, the first turn's. */
  input?: Json;
  /** Its turns and its simulated user, where it is more than one question. */
  conversation?: Conversation;
  /** What templates and the target are given. */
  variables: JsonObject;
  /** For slices, filters and policies. */
  metadata: JsonObject;
  /** The labels of the only targets that run it. */
  targets?: string[];
  /** Text put around the prompt template. */
  prefix?: string;
  /** Like `prefix`, after the template. */
  suffix?: string;
  /** Graded in place of an answer: the target is not called. */
  output?: Json;
  /** Its own part of what the target is given, where the rest is shared with other cases or comes from a record. */
  own?: OwnInput;
  /** What its tools answer, in place of the real ones. */
  stubs?: Stubs;
  /** The stubbed tools that a real server answers where it may: this form's own commit has no stub for them. */
  spare_stubs?: string[];
}

/** What all kinds of target have. */
export interface TargetBase {
  /** The target's name in the suite. */
  label: string;
  /** Absent when the target opts out of the tool contract. */
  tools?: ToolDeclaration[];
  /** JavaScript over `output` and `context` that rewrites each output. */
  transform?: string;
}

/** The text that a case is rendered into. */
export interface Prompt {
  /** The template. */
  text: string;
  /** `placeholders` is the registry's `${name}`. With `script`, the text is only the script's source. */
  syntax: "nunjucks" | "placeholders" | "script";
  /** Makes the text for each turn. */
  script?: PromptScript;
  /** The text renders to JSON, and a list of `{role, content}` in it is the whole conversation. */
  chat?: true;
  /** Set when the text came from the registry in `dir`. */
  registry?: { dir: string; name: string; version: number; digest: string; variables: string[] };
}

/** A case as a prompt's script sees it, with what was said in the earlier turns of its conversation. */
export type PromptTurn = Case & { earlier: Record<"prompt" | "input" | "output", Json>[] };

/** A function that makes a prompt. It belongs to the subject, and runs in long-lived workers. */
export interface PromptScript {
  /** The function. */
  code: UserFunction;
  /** Its arguments. */
  args(turn: PromptTurn): unknown[];
  /** The prompt, from what it returned. Throws if that is no prompt. */
  text(returned: Json, turn: PromptTurn): Promise<string>;
}

/** A prompt sent to a model. */
export interface PromptTarget extends TargetBase {
  /** The kind of target. */
  kind: "prompt";
  /** What the model is told. */
  prompt: Prompt;
  /** The model that answers. */
  provider: Provider;
  /** The output is what promptfoo makes of the reply: it holds the tool calls, and a `json_schema` reply is a value. */
  calls_as_output?: true;
  /** The most model calls in one turn of a case with stubs. The default is 20. */
  max_steps?: number;
}

/** How driftgate learns the steps of an agent that does not report them. */
export type CaptureKind = "otel" | "openai" | "anthropic";

/** A real Model Context Protocol server, behind the one that driftgate gives an agent. */
export interface McpServer {
  /** The program, and its arguments, that serves it over stdio. */
  command?: string[];
  /** Where it is served over HTTP. It may hold `${ENV:NAME}`. */
  url?: string;
  /** Values may hold `${ENV:NAME}`. */
  headers?: Record<string, string>;
  /** The tools whose calls reach it although they are not reads. */
  live?: string[];
}

/** `true` serves the declared tools from stubs alone. */
export type Mcp = true | McpServer;

/** A command that is run once for each sample, and never retried. */
export interface AgentTarget extends TargetBase {
  /** The kind of target. */
  kind: "agent";
  /** The program and its arguments. */
  command: string[];
  /** The text of the instructions file. */
  instructions?: string;
  /** How long one sample may take. */
  timeout_ms: number;
  /** Takes the trace from OpenTelemetry spans, or from model calls through a proxy, or from several. */
  capture?: CaptureKind | CaptureKind[];
  /** Keys of model providers that the agent gets although the proxy does not record its calls to them. */
  pass_keys?: string[];
  /** Gives the agent its tools at `DRIFTGATE_MCP_URL`. */
  mcp?: Mcp;
  /** Where a capturing proxy forwards to, and the default grader. */
  provider?: Provider;
  /** Templates of more arguments, over `prompt` and `variables`. With them it reads nothing, and prints plain text. */
  args?: string[];
  /** Rendered for each case, for `args`. */
  prompt?: Prompt;
}

/** A service that is sent one request for each sample. */
export interface HttpTarget extends TargetBase {
  /** The kind of target. */
  kind: "http";
  /** A template, filled from each case. */
  url: string;
  /** Like `POST`. */
  method: string;
  /** Values may hold `${ENV:NAME}`. */
  headers: Record<string, string>;
  /** Its texts are templates, filled from each case. */
  body?: Json;
  /** A value that is filled into `body` is text, unless the result is a JSON list or object, which it becomes. */
  body_as_text?: true;
  /** `transform` is JavaScript over `json`, `text` and `context` that gives the output, in place of a path. */
  response: ResponsePaths & { transform?: string };
  /** How long one sample may take. */
  timeout_ms: number;
  /** The service may be sent a request again even if it may already have acted on it. */
  retry?: boolean;
  /** Statuses besides 2xx whose body is an answer to grade. */
  accept_status?: number[];
  /** Rendered for each case, and offered to the request's templates as `{{prompt}}`. */
  prompt?: Prompt;
}

/** What a suite gives each case, besides assertions. */
export type Defaults = Pick<Case, "variables" | "metadata" | "threshold" | "transform" | "stubs">;

/** Samples that were captured elsewhere. */
export interface TraceTarget extends TargetBase {
  /** The kind of target. */
  kind: "trace";
  /** As written, relative to the suite's `dir`. It may hold `{{case.id}}` and `{{variables.x}}`. */
  file: string;
  /** `auto` recognises it from content. */
  format: string;
  /** Where the parts of a reply are, in a file of your own format. */
  response: ResponsePaths;
  /** Many samples in one file. `list` is a dotted path; the others are CEL over `record`. */
  records?: {
    list?: string;
    where?: string;
    /** Without it, the records are a population, which is compared as a whole. */
    case?: string;
    trace?: string;
    passed?: string;
    input?: string;
    metadata?: string;
  };
  /** For the cases that `records` bring. They stay with the target, so that an older commit's is graded as it was. */
  defaults?: Defaults;
}

/** What a function target is given. */
export interface FunctionInput {
  /** The case's id. */
  id: string;
  /** What the target is asked. */
  input?: Json;
  /** The case's variables. */
  variables: JsonObject;
  /** The conversation so far, which ends with `input`. */
  messages: Message[];
  /** The same in each turn of one sample, and in no other sample. */
  conversation_id: string;
  /** Where this sample's tools are, if the target has `mcp`. */
  mcp_url?: string;
  /** Aborts on a timeout, and when the run stops. */
  signal: AbortSignal;
}

/** A function in the calling program. It returns the output, or `{output, trace, usage}` as an agent prints it. */
export interface FunctionTarget extends TargetBase {
  /** The kind of target. */
  kind: "function";
  /** Returns the output, or `{output, trace, usage}`. */
  call(input: FunctionInput): unknown;
  /** Gives the function its tools at `mcp_url`. */
  mcp?: Mcp;
  /** How long one sample may take. */
  timeout_ms: number;
}

/** A function in a user's file. */
export interface UserFunction extends FunctionFile {
  /** Where the suite names it. */
  at: Position;
}

/** How a function that was written for another tool is called, and how what it returns is read. */
export interface FunctionAdapter {
  /** Differs when the arguments do, for the same case. */
  digest: string;
  /** The function's arguments. `prompt` is the target's, rendered for the case. */
  args(testCase: Case, prompt?: string): unknown[];
  /** What the function would have returned, had it been written for driftgate. Throws if it reports a failure. */
  reply(returned: Json): Json;
}

/** A function in a Python or JavaScript file, which runs in long-lived workers and is never retried. */
export interface FileFunctionTarget extends Omit<AgentTarget, "kind" | "command" | "args"> {
  /** The kind of target. */
  kind: "function";
  /** It is given the request, and returns the output or `{output, trace, usage}`. */
  code: UserFunction;
  /** The command that runs the file's language, like `[uv, run, python]`. */
  interpreter?: string[];
  /** The most workers. Absent means one for each sample under way. */
  workers?: number;
  /** Absent for a function that was written for driftgate. */
  adapter?: FunctionAdapter;
}

/** A target whose processes driftgate starts, and so can capture. */
export type ProgramTarget = AgentTarget | FileFunctionTarget;

/** One version of the thing under test. */
export type Target = PromptTarget | AgentTarget | HttpTarget | TraceTarget | FunctionTarget | FileFunctionTarget;
