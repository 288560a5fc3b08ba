import { asText, type Json, type JsonObject } from "../../base/model/json.ts";
import { recordConversation } from "../conversation.ts";
import { readMessage } from "../messages.ts";
import { allOffered, offeredOf } from "../offered.ts";
import { markOn, readCall } from "../parts.ts";
import { reconcile } from "../reconcile.ts";
import { SUB_AGENT } from "../tool_signs.ts";
import type { Call, Message, Trace, TraceFile } from "../types.ts";
import { usageOf } from "../usage.ts";
import { nameOf, objectOf, objectsIn } from "../values.ts";

const ROLES = new Map<unknown, Message["role"]>([["system", "system"], ["user", "user"], ["agent", "assistant"]]);

/** Harbor's Agent Trajectory Interchange Format. */
export function atif(items: Json[], name: string): TraceFile | undefined {
  const isTrajectory = (item: Json): boolean => nameOf(objectOf(item).schema_version)?.startsWith("ATIF-") ?? false;
  if (items.length === 0 || !items.every(isTrajectory)) return undefined;
  return { format: "atif", traces: objectsIn(items).map((trajectory) => readTrajectory(trajectory, name)) };
}

function readTrajectory(trajectory: JsonObject, name: string): Trace {
  const id = nameOf(trajectory.trajectory_id ?? trajectory.session_id) ?? name;
  const recording = recordConversation(id, messagesOf(trajectory));
  const steps = objectsIn(trajectory.steps);
  const last = steps.findLast(({ source }) => source !== "system");
  const isContinued = nameOf(trajectory.continued_trajectory_ref) !== undefined;
  const { output: _, ...unknown } = recording.unknown ?? {};
  if (isContinued) unknown.calls ??= "the run goes on in another file";
  const totals = objectOf(trajectory.final_metrics);
  const total = usageOf({
    input: totals.total_prompt_tokens,
    output: totals.total_completion_tokens,
    cost: totals.total_cost_usd,
  });
  const trace = reconcile({
    ...recording,
    output: last?.source === "agent" && !isContinued ? textOf(last) : undefined,
    unknown,
    offered: allOffered([recording.offered, offeredOf(undefined, objectOf(trajectory.agent).tool_definitions)], []),
    // The total covers the summaries too, which are no steps.
    total: steps.some(summarises) ? undefined : total,
  });
  return total && !trace.unknown?.usage && steps.some(summarises) ? { ...trace, usage: total } : trace;
}

/** The steps, each followed by those of the sub-agents that it started. */
function messagesOf(trajectory: JsonObject): Message[] {
  const agent = objectOf(trajectory.agent);
  const embedded = Map.groupBy(objectsIn(trajectory.subagent_trajectories), (inner) => inner.trajectory_id);
  const started = new Set<Json>();
  const messages = objectsIn(trajectory.steps).flatMap((step) => {
    const message = messageOf(step, agent);
    const ids = referencesIn(step).map((reference) => reference.trajectory_id);
    if (!summarises(step) && ids.some((id) => !id || !embedded.has(id))) message.unread = SUB_AGENT;
    const inner = ids.filter((id) => !started.has(id) && started.add(id)).flatMap((id) => embedded.get(id) ?? []);
    return [message, ...inner.flatMap(subAgentMessages)];
  });
  const unstarted = objectsIn(trajectory.subagent_trajectories).filter((inner) => !started.has(inner.trajectory_id));
  return [...messages, ...unstarted.flatMap(subAgentMessages)];
}

/** What a sub-agent is asked comes from a model, and not from the user. */
function subAgentMessages(trajectory: JsonObject): Message[] {
  return messagesOf(trajectory).map((message) => message.role === "user" ? { ...message, role: "other" } : message);
}

function messageOf(step: JsonObject, agent: JsonObject): Message {
  const role = ROLES.get(step.source);
  if (!role) throw new Error(`step ${asText(step.step_id)} has no "source" of system, user or agent`);
  const calls = objectsIn(step.tool_calls).map(readCall);
  const metrics = objectOf(step.metrics);
  const message: Message = {
    role: role === "assistant" && step.llm_call_count === 0 ? "other" : role,
    text: textOf(step),
    calls,
    results: [],
    agent: nameOf(agent.name),
    model: nameOf(step.model_name ?? agent.model_name),
    usage: usageOf({ input: metrics.prompt_tokens, output: metrics.completion_tokens, cost: metrics.cost_usd }),
  };
  for (const { source_call_id, content, extra } of role === "assistant" ? resultsOf(step) : []) {
    const id = nameOf(source_call_id);
    const result: Call = { id, result: content ?? "", status: markOn(objectOf(extra)) };
    if (id !== undefined) message.results.push(result);
    // One observation, such as a terminal's screen, may answer all the calls of a step.
    else if (resultsOf(step).length === 1 && calls.length > 0) {
      for (const call of calls) message.results.push({ ...result, id: call.id });
    } else if (calls.length > message.results.length) {
      message.results.push({ ...result, id: calls[message.results.length].id });
    } else if (content && calls.length === 0) message.unread = "has the result of an action that is no tool call";
  }
  return message;
}

function textOf(step: JsonObject): string | undefined {
  return readMessage({ content: step.message }, "other")!.text;
}

function resultsOf(step: JsonObject): JsonObject[] {
  return objectsIn(objectOf(step.observation).results);
}

function referencesIn(step: JsonObject): JsonObject[] {
  return resultsOf(step).flatMap((result) => objectsIn(result.subagent_trajectory_ref));
}

/** A step in which the harness shortens the context. The agents that it starts for that only write text. */
function summarises(step: JsonObject): boolean {
  if (step.source !== "system") return false;
  if (objectOf(step.extra).context_management !== undefined) return true;
  return referencesIn(step).some((reference) => /summarization/.test(asText(reference.trajectory_path)));
}
