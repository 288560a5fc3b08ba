import { canonicalJson } from "../base/model/json.ts";
import type { RunHeader } from "../base/model/run.ts";
import type { CasePair } from "./case_results.ts";
import { compareOfferedTools } from "./offered.ts";
import type { ToolChange } from "./types.ts";

type Definition = Pick<ToolChange, "offered" | "baseline_offered" | "description_changed" | "schema_changed">;

/** What the two sides told their models of each tool. */
export interface ToolDefinitions {
  of(tool: string): Definition;
  /** The tools that are newly offered or described in another way, whether or not they were called. */
  changed: string[];
}

/** What was captured says what a model saw, and so comes before what the suite declares. */
export function compareDefinitions(pairs: CasePair[], baseline: RunHeader, candidate: RunHeader): ToolDefinitions {
  const captured = compareOfferedTools(pairs);
  const declarations = ({ target: { tools } }: RunHeader) => tools && new Map(tools.map((tool) => [tool.name, tool]));
  const [before, after] = [declarations(baseline), declarations(candidate)];
  // Every captured tool says alike which sides recorded their tools.
  const [first] = captured.values();

  function of(tool: string): Definition {
    const seen = captured.get(tool);
    const [was, is] = [before?.get(tool), after?.get(tool)];
    const declared = was && is && {
      description: was.description !== is.description,
      schema: canonicalJson(was.args_schema) !== canonicalJson(is.args_schema),
    };
    const definition: Definition = {
      offered: first?.in_candidate === undefined ? after?.has(tool) : seen?.in_candidate ?? false,
      baseline_offered: first?.in_baseline === undefined ? before?.has(tool) : seen?.in_baseline ?? false,
      description_changed: seen?.description_changed ?? declared?.description,
      schema_changed: seen?.schema_changed ?? declared?.schema,
    };
    return Object.fromEntries(Object.entries(definition).filter(([, known]) => known !== undefined));
  }

  return { of, changed: [...captured.keys(), ...after?.keys() ?? []].filter((tool) => isChanged(of(tool))) };
}

function isChanged({ offered, baseline_offered, description_changed, schema_changed }: Definition): boolean {
  return Boolean((offered && baseline_offered === false) || description_changed || schema_changed);
}
