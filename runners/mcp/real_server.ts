import { InputError, messageOf } from "../../base/model/errors.ts";
import { canonicalJson } from "../../base/model/json.ts";
import { mapJson } from "../../base/model/map_json.ts";
import type { Effect } from "../../base/model/sample.ts";
import type { McpServer } from "../../suite/types.ts";
import { type Environment, requiredVariable } from "../environment.ts";
import { ENV_REFERENCE } from "../suite_secrets.ts";
import type { Tool } from "./types.ts";
import type { Address, Upstream } from "./upstream.ts";

/** The server that one commit's target stands in front of. It is not started until it is asked for. */
export class RealServer {
  readonly #name: string;
  readonly #environment: Environment;
  #upstream?: Promise<Upstream>;

  constructor(readonly settings: McpServer, label: string, environment: Environment) {
    this.#name = `the MCP server of target "${label}"`;
    this.#environment = environment;
  }

  open(): Promise<Upstream> {
    return this.#upstream ??= this.#open();
  }

  /** Whether both are started by the same words, or reached by the same request. */
  isNamedLike(other: RealServer): boolean {
    const { command } = this.settings;
    if (command || other.settings.command) return canonicalJson(command) === canonicalJson(other.settings.command);
    return canonicalJson(this.#address()) === canonicalJson(other.#address());
  }

  async #open(): Promise<Upstream> {
    const address = this.#address();
    const { openUpstream } = await import("./upstream.ts");
    try {
      return await openUpstream(address);
    } catch (error) {
      const failure = `Cannot list the tools of ${this.#name}`;
      throw new InputError({
        message: `${failure}: ${this.#environment.scrubber.message(messageOf(error))}`,
        public_message: failure,
        help: "url" in address
          ? "check that it is up, and speaks Streamable HTTP at that address"
          : "check that the command starts it from the suite's folder",
      });
    }
  }

  #address(): Address {
    const { command, url, headers } = this.settings;
    const { dir, variables } = this.#environment;
    if (command) return { command, cwd: dir, env: variables };
    const filled = (text: unknown): string =>
      String(text).replace(ENV_REFERENCE, (_, name) => requiredVariable(this.#environment, name, this.#name));
    return { url: filled(url), headers: mapJson(headers, filled) };
  }
}

/** What a server's annotations say that a tool does. By the protocol's defaults, only one that says so is a read. */
export function annotatedEffect({ annotations = {} }: Tool): Effect {
  if (annotations.readOnlyHint === true) return "read";
  return annotations.openWorldHint === true ? "external" : "write";
}
