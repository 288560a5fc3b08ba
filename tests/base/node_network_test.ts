import assert from "node:assert/strict";
import { serve } from "../../base/host/runtime/node_network.ts";

// That is how the MCP server learns that an agent has stopped waiting for a tool.
Deno.test("Node's server cancels a silent response when its client hangs up", async () => {
  const cancelled = Promise.withResolvers();
  const server = await serve("127.0.0.1", () => new Response(new ReadableStream({ cancel: cancelled.resolve })));
  const patience = new AbortController();
  const response = await fetch(`http://127.0.0.1:${server.port}`, { signal: patience.signal });
  assert.equal(response.status, 200);
  patience.abort();
  const giveUp = setTimeout(() => cancelled.reject(new Error("it was never cancelled")), 60_000);
  await cancelled.promise.finally(() => clearTimeout(giveUp)).finally(server.close);
});
