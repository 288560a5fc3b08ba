// An agent on the first generation of the TypeScript MCP client, which reads its server's address from a variable.
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export async function answer() {
  const shop = new Client({ name: "support", version: "1" });
  await shop.connect(new StreamableHTTPClientTransport(new URL(process.env.DRIFTGATE_MCP_URL)));
  const { content } = await shop.callTool({ name: "find_order", arguments: { order: "A17" } });
  await shop.close();
  return content[0].text;
}
