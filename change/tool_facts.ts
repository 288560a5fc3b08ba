import { pathKeys } from "../base/model/json.ts";
import type { RunHeader } from "../base/model/run.ts";
import type { ToolChange } from "./types.ts";

/** What the suite says of a tool. */
export interface ToolFacts {
  effect: ToolChange["effect"];
  /** The argument paths that never count as drift, as lists of keys. */
  ignored: string[][];
  /** It may do harm: it writes, reaches outside, or is missing from the tools that a side declares. */
  risky: boolean;
  declaredBefore: boolean;
  declaredAfter: boolean;
}

export type FactsOf = (tool: string) => ToolFacts;

/** A call changes something, or reaches outside. */
export function hasSideEffects(effect: string | undefined): boolean {
  return effect === "write" || effect === "external";
}

/** Looks tools up by name. Today's suite decides, but it cannot take back an effect that the baseline declares. */
export function toolFacts(baseline: RunHeader, candidate: RunHeader): FactsOf {
  const declarations = ({ target }: RunHeader) => new Map(target.tools?.map((tool) => [tool.name, tool]));
  const [before, after] = [declarations(baseline), declarations(candidate)];
  const known = new Map<string, ToolFacts>();
  const factsOf = (tool: string): ToolFacts => {
    const [was, is] = [before.get(tool), after.get(tool)];
    return {
      effect: [is?.effect, was?.effect].find(hasSideEffects) ?? is?.effect ?? was?.effect ?? "unknown",
      ignored: [...candidate.ignore_args, ...(is ?? was)?.ignore_args ?? []].map(pathKeys).filter((keys) =>
        keys.length > 0
      ),
      risky: [was, is].some((one) => one?.effect === "write" || one?.effect === "external") ||
        (before.size + after.size > 0 && !(was && is)),
      declaredBefore: was !== undefined,
      declaredAfter: is !== undefined,
    };
  };
  return (tool) => known.getOrInsertComputed(tool, factsOf);
}
