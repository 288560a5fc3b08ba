import { InputError, messageOf } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import { selectTarget } from "../engine/select.ts";
import { openEnvironment } from "../runners/environment.ts";
import { openTools } from "../runners/mcp/open_tools.ts";
import { serveOverStdio } from "../runners/mcp/stdio.ts";
import { MCP_URL, mcpOf, realServerOf } from "../suite/stubs/stubs.ts";
import type { Case, Suite } from "../suite/types.ts";

/** Passes a stdio client's requests on to the server of the sample that is under way. */
export async function relayMcp(url: string): Promise<void> {
  const { openUpstream } = await import("../runners/mcp/upstream.ts");
  const upstream = await openUpstream({ url }).catch((error) => {
    throw new InputError({
      message: `Cannot reach the MCP server at ${MCP_URL}: ${messageOf(error)}`,
      help: "that address serves one sample, while it lasts",
    });
  });
  await serveOverStdio(upstream.session());
}

/** Serves a target's tools outside any run, from the stubs of one case or from the default ones. Nothing is stored. */
export async function serveMcp(suite: Suite, options: { target?: string; case?: string }): Promise<void> {
  const served = suite.targets.filter(mcpOf);
  const target = served.length === 1 && !options.target ? served[0] : selectTarget(suite, options.target);
  if (!mcpOf(target)) {
    refuse(`the target "${target.label}" has no "mcp"`, 'give it "mcp: true", or name another with -t');
  }
  // An agent that lost the variable on the way must not get round what a check lets through.
  if (realServerOf(target) && options.case === undefined) {
    refuse(
      `${MCP_URL} is not set, and the target stands in front of a real server`,
      "in a run, have the agent pass that variable on; outside one, name a case with --case",
    );
  }
  const stubs = options.case === undefined ? suite.default_stubs : caseOf(suite, options.case).stubs;
  const tools = await openTools({ suite, target, environment: openEnvironment(suite) });
  await serveOverStdio(await tools.forSample({ stubs }));
}

function caseOf({ cases }: Suite, id: string): Case {
  return cases.find((one) => one.id === id) ??
    refuse(`there is no case "${id}"`, suggest(id, cases.map(({ id }) => id)));
}

function refuse(reason: string, help?: string): never {
  throw new InputError({ message: `Cannot serve MCP: ${reason}`, help });
}
