import { createMcpHandler, type RequestId, Server } from "@modelcontextprotocol/server";
import { textOfStream } from "../../base/host/streams.ts";
import { type JsonObject, tryExact } from "../../base/model/json.ts";
import { VERSION } from "../../base/model/version.ts";
import type { ToolServer } from "./types.ts";

/** The requests, besides those about tools, that only read. No other reaches a real server. */
const READS = {
  resources: ["resources/list", "resources/templates/list", "resources/read"],
  prompts: ["prompts/list", "prompts/get"],
  completions: ["completion/complete"],
} as const;

/** Gives what the SDK asks for: a function that makes a server, for a connection or for a single HTTP request. */
export function serverFactory(tools: ToolServer): () => Server {
  const { listing } = tools;
  const reads = Object.entries(READS).filter(([capability]) => listing.capabilities?.[capability as "prompts"]);
  const capabilities = { tools: {}, ...Object.fromEntries(reads.map(([capability]) => [capability, {}])) };
  // Over HTTP, word that a client has stopped waiting comes to another server than the call did.
  const waiting = new Map<RequestId | undefined, AbortController>();

  return () => {
    const server = new Server({ name: "driftgate", version: VERSION }, {
      capabilities,
      instructions: listing.instructions,
    });
    server.setRequestHandler("tools/list", () => ({ tools: listing.tools }));
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { id, signal } }) => {
      const cancelled = new AbortController();
      waiting.set(id, cancelled);
      try {
        const args = (params.arguments ?? {}) as JsonObject;
        return await tools.call(params.name, args, AbortSignal.any([signal, cancelled.signal]));
      } finally {
        waiting.delete(id);
      }
    });
    server.setNotificationHandler("notifications/cancelled", ({ params }) => waiting.get(params.requestId)?.abort());
    for (const method of reads.flatMap(([, methods]) => methods)) {
      server.setRequestHandler(method, ({ params }, { mcpReq }) => tools.read(method, params, mcpReq.signal) as never);
    }
    return server;
  };
}

/** Speaks Streamable HTTP, in every revision of the protocol that the SDK knows. */
export function httpHandler(
  tools: ToolServer,
): { handle(request: Request): Promise<Response>; close(): Promise<void> } {
  // A stream starts at once, so its end shows when a client stops waiting.
  const { fetch, close } = createMcpHandler(serverFactory(tools), { responseMode: "sse" });
  return {
    async handle({ url, method, headers, body }) {
      // Without the request's signal, which Deno aborts on success too, and warns of.
      const request = new Request(url, { method, headers });
      if (method !== "POST") return await fetch(request);
      // Read here, so that long integers keep their digits.
      const parsedBody = tryExact(await textOfStream(body));
      if (parsedBody === undefined) return new Response("The request is not JSON", { status: 400 });
      return await fetch(request, { parsedBody });
    },
    close,
  };
}
