import type { Change, Detail, ToolCall } from "./types.ts";

// A change document holds its details only for a policy that reads them: they can be large, and private.

/** What a document holds. One that does not say so, as an older version's does not, is told by its content. */
export function detailsIn(change: Change): Detail[] {
  if (change.holds) return change.holds;
  const hasCallWith = (field: keyof ToolCall): boolean => change.calls.some((call) => field in call);
  const found: Record<Detail, unknown> = {
    statuses: hasCallWith("status"),
    results: hasCallWith("result"),
    user_words: hasCallWith("user_said"),
    arguments: change.arguments,
    origins: change.arguments?.some((argument) => argument.origins),
    samples: change.samples,
    baseline: change.baseline_calls && change.baseline_samples,
  };
  return (Object.keys(found) as Detail[]).filter((detail) => found[detail]);
}

/** The document without the results and users' words that a policy does not read. */
export function withoutUnreadText(change: Change, reads: readonly Detail[]): Change {
  const isUnread = (call: ToolCall): boolean =>
    ("result" in call && !reads.includes("results")) || ("user_said" in call && !reads.includes("user_words"));
  if (!change.calls.some(isUnread) && !change.baseline_calls?.some(isUnread)) return change;
  const isText = (detail: Detail): boolean => detail === "results" || detail === "user_words";
  const holds = detailsIn(change).filter((detail) => !isText(detail) || reads.includes(detail));
  const strip = (call: ToolCall): ToolCall => withoutUnread(call, holds);
  return { ...change, holds, calls: change.calls.map(strip), baseline_calls: change.baseline_calls?.map(strip) };
}

export function withoutUnread({ result, user_said, ...rest }: ToolCall, reads: readonly Detail[]): ToolCall {
  const call: ToolCall = rest;
  if (result !== undefined && reads.includes("results")) call.result = result;
  if (user_said !== undefined && reads.includes("user_words")) call.user_said = user_said;
  return call;
}
