import { InputError } from "../base/model/errors.ts";
import { asText, type Json } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import { compareText } from "../base/model/text.ts";
import { keysOf } from "../suite/check_slices.ts";
import type { Case, Suite, Target } from "../suite/types.ts";

/** Which cases to run. */
export interface CaseSelection {
  /** `KEY=VALUE` over the id, metadata and variables. Values of one key are alternatives; keys must all match. */
  filter?: string[];
  /** `I/N`, counting from 1. */
  shard?: string;
}

/** The target that is meant when none is named: `candidate`, `agent`, `baseline` or the only one. */
export function usualTarget({ targets }: Suite): Target | undefined {
  const usual = ["candidate", "agent", "baseline"].flatMap((name) => targets.filter(({ label }) => label === name));
  return usual[0] ?? (targets.length === 1 ? targets[0] : undefined);
}

/** The target with that label, or else the usual one. */
export function selectTarget(suite: Suite, wanted?: string): Target {
  const labels = suite.targets.map((target) => target.label);
  const found = wanted === undefined ? usualTarget(suite) : suite.targets.find(({ label }) => label === wanted);
  if (found) return found;
  throw new InputError(
    wanted === undefined
      ? { message: "Cannot choose a target: the suite has several", help: `add -t with one of ${labels.join(", ")}` }
      : { message: `Cannot find target "${wanted}" in the suite`, help: suggest(wanted, labels) },
  );
}

/** The cases that the filter and the shard leave. Leaving none is an error, since nothing would be checked. */
export function selectCases(cases: Case[], { filter = [], shard }: CaseSelection): Case[] {
  let selected = cases;
  for (const [key, conditions] of Map.groupBy(filter.map(parseCondition), ([key]) => key)) {
    const found = new Set(cases.flatMap((testCase) => valuesOf(testCase, key)));
    for (const [, value] of conditions) {
      if (found.has(value)) continue;
      const help = found.size > 0 ? suggest(value, found) : suggest(key, ["id", ...keysOf(cases)]);
      throw new InputError({
        message: `Cannot filter by ${key}=${value}: no case matches, so nothing was checked`,
        help,
      });
    }
    selected = selected.filter((testCase) => conditions.some(([, value]) => valuesOf(testCase, key).includes(value)));
  }
  if (shard !== undefined) {
    const { index, count } = parseShard(shard);
    // The forms of an edited case have one id, and stay together.
    const ordered = [...new Set(selected.map(({ id }) => id))].sort(compareText);
    const ids = new Set(ordered.filter((_, position) => position % count === index - 1));
    selected = selected.filter(({ id }) => ids.has(id));
  }
  if (selected.length === 0) {
    const help = shard ? "use fewer shards" : "loosen the filter";
    throw new InputError({ message: "Cannot run: no case is selected, so nothing was checked", help });
  }
  return selected;
}

export function parseShard(shard: string): { index: number; count: number } {
  const [index, count] = /^(\d{1,5})\/(\d{1,5})$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError({ message: `Cannot read shard "${shard}"`, help: "write I/N with I from 1 to N, like 2/4" });
}

function parseCondition(condition: string): [key: string, value: string] {
  const at = condition.indexOf("=");
  if (at > 0) return [condition.slice(0, at), condition.slice(at + 1)];
  throw new InputError({ message: `Cannot filter by "${condition}"`, help: "write KEY=VALUE, like locale=fr" });
}

function valuesOf({ id, metadata, variables }: Case, key: string): string[] {
  const holder = [metadata, variables].find((values) => Object.hasOwn(values, key));
  const values: Json[] = holder ? [holder[key]].flat() : [];
  return [...values.map(asText), ...key === "id" ? [id] : []];
}
