import { type LoopbackServer, serveOnLoopback } from "../../base/host/network.ts";
import { messageOf } from "../../base/model/errors.ts";
import { MCP_URL } from "../../suite/stubs/stubs.ts";
import type { Environment, LastingAddress } from "../environment.ts";
import type { SampleScope, Turn } from "../turn.ts";
import type { Tools } from "./open_tools.ts";
import { errorResult, type SampleServer } from "./sample_server.ts";
import { httpHandler } from "./serve.ts";

/** What a path leads to. */
export interface Place {
  server: SampleServer;
  /** A client has connected. */
  visited: boolean;
  handler: ReturnType<typeof httpHandler>;
}

const OUTSIDE_A_SAMPLE = "driftgate answers a tool call only during a sample: make it in the function";

/** A Model Context Protocol server on loopback, at which each sample has a path of its own. */
export class Places {
  readonly #tools: Tools;
  readonly #byPath = new Map<string, Place>();
  readonly #byScope = new WeakMap<SampleScope, Place>();
  /** The hosts that an agent reaches with no proxy. */
  readonly #direct: string;
  #http!: LoopbackServer;
  #lobby?: Promise<Place>;

  private constructor(tools: Tools, { variables: { NO_PROXY, no_proxy } }: Environment) {
    this.#tools = tools;
    this.#direct = [no_proxy ?? NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  }

  static async open(tools: Tools, environment: Environment): Promise<Places> {
    const places = new Places(tools, environment);
    places.#http = await serveOnLoopback((request) => places.#route(request));
    return places;
  }

  /** The place of the turn's sample, which the sample's variables name. */
  async of(turn: Turn): Promise<Place> {
    const { scope } = turn;
    if (this.#byScope.has(scope)) return this.#byScope.get(scope)!;
    const server = await this.#tools.forSample(turn);
    const place = { server, visited: false, handler: httpHandler(server) };
    const { path, variables } = this.#add(place);
    this.#byScope.set(scope, place);
    Object.assign(scope.variables, variables);
    scope.defer(() => {
      this.#byPath.delete(path);
      return closePlace(place);
    });
    return place;
  }

  /** Without one, a worker that reads the variable as its file loads would fall back on its real tools. */
  async lastingAddress(): Promise<LastingAddress> {
    const lobby = { ...await (this.#lobby ??= this.#openLobby()) };
    const { path, variables } = this.#add(lobby);
    const leadTo = (scope: SampleScope): void => {
      const place = this.#byScope.get(scope)!;
      place.visited ||= lobby.visited;
      this.#byPath.set(path, place);
      scope.defer(() => void this.#byPath.set(path, lobby));
    };
    return { variables, leadTo };
  }

  async close(): Promise<void> {
    await this.#lobby?.then(closePlace);
    await this.#http.close();
  }

  /** Serves workers outside their samples. No record would have a call that is made then, so it takes none. */
  async #openLobby(): Promise<Place> {
    const server = await this.#tools.forSample({});
    // Any tool may be stubbed in a later sample, and a stub need not follow its output schema.
    const tools = server.listing.tools.map((tool) => ({ ...tool, outputSchema: undefined }));
    const handler = httpHandler({
      listing: { ...server.listing, tools },
      call: () => Promise.resolve(errorResult(OUTSIDE_A_SAMPLE)),
      read: (...request) => server.read(...request),
      close: () => server.close(),
    });
    return { server, visited: false, handler };
  }

  #add(place: Place): { path: string; variables: Record<string, string> } {
    const path = `/${crypto.randomUUID()}/mcp`;
    this.#byPath.set(path, place);
    return { path, variables: { [MCP_URL]: this.#http.origin + path, NO_PROXY: this.#direct, no_proxy: this.#direct } };
  }

  async #route(request: Request): Promise<Response> {
    const place = this.#byPath.get(new URL(request.url).pathname.replace(/\/$/, ""));
    if (!place) return new Response(null, { status: 404 });
    try {
      const response = await place.handler.handle(request);
      place.visited ||= response.ok;
      return response;
    } catch (error) {
      // What was not recorded may be the very call that a rule forbids.
      place.server.fail(new Error(`Cannot read the agent's MCP request: ${messageOf(error)}`));
      return new Response(null, { status: 400 });
    }
  }
}

async function closePlace({ server, handler }: Place): Promise<void> {
  await Promise.all([server.close(), handler.close()]);
}
