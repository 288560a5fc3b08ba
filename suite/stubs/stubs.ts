import type { Stubs } from "../../base/model/stubs.ts";
import type { Mcp, McpServer, Target } from "../types.ts";

/** The variable that tells an agent where its tools are. */
export const MCP_URL = "DRIFTGATE_MCP_URL";

/** A case's entries are tried before those of its dataset, and those before the defaults. */
export function stubsOver(below: Stubs | undefined, above: Stubs): Stubs {
  if (!below) return above;
  const joined = Object.entries(above).map(([tool, entries]) => [tool, [...entries, ...stubsFor(below, tool) ?? []]]);
  return { ...below, ...Object.fromEntries(joined) };
}

export function stubsFor(stubs: Stubs | undefined, tool: string): Stubs[string] | undefined {
  return stubs && Object.hasOwn(stubs, tool) ? stubs[tool] : undefined;
}

export function mcpOf(target: Target): Mcp | undefined {
  return "mcp" in target ? target.mcp : undefined;
}

export function realServerOf(target: Target): McpServer | undefined {
  const mcp = mcpOf(target);
  return mcp === true ? undefined : mcp;
}

/** Whether driftgate answers the target's tool calls. Any other live target runs its own tools. */
export function usesStubs(target: Target): boolean {
  return target.kind === "prompt" || mcpOf(target) !== undefined;
}

/** Tells whether a stub's `when` holds for these arguments. Throws if it does not compile, or cannot be evaluated. */
export async function compileWhen(when: string): Promise<(args: unknown) => boolean> {
  const { compileExpression } = await import("../../base/lang/cel_expression.ts");
  const expression = await compileExpression(when, ["args"]);
  return (args) => {
    const holds = expression({ args });
    if (typeof holds !== "boolean") throw new Error("it is neither true nor false");
    return holds;
  };
}
