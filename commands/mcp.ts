import { command } from "../base/cli/command.ts";
import { variable } from "../base/host/environment.ts";
import { MCP_URL } from "../suite/stubs/stubs.ts";
import { SUITE_FLAGS } from "./_flags.ts";

export default command({
  details: `An agent starts it as its stdio server. In a run it needs ${MCP_URL}, and serves that sample. ` +
    "Without that variable it serves the suite's stubs, and records nothing.",
  flags: {
    ...SUITE_FLAGS,
    target: { type: "string", short: "t", value: "TARGET", help: "Outside a run: whose tools to serve" },
    case: { type: "string", value: "ID", help: "Outside a run: whose stubs answer (default: the suite's defaults)" },
  },
  async run({ flags }) {
    // The npm package asks for the MCP libraries, which --help does not need.
    const { relayMcp, serveMcp } = await import("../workflow/serve_mcp.ts");
    const url = variable(MCP_URL);
    if (url) await relayMcp(url);
    else await serveMcp(await (await import("../workflow/open_suite.ts")).openSuite(flags), flags);
    // Standard output is the protocol's.
    return { json: {} };
  },
});
