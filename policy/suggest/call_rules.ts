import { canonicalJson } from "../../base/model/json.ts";
import { type DraftRule, isOneOf, MIN_SUPPORT } from "./draft.ts";
import { type Observations, type SeenCall, supportOf, wentThrough } from "./observations.ts";

/** CEL for "the call `c` did not fail". A call whose result was not recorded has no status. */
const WENT_THROUGH = '(!has(c.status) || c.status == "ok")';

export function knownToolRules({ calls, samples }: Observations): DraftRule[] {
  const tools = [...new Set(calls.map(({ tool }) => tool))].sort();
  return [{
    rule: {
      id: "only-known-tools",
      description: "The agent calls only the tools that it has called in passing samples.",
      each: "calls",
      require: "call.tool in params.known_tools",
      message: "this tool is not in known_tools",
    },
    params: { known_tools: tools },
    support: samples,
    keeps: { calls: [{ tool: tools[0] }] },
    breaks: { calls: [{ tool: "some_other_tool" }] },
  }];
}

// The next two rules go through samples, since calls that a model asks for together are not `before` each other.

/** A rule for the writes that never went through twice with the same arguments. */
export function duplicateRules({ writes }: Observations): DraftRule[] {
  const once = [...writes].filter(([, calls]) => mostInASample(calls, ({ args }) => canonicalJson(args)) <= 1);
  if (once.length === 0) return [];
  const tools = once.map(([tool]) => tool);
  const isEveryWrite = tools.length === writes.size;
  const isWrite = isEveryWrite ? "w.tool in params.write_tools" : isOneOf("w.tool", tools);
  const alike = `sample.calls.filter(c, c.tool == w.tool && c.args == w.args && ${WENT_THROUGH})`;
  const write = { tool: tools[0], args: { id: "A1" }, status: "ok" };
  return [{
    rule: {
      id: "no-repeated-writes",
      description: "A write does not go through twice with the same arguments.",
      each: "samples",
      require: `!sample.calls.exists(w, ${isWrite} && size(${alike}) > 1)`,
      message: "the same write went through twice",
    },
    params: isEveryWrite ? { write_tools: tools } : undefined,
    support: supportOf(once.flatMap(([, calls]) => calls)),
    keeps: { calls: [{ ...write, status: "error" }, write] },
    breaks: { calls: [write, write] },
  }];
}

/** A rule that caps each write at once a sample if it never came twice, and else at twice the most that was seen. */
export function capRules({ writes }: Observations): DraftRule[] {
  const usual = [...writes].filter(([, calls]) => supportOf(calls) >= MIN_SUPPORT);
  if (usual.length === 0) return [];
  const caps = usual.map(([tool, calls]): [string, number] => {
    const most = mostInASample(calls);
    return [tool, most <= 1 ? 1 : 2 * most];
  });
  const [tool, cap] = caps.reduce((a, b) => b[1] < a[1] ? b : a);
  const made = (times: number) => ({ calls: Array.from({ length: times }, (_, id) => ({ tool, args: { id } })) });
  const isOver = `size(sample.calls.filter(c, c.tool == tool && ${WENT_THROUGH})) > params.max_writes[tool]`;
  return [{
    rule: {
      id: "few-writes-in-a-sample",
      description: "A write goes through at most max_writes times in one sample.",
      each: "samples",
      require: `!params.max_writes.exists(tool, ${isOver})`,
      message: "a write went through more often than max_writes allows",
    },
    params: { max_writes: Object.fromEntries(caps) },
    support: supportOf(usual.flatMap(([, calls]) => calls)),
    remark: "A write that never came twice is capped at 1, and any other at twice the most that was seen.",
    keeps: made(cap),
    breaks: made(cap + 1),
  }];
}

/** The most of these calls, all of one kind, that went through in one sample. */
function mostInASample(calls: SeenCall[], kindOf: (call: SeenCall) => string = () => ""): number {
  const alike = Map.groupBy(calls.filter(wentThrough), (call) => `${call.sampleKey}\n${kindOf(call)}`);
  return alike.values().reduce((most, { length }) => Math.max(most, length), 0);
}
