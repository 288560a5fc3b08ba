import { messageOf } from "../base/model/errors.ts";
import { asText, isObject, type Json, type JsonObject, valueAt } from "../base/model/json.ts";
import { clip } from "../base/model/text.ts";
import { recordConversation, withAnswer } from "./conversation.ts";
import { dialectOf } from "./dialects.ts";
import { readMessageList } from "./message_list.ts";
import { readMessage } from "./messages.ts";
import { allOffered, offeredOf } from "./offered.ts";
import { reconcile } from "./reconcile.ts";
import { unreadIn } from "./tool_signs.ts";
import type { Recording, Trace, TraceFile } from "./types.ts";
import { usageOf, usageOfResponse } from "./usage.ts";
import { decoded, nameOf, objectOf, objectsIn, withoutGaps } from "./values.ts";

/** Gives nothing for a value that is not its kind of transcript. `id` is for a trace that has none of its own. */
type Transcript = (value: JsonObject, id: string, model?: string) => TraceFile | undefined;

const tauBench: Transcript = (record, id) => {
  if (!Array.isArray(record.traj)) return undefined;
  return { format: "tau-bench", traces: [trial(record, id, record.traj, record.reward)] };
};

const tau2: Transcript = (results, id) => {
  if (!Array.isArray(results.simulations)) return undefined;
  const traces = objectsIn(results.simulations).map((run) =>
    trial(run, id, objectsIn(run.messages), valueAt(run, "reward_info.reward"), agentModel(results))
  );
  return { format: "tau2", traces };
};

/** The model that a tau2 file names once, for all of its conversations. */
export function agentModel(results: Json): string | undefined {
  return nameOf(valueAt(results, "info.agent_info.llm"));
}

function trial(record: JsonObject, id: string, messages: Json[], reward?: Json, model?: string): Trace {
  const attributes = withoutGaps({ task_id: record.task_id, trial: record.trial, reward }) as JsonObject;
  const name = (nameOf(record.task_id) ?? id) + (record.trial ? `#${asText(record.trial)}` : "");
  try {
    return reconcile({ ...recordItems(name, messages, model), attributes });
  } catch (error) {
    throw new Error(`in task ${clip(name, 60)}, ${messageOf(error)}`);
  }
}

const sweAgent: Transcript = (run, id) => {
  if (!Array.isArray(run.history) || !Array.isArray(run.trajectory)) return undefined;
  const config = decoded(run.replay_config);
  const name = nameOf(valueAt(config, "problem_statement.id")) ?? id;
  const history = objectsIn(run.history).filter((message) => !message.is_demo);
  const recording = recordItems(name, history, nameOf(valueAt(config, "agent.model.name")));
  const [sent, received, cost] = ["tokens_sent", "tokens_received", "instance_cost"]
    .map((figure) => valueAt(run, `info.model_stats.${figure}`));
  const output = asText(valueAt(run, "info.submission") ?? "");
  const total = usageOf({ input: sent, output: received, cost });
  return { format: "swe-agent", traces: [reconcile(withAnswer({ ...recording, total }, output))] };
};

/** A request with its conversation, a response, or both in one object or as `{request, response}`. */
const exchange: Transcript = (value, id, model) => {
  const { request = value, response = value } = value;
  if (!isObject(request) || !isObject(response)) return undefined;
  const sent = request.messages ?? request.contents ?? request.input;
  const received = messagesOfResponse(response, response !== value);
  const earlier = Array.isArray(sent) ? sent : typeof sent === "string" ? [{ role: "user", content: sent }] : [];
  if (received.length === 0 && !(Array.isArray(sent) && sent.some(isMessage))) return undefined;
  const items = [...earlier, ...received];
  const recording = recordItems(nameOf(value.id) ?? id, items, nameOf(response.model ?? request.model) ?? model);
  // In one object, other members may well sum up the calls that its messages hold.
  const hasCalls = recording.events.some(({ type }) => type === "tool");
  const mayMiss = received.length === 0 && (response !== value || !hasCalls);
  const unread = mayMiss && unreadIn(response, /^(messages|contents|input)$/);
  if (unread) recording.unknown = { calls: `its response ${unread}`, ...recording.unknown };
  const instructions = request.system ?? request.instructions ?? objectOf(request.systemInstruction).parts;
  recording.offered = allOffered([offeredOf(instructions, request.tools), recording.offered], []);
  recording.total = usageOfResponse(response);
  if (response.status === "failed") recording.error = nameOf(objectOf(response.error).message) ?? "the response failed";
  const whole = typeof value.output === "string" ? withAnswer(recording, value.output) : recording;
  return { format: dialectOf(items), traces: [reconcile(whole)] };
};

function recordItems(id: string, items: Json[], model: string | undefined): Recording {
  return recordConversation(id, readMessageList(items), model);
}

function messagesOfResponse(response: JsonObject, standsAlone: boolean): Json[] {
  const items = [response.output].flat();
  if (items.some(isMessage)) return items;
  return (response.choices ?? response.candidates) !== undefined || (standsAlone && response.role) ? [response] : [];
}

function isMessage(item: Json): boolean {
  return isObject(item) && readMessage(item) !== undefined;
}

const TRANSCRIPTS = [tauBench, tau2, sweAgent, exchange];

/** Reads items that are each a transcript, or else that are together the messages of one. */
export function readTranscripts(items: Json[], name: string, model?: string): TraceFile | undefined {
  const speaks = (item: Json): boolean =>
    isObject(item) && (item.choices ?? item.candidates) === undefined && isMessage(item);
  if (items.some(speaks)) return { format: dialectOf(items), traces: [reconcile(recordItems(name, items, model))] };
  const files = items.map((item, index) => {
    const id = items.length === 1 ? name : String(index + 1);
    for (const read of isObject(item) ? TRANSCRIPTS : []) {
      const file = read(item as JsonObject, id, model);
      if (file) return file;
    }
  });
  const format = files.find((file) => file)?.format;
  if (format === undefined) return undefined;
  if (files.includes(undefined)) throw new Error(`record ${files.indexOf(undefined) + 1} holds no conversation`);
  return { format, traces: files.flatMap((file) => file!.traces) };
}
