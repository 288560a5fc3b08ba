import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { identify } from "../containers/fields.ts";
import { timesOf } from "../containers/times.ts";
import { messagesIn, readMessage, replyIn } from "../messages.ts";
import { offeredOf } from "../offered.ts";
import { tracesOfBatches } from "../span_export.ts";
import type { Facts, Span, TraceFile } from "../types.ts";
import { usageOf, usageOfResponse } from "../usage.ts";
import { nameOf, objectOf, objectsIn } from "../values.ts";

/** LangSmith's runs: listed, nested in `child_runs`, or as the SDK sends them, with a start and an end apart. */
export function langSmith(items: Json[]): TraceFile | undefined {
  const written = objectsIn(items).flatMap((item) => runsIn(item));
  if (!written.some(isRun)) return undefined;
  const pages = objectsIn(items).filter(({ cursors }) => isObject(cursors));
  if (pages.length > 0 && pages.every(({ cursors }) => objectOf(cursors).next)) {
    throw new Error("it is only part of a listing, as it ends in a cursor; fetch every page and give them together");
  }
  const runs = new Map<string, JsonObject>();
  for (const record of written) {
    const id = idOf(record);
    if (id === undefined) throw new Error("a run has no id");
    const run = runs.getOrInsert(id, {});
    for (const [key, value] of Object.entries(record)) if (!isEmpty(value) || run[key] === undefined) run[key] = value;
  }
  const spans = Array.from(runs.values(), (run) => spanOf(run, runs));
  return { format: "langsmith", traces: tracesOfBatches([{ format: "langsmith", spans }]) };
}

function isRun(run: JsonObject): boolean {
  return typeof run.run_type === "string" && idOf(run) !== undefined;
}

function idOf(run: JsonObject): string | undefined {
  return nameOf(run.id ?? run.run_id);
}

function isEmpty(value: Json): boolean {
  return value === null || (isObject(value) && Object.keys(value).length === 0);
}

function runsIn(item: JsonObject): JsonObject[] {
  const listed = [item.runs, item.post, item.patch].flatMap(objectsIn);
  if (item.run_type === undefined && listed.length > 0) return listed.flatMap(runsIn);
  const children = objectsIn(item.child_runs).map((child) => ({ ...child, parent_run_id: idOf(item) ?? null }));
  return [item, ...children.flatMap(runsIn)];
}

function spanOf(run: JsonObject, runs: Map<string, JsonObject>): Span {
  const children = Array.isArray(run.child_run_ids) ? run.child_run_ids : [];
  return {
    ...identify(run.trace_id ?? rootOf(run, runs), idOf(run), run.parent_run_id),
    name: nameOf(run.name) ?? "",
    // One tracer wrote them all, so two runs side by side are never one call seen twice.
    scope: "langsmith",
    ...timesOf(run),
    attributes: {},
    resource: objectOf(objectOf(run.extra).metadata),
    events: [],
    // The rest is a stack trace.
    error: nameOf(run.error)?.split(/\n|Traceback \(/)[0] || (run.error ? "the run failed" : undefined),
    lacksChildren: children.some((id) => !runs.has(nameOf(id) ?? "")),
    facts: factsOf(run),
  };
}

function rootOf(run: JsonObject, runs: Map<string, JsonObject>): Json | undefined {
  const seen = new Set<JsonObject>();
  let top = run;
  while (runs.has(nameOf(top.parent_run_id) ?? "") && !seen.has(top)) {
    seen.add(top);
    top = runs.get(nameOf(top.parent_run_id)!)!;
  }
  return top.trace_id ?? top.parent_run_id ?? idOf(top);
}

function factsOf(run: JsonObject): Facts {
  if (run.run_type === "llm") return modelFacts(run);
  if (run.run_type === "tool") return toolFacts(run);
  if (run.run_type === "embedding") return { kind: "embedding", usage: usageOf({ input: run.prompt_tokens }) };
  return run.parent_run_id ? {} : agentFacts(run);
}

function modelFacts(run: JsonObject): Facts {
  const [inputs, outputs, extra] = [run.inputs, run.outputs, run.extra].map(objectOf);
  const metadata = objectOf(extra.metadata);
  const [generation] = objectsIn([outputs.generations].flat(2));
  const response = objectOf(generation?.message ?? outputs);
  const message = readMessage(response, "assistant")!;
  const said = generation ? generation.message ?? generation.text : outputs.messages ?? outputs.output ?? outputs;
  const sent = inputs.messages ?? inputs.input ?? inputs.contents ?? inputs.prompts;
  const reported = usageOfResponse({ usage: outputs.usage_metadata ?? metadata.usage_metadata }) ?? message.usage ??
    usageOfResponse({ usage: objectOf(outputs.llm_output).token_usage });
  return {
    kind: "model",
    provider: nameOf(metadata.ls_provider),
    model: message.model ?? nameOf(metadata.ls_model_name ?? inputs.model),
    usage: usageOf({
      input: reported?.input_tokens ?? run.prompt_tokens,
      output: reported?.output_tokens ?? run.completion_tokens,
      cost: run.total_cost,
    }),
    prompt: () => messagesIn(Array.isArray(sent) ? sent.flat() : sent, "user"),
    reply: replyIn(said),
    finish: nameOf(objectOf(generation?.generation_info).finish_reason) ?? message.finish,
    offered: () =>
      offeredOf(inputs.system ?? inputs.instructions, objectOf(extra.invocation_params).tools ?? inputs.tools),
  };
}

function toolFacts({ name, inputs, outputs, extra }: JsonObject): Facts {
  const isText = (value: Json | undefined): boolean => typeof value === "string";
  const result = soleMember(outputs, "output");
  return {
    kind: "tool",
    tool: nameOf(name),
    call_id: nameOf(objectOf(extra).tool_call_id ?? objectOf(result).tool_call_id),
    // LangChain records the arguments as text, under `input`.
    args: isText(soleMember(inputs, "input")) ? soleMember(inputs, "input") : inputs ?? undefined,
    result,
  };
}

function soleMember(value: Json | undefined, key: string): Json | undefined {
  const keys = Object.keys(objectOf(value));
  return keys.length === 1 && keys[0] === key ? objectOf(value)[key] : value ?? undefined;
}

/** The top run holds the question, the answer or a graph's messages, and the total of the tokens. */
function agentFacts({ inputs, outputs, prompt_tokens, completion_tokens }: JsonObject): Facts {
  const { input, question, query, messages: sent } = objectOf(inputs);
  const { output, answer, messages } = objectOf(outputs);
  const reply = replyIn(messages);
  const last = messagesIn(Array.isArray(messages) ? messages.slice(-1) : undefined, "other").at(0);
  if (reply && (last?.role !== "assistant" || last.calls.length > 0)) reply.text = undefined;
  return {
    kind: "agent",
    question: nameOf(input ?? question ?? query),
    prompt: () => messagesIn(objectsIn(sent), "user"),
    answer: nameOf(output ?? answer),
    reply,
    usage: usageOf({ input: prompt_tokens, output: completion_tokens }),
  };
}
