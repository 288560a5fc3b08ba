import { Client, type PriorDiscovery, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { LogTail } from "../../base/host/log_tail.ts";
import { fetchUrl, networkReason } from "../../base/host/network.ts";
import { endWithDescendants } from "../../base/host/process_tree.ts";
import { OWNER_MARK, updateWatchdog } from "../../base/host/watchdog.ts";
import { VERSION } from "../../base/model/version.ts";
import type { Listing, ToolServer } from "./types.ts";

/** Where a real server is, with every variable filled in. */
export type Address =
  | { command: string[]; cwd: string; env: Record<string, string> }
  | { url: string; headers?: Record<string, string> };

/** A real server that has said what it offers. */
export interface Upstream {
  listing: Listing;
  /** A session of its own, which for a command is a process of its own. It starts with the first request. */
  session(): ToolServer;
}

/** An older server may never answer the question of which revision it speaks. */
const PROBE_MS = 10_000;
/** The sample's own time limit ends a call. */
const NO_LIMIT_MS = 2 ** 31 - 1;

/** Asks a real server for its tools. It calls none of them. */
export async function openUpstream(address: Address): Promise<Upstream> {
  const first = await connect(address);
  try {
    const { client } = first;
    const { tools } = await client.listTools();
    const listing = { tools, instructions: client.getInstructions(), capabilities: client.getServerCapabilities() };
    const discover = client.getDiscoverResult();
    const prior: PriorDiscovery = discover ? { kind: "modern", discover } : { kind: "legacy" };
    return { listing, session: () => openSession(address, listing, prior) };
  } finally {
    await first.close();
  }
}

function openSession(address: Address, listing: Listing, prior: PriorDiscovery): ToolServer {
  let connection: Promise<Connection> | undefined;
  const request: ToolServer["read"] = async (method, { _meta, ...params } = {}, signal) => {
    const { client } = await (connection ??= connect(address, prior));
    return await client.request({ method: method as "tools/call", params }, { signal, timeout: NO_LIMIT_MS });
  };
  return {
    listing,
    call: (name, args, signal) => request("tools/call", { name, arguments: args }, signal) as never,
    read: request,
    close: async () => await connection?.then(({ close }) => close(), () => {}),
  };
}

interface Connection {
  client: Client;
  close(): Promise<void>;
}

async function connect(address: Address, prior?: PriorDiscovery): Promise<Connection> {
  const versionNegotiation = { mode: "auto", probe: { timeoutMs: PROBE_MS } } as const;
  const client = new Client({ name: "driftgate", version: VERSION }, { versionNegotiation });
  const log = new LogTail();
  const transport = "url" in address
    ? new StreamableHTTPClientTransport(new URL(address.url), {
      requestInit: { headers: address.headers },
      fetch: fetchUrl,
    })
    : await commandTransport(address, log);
  async function close(): Promise<void> {
    if ("terminateSession" in transport) await transport.terminateSession().catch(() => {});
    // The SDK ends only the process that it started, which may be a wrapper such as npx.
    const pid = "pid" in transport && transport.pid;
    await (pid ? endWithDescendants(pid, () => client.close()) : client.close());
  }
  try {
    await client.connect(transport, { prior });
    return { client, close };
  } catch (error) {
    await transport.close();
    throw new Error(log.after(networkReason(error)));
  }
}

async function commandTransport(
  { command: [command, ...args], cwd, env }: Extract<Address, { command: string[] }>,
  log: LogTail,
) {
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  // With the mark, what the command starts ends when driftgate does.
  updateWatchdog();
  const transport = new StdioClientTransport({ command, args, cwd, env: { ...env, ...OWNER_MARK }, stderr: "pipe" });
  transport.stderr!.on("data", (chunk) => log.add(String(chunk)));
  return transport;
}
