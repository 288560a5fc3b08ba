import { canonicalJson, isLongInteger, isObject, type Json } from "../base/model/json.ts";
import { mapJson } from "../base/model/map_json.ts";
import type { Outcome } from "../base/model/outcome.ts";

type Call = NonNullable<Outcome["calls"]>[number];

/** The OpenAI Agents SDK's span of a handoff, which format 1 counted beside the call that asked for it. */
const HANDOFF_SPAN = /^handoff to /;

/**
 * The calls of a format 1 sample, as they would be recorded today. That format had no turns, kept no mark of an error,
 * and read some arguments differently. Wherever it cannot tell, it is taken to agree with the samples of the other side.
 */
export function upgradeCalls(calls: Call[], others: Call[][]): Call[] {
  const byTool = Map.groupBy(others.flat(), ({ tool }) => tool);
  const seen = new Map<string, number>();
  const kept = calls.filter(({ tool }) => byTool.has(tool) || !HANDOFF_SPAN.test(tool));
  const upgraded = kept.map((call) => {
    const index = seen.get(call.tool) ?? 0;
    seen.set(call.tool, index + 1);
    // The call in the same place comes first, since several may have been rounded alike.
    const alike = byTool.get(call.tool) ?? [];
    const isSame = (other: Call | undefined): boolean => other !== undefined && wasReadAs(other.args, call.args);
    const today = isSame(alike[index]) ? alike[index] : alike.find(isSame);
    if (!today) return call;
    return { ...call, args: today.args, status: call.status === "ok" ? today.status : call.status };
  });
  // A sample with as many calls is the better guide, as none of its tools need be left out.
  const distance = (other: Call[]): number => Math.abs(other.length - upgraded.length);
  for (const other of others.toSorted((a, b) => distance(a) - distance(b))) {
    const turns = turnsLike(upgraded, other);
    if (turns) return upgraded.map((call) => ({ ...call, turn: turns.get(call) }));
  }
  return upgraded;
}

/** A value with its long integers as format 1 kept them. */
export function rounded(value: Json | undefined): Json | undefined {
  return mapJson(value, (leaf) => isLongInteger(leaf) ? Number(leaf.rawJSON) : leaf);
}

/** Whether format 1 may hold `old` for these arguments: rounded, in a framework's wrapper, as text, or not at all. */
function wasReadAs(args: Json | undefined, old: Json | undefined): boolean {
  if (old === undefined || old === null) return true;
  if (canonicalJson(old) === canonicalJson(rounded(args))) return true;
  if (typeof old === "string") {
    // Of text in a redacted export, only a digest is left.
    return typeof args === "object" &&
      (old.startsWith("redacted-") || lettersOf(old) === lettersOf(JSON.stringify(args)));
  }
  const members = isObject(old) ? Object.entries(old) : [];
  return members.length === 1 && /^(input|args|arguments|kwargs)$/.test(members[0][0]) && isObject(members[0][1]) &&
    wasReadAs(args, members[0][1]);
}

/** Drops the ways in which JSON and Python spell the same data differently. */
function lettersOf(text: string): string {
  return text.replace(/\b(True|False)\b/g, (word) => word.toLowerCase()).replace(/\bNone\b/g, "null")
    .replace(/[\s"'\\]/g, "");
}

/** The other sample's turns, if the places of each hold calls of the same tools. Tools whose counts differ are left out. */
function turnsLike(calls: Call[], other: Call[]): Map<Call, number | undefined> | undefined {
  const [mine, theirs] = [calls, other].map((list) => Map.groupBy(list, ({ tool }) => tool));
  const isSteady = ({ tool }: Call): boolean => mine.get(tool)?.length === theirs.get(tool)?.length;
  const [steady, model] = [calls.filter(isSteady), other.filter(isSteady)];
  const placed = (list: Call[]): string =>
    list.map(({ tool }, index) => `${model[index].turn ?? `alone ${index}`} ${tool}`).sort().join("\n");
  if (placed(steady) !== placed(model)) return undefined;
  return new Map(steady.map((call, index) => [call, model[index].turn]));
}
