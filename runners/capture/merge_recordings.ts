import { canonicalJson } from "../../base/model/json.ts";
import type { Offered, Step } from "../../base/model/sample.ts";
import { worse } from "../../traces/call_result.ts";
import { lacksResult } from "./step_log.ts";
import type { Recording } from "./types.ts";

/** Lists each distinct prompt and tool once. A part that none of the offers records stays absent. */
export function mergeOffered(offers: (Offered | undefined)[]): Offered | undefined {
  function distinct<T>(lists: (T[] | undefined)[]): T[] | undefined {
    const recorded = lists.filter((list) => list !== undefined);
    if (recorded.length === 0) return undefined;
    return [...new Map(recorded.flat().map((item) => [canonicalJson(item), item])).values()];
  }
  const system_prompts = distinct(offers.map((offer) => offer?.system_prompts));
  const tools = distinct(offers.map((offer) => offer?.tools));
  return system_prompts || tools ? { system_prompts, tools } : undefined;
}

/** One account of a run that both the proxy and spans tell of. The spans add what did not pass through the proxy. */
export function mergeRecordings(proxy: Recording, spans: Recording): Recording {
  if (!proxy.trace || !spans.trace) {
    return { ...spans, ...proxy, trace: proxy.trace ?? spans.trace, problem: proxy.problem ?? spans.problem };
  }
  const trace = withCallsOf(spans.trace, proxy.trace);
  const spansSeeMore = modelCalls(spans.trace) > modelCalls(proxy.trace);
  const unknown = { ...proxy.unknown, ...(spansSeeMore || trace.length > proxy.trace.length) && spans.unknown };
  if (!trace.some(lacksResult)) delete unknown.results;
  return {
    ...proxy,
    trace,
    usage: spansSeeMore ? spans.usage : proxy.usage,
    unknown: Object.keys(unknown).length > 0 ? unknown : undefined,
    offered: spansSeeMore ? mergeOffered([proxy.offered, spans.offered]) : proxy.offered,
    problem: proxy.problem ?? spans.problem,
  };
}

function modelCalls(steps: Step[]): number {
  return steps.filter(({ type }) => type === "model").length;
}

/** A call that only spans show goes after the one before it that both show, in a turn that the proxy has not used. */
function withCallsOf(spanSteps: Step[], proxySteps: Step[]): Step[] {
  const unmatched = Map.groupBy(proxySteps.filter(({ type }) => type === "tool"), ({ name }) => name);
  const lastTurn = proxySteps.reduce((highest, { turn = 0 }) => Math.max(highest, turn), 0);
  const added = new Map<Step | undefined, Step[]>();
  let previous: Step | undefined = proxySteps[0]?.type === "user" ? proxySteps[0] : undefined;

  for (const call of spanSteps.filter(({ type }) => type === "tool")) {
    const namesakes = unmatched.get(call.name) ?? [];
    const args = canonicalJson(call.input);
    const at = namesakes.findIndex(({ input }) => call.input === undefined || canonicalJson(input) === args);
    if (at < 0) {
      const own = { ...call, turn: call.turn === undefined ? undefined : lastTurn + 1 + call.turn };
      if (!added.get(previous)?.push(own)) added.set(previous, [own]);
      continue;
    }
    [previous] = namesakes.splice(at, 1);
    previous.output ??= call.output;
    // The words that a model was sent may not show that the tool failed.
    previous.status = worse(previous.status, call.status);
  }
  return [...added.get(undefined) ?? [], ...proxySteps.flatMap((step) => [step, ...added.get(step) ?? []])];
}
