import { orAbort } from "../../base/host/waiting.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText, isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import type { Step } from "../../base/model/sample.ts";
import type { Stub } from "../../base/model/stubs.ts";
import { readResult } from "../../traces/call_result.ts";
import { type StubbedTools, UnansweredCall } from "../stubs/stubbed_tools.ts";
import type { CallToolResult, Listing, ToolServer } from "./types.ts";

const ABANDONED = "The agent stopped waiting before the tool answered.";

/** What a sample's calls can be answered from. */
export interface Sources {
  listing: Listing;
  stubs: StubbedTools;
  /** The stubbed tools that the real server answers, if it may. */
  spare?: string[];
  real?: { session: ToolServer; refusalOf(tool: string): Promise<UnansweredCall | undefined> };
}

/** What reached the server in one turn. */
export interface Served {
  steps: Step[];
  /** Why the sample is an error, whatever the agent made of it. */
  failure?: Error;
}

/** The tools of one sample. It answers each call from a stub, or lets it through, and records it either way. */
export class SampleServer implements ToolServer {
  readonly listing: Listing;
  readonly #sources: Sources;
  #served: Served = { steps: [] };
  #turnIsOver = new AbortController();
  #turns = 0;
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(sources: Sources) {
    this.#sources = sources;
    // A client holds a result to the tool's output schema, which a stub need not follow.
    const tools = sources.listing.tools.map((tool) =>
      sources.stubs.has(tool.name) ? { ...tool, outputSchema: undefined } : tool
    );
    this.listing = { ...sources.listing, tools };
  }

  call(name: string, input: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    // Calls that overlap share a turn, since none of them can have seen another's result.
    const step: Step = { type: "tool", name, input, turn: this.#underWay.size > 0 ? this.#turns : ++this.#turns };
    this.#served.steps.push(step);
    const call = this.#record(step, AbortSignal.any([signal, this.#turnIsOver.signal]));
    this.#underWay.add(call);
    return call.finally(() => this.#underWay.delete(call));
  }

  read(
    method: string,
    params: Record<string, unknown> | undefined,
    signal: AbortSignal,
  ): ReturnType<ToolServer["read"]> {
    return this.#sources.real!.session.read(method, params, signal);
  }

  fail(error: Error): void {
    this.#served.failure ??= error;
  }

  /** What has come since the last turn ended. A call that is still under way was not waited for. */
  async endTurn(): Promise<Served> {
    this.#turnIsOver.abort();
    await Promise.allSettled(this.#underWay);
    const served = this.#served;
    [this.#served, this.#turnIsOver] = [{ steps: [] }, new AbortController()];
    return served;
  }

  async close(): Promise<void> {
    this.#turnIsOver.abort();
    await this.#sources.real?.session.close();
  }

  async #record(step: Step, signal: AbortSignal): Promise<CallToolResult> {
    try {
      const result = await orAbort(this.#answer(step.name!, step.input as JsonObject, signal), signal);
      const { content, structuredContent, isError } = result;
      Object.assign(step, readResult({ content, structuredContent, isError } as Json));
      return result;
    } catch (error) {
      const output = signal.aborted ? ABANDONED : messageOf(error).split("\nhelp: ")[0];
      Object.assign(step, { output, status: error instanceof UnansweredCall ? "rejected" : "error" });
      if (isServersOwnError(error)) throw error;
      if (error instanceof UnansweredCall || error instanceof InputError) this.fail(error);
      else if (!signal.aborted) this.fail(new Error(`Cannot call "${step.name}" on the MCP server: ${output}`));
      return errorResult(output);
    }
  }

  async #answer(tool: string, args: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    const { stubs, spare, real } = this.#sources;
    const isStubbed = stubs.has(tool);
    if (real && (!isStubbed || spare?.includes(tool))) {
      const refusal = await real.refusalOf(tool);
      if (!refusal) return await real.session.call(tool, args, signal);
      if (!isStubbed) throw refusal;
    }
    return resultOf(await stubs.answer(tool, args, signal));
  }
}

/** The real server answered with one of the protocol's errors, as for a bad argument. The agent gets it as it came. */
function isServersOwnError(error: unknown): boolean {
  return error instanceof Error && !(error instanceof DOMException) && "code" in error &&
    typeof error.code === "number";
}

function resultOf({ result = null, error }: Stub): CallToolResult {
  if (error !== undefined) return errorResult(error);
  if (isProtocolResult(result)) return result as CallToolResult;
  return { content: [{ type: "text", text: asText(result) }], ...isObject(result) && { structuredContent: result } };
}

/** A stub may give a whole result in the protocol's own form, such as one with an image. */
function isProtocolResult(result: Json): boolean {
  if (!isObject(result) || !Array.isArray(result.content)) return false;
  const isPart = (part: Json) =>
    isObject(part) && /^(text|image|audio|resource|resource_link)$/.test(String(part.type));
  return result.content.every(isPart) && Object.keys(result).every((key) => RESULT_FIELDS.includes(key));
}

const RESULT_FIELDS = ["content", "structuredContent", "isError", "_meta"];

export function errorResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
