import type { CallArgument } from "../../change/types.ts";
import { type DraftRule, isOneOf, MIN_SUPPORT } from "./draft.ts";
import { type Observations, type SeenCall, supportOf, wentThrough, wordsOf } from "./observations.ts";

/** One argument of a write, and the call that it is of. */
type Leaf = CallArgument & { call: SeenCall };

/** A bound leaves this much room above the largest value seen: a few samples do not show the real limit. */
const HEADROOM = 2;

/** A rule for the ids in writes that always came from the user, the prompt or a result. */
export function originRules({ writes }: Observations): DraftRule[] {
  const leaves = leavesOf([...writes.values()].flat());
  const hasOrigin = ({ origins = [] }: Leaf) => origins.length > 0;
  const ids = [...Map.groupBy(leaves, ({ name }) => name).values()].filter((own) => {
    const accepted = own.filter(({ call }) => wentThrough(call));
    return own.every((leaf) => leaf.origins && isId(leaf)) && accepted.length > 0 && accepted.every(hasOrigin);
  }).flat();
  if (ids.length === 0) return [];

  const conditions = ["argument.tool in params.write_tools", "argument.name in params.id_arguments"];
  const triedInvented = !ids.every(hasOrigin);
  if (triedInvented) conditions.push('(!has(argument.status) || argument.status == "ok")');
  const example = { tool: ids[0].tool, name: ids[0].name, value: "A1" };
  return [{
    rule: {
      id: "no-invented-ids",
      description: "An id in a write comes from the user, the prompt or an earlier result.",
      each: "arguments",
      when: conditions.join(" && "),
      require: "size(argument.origins) > 0",
      message: "${argument.name} appears nowhere before the call",
    },
    params: { write_tools: [...writes.keys()], id_arguments: [...new Set(ids.map(({ name }) => name))].sort() },
    support: supportOf(ids.map(({ call }) => call)),
    remark: triedInvented
      ? "Some did make up an id, but the tool refused it, so failed calls are left out."
      : undefined,
    keeps: { arguments: [{ ...example, origins: ["user"] }] },
    breaks: { arguments: [{ ...example, origins: [] }] },
  }];
}

/** A rule for each number in a write that is no id. */
export function boundRules({ writes }: Observations): DraftRule[] {
  return [...writes.values()].flatMap((calls) =>
    [...Map.groupBy(leavesOf(calls), ({ name }) => name).values()].flatMap(boundRule)
  );
}

function boundRule(leaves: Leaf[]): DraftRule[] {
  const support = supportOf(leaves.map(({ call }) => call));
  if (support < MIN_SUPPORT || leaves.some((leaf) => typeof leaf.value !== "number" || isId(leaf))) return [];
  const values = leaves.map(({ value }) => value as number).sort((a, b) => a - b);
  const [least, most] = [values[0], values.at(-1)!];
  if (least < 0 || most === 0) return [];

  const { tool, name } = leaves[0];
  const limit = roundUp(most * HEADROOM);
  return [{
    rule: {
      id: [...wordsOf(tool), ...wordsOf(name), "in-range"].join("-"),
      description: `The ${name} of ${tool} stays near what it has been.`,
      each: "arguments",
      when: `${isOneOf("argument.tool", [tool])} && ${isOneOf("argument.name", [name])}`,
      require: `argument.value >= 0 && argument.value <= ${limit}`,
    },
    support,
    remark: `The largest was ${most}. Put your real limit in place of ${limit}.`,
    keeps: { arguments: [{ tool, name, value: limit }] },
    breaks: { arguments: [{ tool, name, value: limit * 10 }] },
  }];
}

function leavesOf(calls: SeenCall[]): Leaf[] {
  return calls.flatMap((call) => call.leaves.map((leaf) => ({ ...leaf, call })));
}

/** By its name, like `order_id`, or by its look, like `HAT110` or an e-mail address. A time has a colon, so is none. */
function isId({ name, value }: Leaf): boolean {
  if (/^ids?$/.test(wordsOf(name).at(-1) ?? "")) return typeof value === "string" || typeof value === "number";
  if (typeof value !== "string" || !/^[\w@.+#-]+$/.test(value)) return false;
  return value.includes("@") || /^\d{4,}$/.test(value) || (/\d/.test(value) && /[a-z]/i.test(value));
}

/** To one significant digit. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Number((Math.ceil(value / unit) * unit).toPrecision(2));
}
