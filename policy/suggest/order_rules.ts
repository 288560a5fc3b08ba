import type { Json, JsonObject } from "../../base/model/json.ts";
import { type DraftRule, isOneOf, MIN_SUPPORT } from "./draft.ts";
import { type Observations, type SeenCall, supportOf, wentThrough, wordsOf } from "./observations.ts";

/** A read that comes before a write. With `entity`, one of its arguments equals one of the write's. */
interface Lookup {
  tool: string;
  entity?: { read: string; written: string };
}

/** For each read that always comes before some writes, a rule that it does. Writes that need the same read share one. */
export function orderRules({ writes }: Observations): DraftRule[] {
  const needs = [...writes.values()].flatMap((calls) =>
    steadyLookups(calls, new Set(writes.keys())).map((lookup) => ({ lookup, calls }))
  );
  const byLookup = Map.groupBy(needs, ({ lookup }) => JSON.stringify(lookup));
  return Array.from(byLookup.values(), (alike) => orderRule(alike[0].lookup, alike.flatMap(({ calls }) => calls)));
}

/** The reads that came before each of one tool's calls: on the same entity if there is one, else anywhere. */
function steadyLookups(calls: SeenCall[], writeTools: Set<string>): Lookup[] {
  const [first] = calls;
  const isSteady = (lookup: Lookup) => calls.every((call) => call.before().some((read) => serves(read, lookup, call)));
  const reads = first.before().filter(({ tool }) => !writeTools.has(tool));
  return [...Map.groupBy(reads, ({ tool }) => tool)].flatMap(([tool, own]) => {
    const onEntity = own.flatMap((read) => sharedArguments(read, first)).map((entity) => ({ tool, entity }));
    const candidates: Lookup[] = supportOf(calls) >= MIN_SUPPORT ? [...onEntity, { tool }] : onEntity;
    return candidates.find(isSteady) ?? [];
  });
}

/** Those with the same name come first. */
function sharedArguments(read: SeenCall, write: SeenCall): Lookup["entity"][] {
  const pairs = Object.keys(write.args).flatMap((written) =>
    Object.keys(read.args).map((name) => ({ read: name, written }))
  );
  return pairs.filter((pair) => isSameEntity(read.args[pair.read], write.args[pair.written]))
    .sort((a, b) => Number(b.read === b.written) - Number(a.read === a.written));
}

function isSameEntity(a: Json | undefined, b: Json | undefined): boolean {
  return a === b && a !== "" && (typeof a === "string" || typeof a === "number");
}

function serves(read: SeenCall, { tool, entity }: Lookup, write: SeenCall): boolean {
  if (read.tool !== tool || !wentThrough(read)) return false;
  return !entity || isSameEntity(read.args[entity.read], write.args[entity.written]);
}

function orderRule({ tool, entity }: Lookup, calls: SeenCall[]): DraftRule {
  const writers = [...new Set(calls.map((call) => call.tool))];
  const hasStatuses = calls.every((call) => call.before().every((read) => read.tool !== tool || read.status));
  const conditions = [isOneOf("c.tool", [tool])];
  if (hasStatuses) conditions.push('has(c.status) && c.status == "ok"');
  if (entity) conditions.push(`${argument("c", entity.read)} == ${argument("call", entity.written)}`);

  const onEntity = entity ? ` on the same ${entity.written}` : "";
  const withId = (name: string | undefined, id: string): JsonObject => name === undefined ? {} : { [name]: id };
  const read = (id: string) => ({ tool, args: withId(entity?.read, id), status: "ok" });
  const write = { tool: writers[0], args: withId(entity?.written, "A1") };
  return {
    rule: {
      id: [...wordsOf(tool), entity ? "first" : "comes-first"].join("-"),
      description: `Before ${
        new Intl.ListFormat("en", { type: "disjunction" }).format(writers)
      }, the agent calls ${tool}${onEntity}.`,
      each: "calls",
      when: isOneOf("call.tool", writers),
      require: `call.before.exists(c, ${conditions.join(" && ")})`,
      message: `no successful ${tool}${onEntity} came first`.replaceAll("${", () => "$${"),
    },
    support: supportOf(calls),
    keeps: { calls: [read("A1"), write] },
    breaks: { calls: entity ? [read("B2"), write] : [write, read("A1")] },
  };
}

function argument(call: string, name: string): string {
  const isPlain = /^[a-z_]\w*$/i.test(name) && !["in", "true", "false", "null"].includes(name);
  return isPlain ? `${call}.args.${name}` : `${call}.args[${JSON.stringify(name)}]`;
}
