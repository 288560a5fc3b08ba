import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { serverFactory } from "./serve.ts";
import type { ToolServer } from "./types.ts";

/** Serves the tools on this process's standard input and output, until the client closes the input. */
export async function serveOverStdio(tools: ToolServer): Promise<void> {
  const closed = Promise.withResolvers<void>();
  // The SDK takes `onclose` for itself.
  class Transport extends StdioServerTransport {
    override close(): Promise<void> {
      return super.close().finally(closed.resolve);
    }
  }
  serveStdio(serverFactory(tools), { transport: new Transport() });
  await closed.promise;
  await tools.close();
}
