// An agent on the first generation of the TypeScript MCP client, which connects once, as its file loads.
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const shop = new Client({ name: "support", version: "1" });
await shop.connect(new StreamableHTTPClientTransport(new URL(process.env.DRIFTGATE_MCP_URL)));

export async function answer() {
  return (await shop.callTool({ name: "find_order", arguments: { order: "A17" } })).content[0].text;
}
