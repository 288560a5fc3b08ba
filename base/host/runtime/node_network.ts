import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, createConnection } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Handler, Runtime } from "./types.ts";

export async function serve(hostname: string, handle: Handler): ReturnType<Runtime["serve"]> {
  // As on Deno, the server sets no time limit: a sample has its own.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, async (incoming, outgoing) => {
    const gone = new AbortController();
    outgoing.on("close", () => {
      if (!outgoing.writableFinished) gone.abort();
      if (!server.listening) server.closeIdleConnections();
    });
    try {
      await respond(outgoing, await handle(requestOf(incoming, gone.signal)));
    } catch {
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(500).end();
    }
  });
  await once(server.listen(0, hostname), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close: () => new Promise((resolve) => server.close(() => resolve())),
  };
}

function requestOf(incoming: IncomingMessage, signal: AbortSignal): Request {
  const { method, url, headers: { host = "localhost" }, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).flatMap(([name, values]) => values!.map((value) => [name, value]));
  // A handler that stops reading must still be able to answer.
  const chunks = incoming.iterator({ destroyOnReturn: false });
  const body = method === "GET" || method === "HEAD" ? null : ReadableStream.from(chunks);
  return new Request(`http://${host}${url}`, { method, headers, body, signal, duplex: "half" } as RequestInit);
}

async function respond(outgoing: ServerResponse, { status, headers, body }: Response): Promise<void> {
  outgoing.writeHead(status, [...headers].flat()).flushHeaders();
  // Piped as it is, a body would learn that the client has gone only with its next chunk.
  if (body) await pipeline(Readable.fromWeb(body as never), outgoing);
  else outgoing.end();
  // Whatever the handler left unread would hold the connection open.
  outgoing.req.resume();
}

export async function connect(hostname: string, port: number): Promise<void> {
  // A URL has brackets round an IPv6 address.
  const socket = createConnection(port, hostname.replace(/^\[|\]$/g, ""));
  await once(socket, "connect").finally(() => socket.destroy());
}
