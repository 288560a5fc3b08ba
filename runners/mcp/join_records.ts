import { canonicalJson, isObject, type Json } from "../../base/model/json.ts";
import type { OfferedTool, RawReply, Step } from "../../base/model/sample.ts";
import { readResult, worse } from "../../traces/call_result.ts";
import { markOn } from "../../traces/parts.ts";
import { decoded } from "../../traces/values.ts";
import type { Tool } from "./types.ts";

/** An agent's reply with the calls that the MCP server saw, and the agent's calls that it did not see. */
export interface Joined {
  reply: Partial<RawReply>;
  elsewhere: Step[];
}

/**
 * One account of a turn that both the agent, or its capture, and the MCP server tell of. A call that both have is
 * listed once: in the agent's place and turn, and with the server's name, arguments and result.
 */
export function joinRecords(reply: Partial<RawReply>, served: Step[], tools: Tool[]): Joined {
  const names = tools.map(({ name }) => name);
  // A step that is not well formed stays as it is, for the tool contract to report.
  const steps = (reply.trace ?? []).map((step) => isCall(step) ? { ...step } : step);
  const told = steps.filter(isCall);
  const twins = pairCalls(served, told, names);
  for (const [call, twin] of twins) {
    const { name, input, output, status } = call;
    Object.assign(twin, { name, input, output, status: worse(status, statusOf(twin)) });
  }
  const trace = withUntoldCalls(steps, served, twins);
  const paired = new Set(twins.values());
  const elsewhere = told.filter((step) => !paired.has(step));
  const unknown = { ...reply.unknown };
  if (elsewhere.every((step) => statusOf(step) !== undefined)) delete unknown.results;
  return {
    reply: {
      ...reply,
      trace,
      unknown: Object.keys(unknown).length > 0 ? unknown : undefined,
      offered: { ...reply.offered, tools: offeredTools(reply.offered?.tools, tools) },
    },
    elsewhere: elsewhere.map((step) => ({ ...step, status: statusOf(step) })),
  };
}

function isCall(step: unknown): step is Step {
  return isObject(step) && step.type === "tool" && typeof step.name === "string";
}

function statusOf(step: Step): Step["status"] {
  return readResult(step.output, step.status ?? markOn(step as object as Record<string, Json>)).status;
}

/** Frameworks put the server's name before a tool's, as in `mcp__shop__find_order`. The longest name that fits wins. */
function serverNameOf(name: string, names: string[]): string {
  if (names.includes(name)) return name;
  const fitting = names.filter((one) => name.endsWith(one) && /[_.:/-]/.test(name.at(-one.length - 1) ?? ""));
  return fitting.reduce((longest, one) => one.length > longest.length ? one : longest, fitting[0] ?? name);
}

/** Pairs by arguments first. A framework may drop or add some on the way, so the rest pair by their exact name. */
function pairCalls(served: Step[], told: Step[], names: string[]): Map<Step, Step> {
  const twins = new Map<Step, Step>();
  const free = new Set(told);
  const pairBy = (keyOf: (step: Step) => string): void => {
    const waiting = Map.groupBy([...free].reverse(), keyOf);
    for (const call of served) {
      const twin = twins.has(call) ? undefined : waiting.get(keyOf(call))?.pop();
      if (!twin) continue;
      twins.set(call, twin);
      free.delete(twin);
    }
  };
  pairBy(({ name, input }) => canonicalJson([serverNameOf(name!, names), decoded(input) ?? {}]));
  pairBy(({ name }) => name!);
  return twins;
}

/** A call that only the server saw goes before the next one that both have, or else before the answer. */
function withUntoldCalls(steps: unknown[], served: Step[], twins: Map<Step, Step>): unknown[] {
  const lastTurn = steps.filter(isCall).reduce((highest, { turn = 0 }) => Math.max(highest, turn), 0);
  const before = new Map<unknown, Step[]>();
  const untold: Step[] = [];
  for (const call of served) {
    const twin = twins.get(call);
    if (twin) before.set(twin, untold.splice(0));
    else untold.push({ ...call, turn: lastTurn + call.turn! });
  }
  const trace = steps.flatMap((step) => [...before.get(step) ?? [], step]);
  const last = trace.at(-1);
  const endsInAnswer = isObject(last) && (last.type === "final" || last.type === "model");
  return trace.toSpliced(endsInAnswer ? -1 : trace.length, 0, ...untold);
}

/** What a model was seen to be offered stands. The server's list adds the rest. */
function offeredTools(captured: OfferedTool[] | undefined, tools: Tool[]): OfferedTool[] {
  const served = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    schema: inputSchema as Json,
  }));
  const names = served.map(({ name }) => name);
  const seen = new Set(captured?.map(({ name }) => serverNameOf(name, names)));
  return [...captured ?? [], ...served.filter(({ name }) => !seen.has(name))];
}
