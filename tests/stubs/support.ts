// Agents on the protocol's own TypeScript client, and a real server to stand in front of.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

export async function connect(url, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  return client;
}

/** A function target that runs `act` with a connected client. */
export const acting = (act, more) => ({
  kind: "function",
  mcp: true,
  async call(request) {
    const client = await connect(request.mcp_url, more?.client);
    try {
      return await act(client, request);
    } finally {
      await client.close();
    }
  },
  ...more?.target,
});

/** Makes each call that the input lists, as `[name, arguments]`, and answers with what it was told. */
export async function callAll(client, { input }) {
  const told = [];
  for (const [name, args] of input) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    told.push(`${isError ? "failed: " : ""}${content[0].text}`);
  }
  return told.join(" | ") || "nothing";
}

/** The same as a command. It makes the calls in the file `calls.json` too, where there is one. */
export const CALLER = [
  ...[Deno.execPath(), "run", "-A", "--quiet", "--no-check", "--config", join(ROOT, "deno.json")],
  join(ROOT, "tests/stubs/caller.ts"),
];

export const callsOf = ({ trace }) =>
  trace.filter(({ type }) => type === "tool").map(({ name, input, output, status }) => [name, input, output, status]);

/** A server on loopback whose tools have these annotations, listed in two pages. `calls` lists those that reached it. */
export function realServer(annotated, verb = "Does") {
  const [calls, headers] = [[], []];
  const tools = Object.entries(annotated).map(([name, annotations]) => (
    { name, description: `${verb} ${name}`, inputSchema: { type: "object" }, annotations }
  ));
  const handler = createMcpHandler(() => {
    const capabilities = { tools: {}, resources: {} };
    const server = new Server({ name: "shop", version: "1" }, { capabilities, instructions: "Be careful." });
    server.setRequestHandler(
      "tools/list",
      ({ params }) => params?.cursor ? { tools: tools.slice(1) } : { tools: tools.slice(0, 1), nextCursor: "rest" },
    );
    server.setRequestHandler("resources/read", ({ params: { uri } }) => ({ contents: [{ uri, text: "30 days" }] }));
    server.setRequestHandler("tools/call", ({ params: { name, arguments: args } }) => {
      calls.push(name);
      if (args?.bad) throw Object.assign(new Error("Bad argument"), { code: -32602 });
      return { content: [{ type: "text", text: `real ${name}` }] };
    });
    return server;
  });
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    headers.push(request.headers.get("authorization"));
    // Deno warns of a handler that reads the request's signal.
    return handler.fetch(
      new Request(request.url, { method: request.method, headers: request.headers, body: request.body }),
    );
  });
  let stopping;
  const stop = () => stopping ??= handler.close().then(() => server.shutdown());
  return { url: `http://127.0.0.1:${server.addr.port}/mcp`, calls, headers, stop, [Symbol.asyncDispose]: stop };
}

export const READ = { readOnlyHint: true };
export const WRITE = { readOnlyHint: false, openWorldHint: false };
