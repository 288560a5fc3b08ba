import { declaredTools, toolsNamedBy } from "../../suite/misspelt_tools.ts";
import type { Version } from "./types.ts";

const REMEDY = 'have it report its own calls under "trace" ([] for none), or set "capture"';

/**
 * The server's record stands for all the calls of an agent that reports none. This says why it cannot, where the suite
 * shows that the agent may have tools besides those that are `served`.
 */
export function doubtOfOwnTools(
  { suite, target }: Version,
  served: string[],
  wasCaptured: boolean,
): string | undefined {
  const declared = declaredTools(suite);
  const forbidden = suite.cases.filter(({ targets }) => targets?.includes(target.label) ?? true)
    .flatMap(({ assertions }) => assertions.flatMap(({ prohibition, spec }) => prohibition ? toolsNamedBy(spec) : []));
  // Another target's tool is one that this target lacks.
  const tools = [...target.tools?.map(({ name }) => name) ?? [], ...forbidden.filter((one) => !declared.includes(one))];
  const own = tools.find((tool) => !served.includes(tool));
  if (own !== undefined) return `only calls to the MCP server were seen, and it has no tool "${own}"; ${REMEDY}`;
  if (wasCaptured) {
    return `only calls to the MCP server were seen, while the baseline had the agent's own captured too; ${REMEDY}`;
  }
}
