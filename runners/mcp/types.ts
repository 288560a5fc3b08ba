import type { CallToolResult, Result, ServerCapabilities, Tool } from "@modelcontextprotocol/server";
import type { JsonObject } from "../../base/model/json.ts";
import type { Suite, Target } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";

export type { CallToolResult, Tool };

/** A target as one commit has it. */
export interface Version {
  suite: Suite;
  target: Target;
  environment: Environment;
}

/** What a server says of itself before any call. */
export interface Listing {
  tools: Tool[];
  instructions?: string;
  capabilities?: ServerCapabilities;
}

/** What answers an agent's requests: a real server, or a sample's stubs in front of one. */
export interface ToolServer {
  listing: Listing;
  /** `signal` aborts when the caller stops waiting. */
  call(tool: string, args: JsonObject, signal: AbortSignal): Promise<CallToolResult>;
  /** Answers a request for resources or prompts. */
  read(method: string, params: Record<string, unknown> | undefined, signal: AbortSignal): Promise<Result>;
  close(): Promise<void>;
}
