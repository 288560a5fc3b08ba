import type { ToolDeclaration } from "../../base/model/target_info.ts";
import { UnansweredCall } from "../stubs/stubbed_tools.ts";
import { annotatedEffect, type RealServer } from "./real_server.ts";

/** What one commit says of a target's tools. A call reaches a real server only if every commit of a check allows it. */
export interface Authority {
  declared: ToolDeclaration[];
  /** The real server that this commit names. */
  server?: RealServer;
  /** It is a base commit, and not the subject's own. */
  isBase?: true;
}

/** Why a call of `tool` must not reach `server`, if it must not. */
export async function refusalOf(
  tool: string,
  server: RealServer,
  authorities: Authority[],
): Promise<UnansweredCall | undefined> {
  for (const authority of authorities) {
    if (await allows(authority, tool, server)) continue;
    return authority.isBase
      ? new UnansweredCall(
        tool,
        'it has no stub, and the base commit has it neither as a read nor as "live" on this server',
        "give it a stub: what a change lets through counts once that change is merged",
      )
      : new UnansweredCall(
        tool,
        "it has no stub, and is not known to be a read, so it was kept from the real server",
        'give it a stub, declare it with "effect: read" if it is one, or list it under "live" to let it fire',
      );
  }
}

async function allows({ declared, server: own }: Authority, tool: string, server: RealServer): Promise<boolean> {
  // Leave to write to a sandbox is no leave to write elsewhere.
  if (own?.settings.live?.includes(tool) && own.isNamedLike(server)) return true;
  const effects = declared.flatMap(({ name, effect }) => name === tool && effect || []);
  if (effects.length > 0) return effects.every((effect) => effect === "read");
  // A base commit's own server is asked, since a change may edit the annotations of its own.
  const definitions = (await own?.open())?.listing.tools.filter(({ name }) => name === tool) ?? [];
  return definitions.length > 0 && definitions.every((definition) => annotatedEffect(definition) === "read");
}
