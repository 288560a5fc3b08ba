import { basename } from "node:path";
import { exists, isFile } from "../base/host/files.ts";
import { InputError } from "../base/model/errors.ts";
import type { Json, JsonObject } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { Reply } from "../base/model/sample.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";
import { withoutLocalSecrets } from "../base/secrets/variable_secrets.ts";
import { isRunFile } from "../store/read_run.ts";
import { openStore } from "../store/store.ts";
import { pickTrace, readTraces } from "../traces/read_traces.ts";
import { agentTraces, replyOfTrace } from "../traces/recognise.ts";
import { type RecordedAnswer, sampledAnswer, tracedAnswer } from "./recorded_turns.ts";

/** What went wrong once: what was asked, and what the agent did about it. */
export interface Incident {
  /** Of the trace, or of the run's case. */
  id: string;
  origin: string;
  input?: Json;
  variables?: JsonObject;
  metadata?: JsonObject;
  tools?: ToolDeclaration[];
  /** Several where a run repeated the case. An `output` is absent when the trace recorded none. */
  replies: RecordedAnswer[];
}

/** Reads trace files, or the run that a reference names. `pick` chooses among several traces or cases. */
export async function readIncident(from: string[], pick: string | undefined, store?: string): Promise<Incident> {
  const [first] = from;
  const namesTraces = exists(first) ? isFile(first) && !isRunFile(first) : /[\\/]|\.jsonl?$/.test(first);
  if (namesTraces || from.length > 1) {
    const trace = await withoutLocalSecrets(chosen(agentTraces(await readTraces(from)), pick, first, "trace"));
    const { id, input } = trace;
    const origin = `${basename(first)}#${id}`;
    return { id, origin, input, replies: [tracedAnswer(replyOfTrace(trace) as Partial<Reply>)] };
  }
  const run = openStore(store).resolve(first);
  const { id, metadata } = chosen(run.cases, pick, first, "case");
  const { input, variables, samples } = run.evidence(id);
  const replies = samples.filter((sample) => sample.output !== undefined).map(sampledAnswer);
  if (replies.length === 0) {
    throw new InputError({
      message: `Cannot add a case from "${first}": it holds no answer to case "${id}"`,
      help: run.header.redacted ? "use the run that was exported, since this file is redacted" : "run that case again",
    });
  }
  return {
    id,
    origin: `run ${run.header.id}#${id}`,
    input,
    variables,
    metadata,
    tools: run.header.target.tools,
    replies,
  };
}

function chosen<T extends { id: string }>(all: T[], pick: string | undefined, from: string, noun: "trace" | "case"): T {
  if (pick !== undefined) return pickTrace(all, pick, noun);
  if (all.length === 1) return all[0];
  throw new InputError({
    message: `Cannot add a case from "${from}": it holds ${all.length} ${noun}s`,
    help: `name one with --${noun} ID; ${suggest("", all.map(({ id }) => id)) ?? "none calls a model or a tool"}`,
  });
}
