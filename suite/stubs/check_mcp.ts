import type { Part } from "../part.ts";
import type { Mcp } from "../types.ts";

/** Refuses a target's `mcp` that could serve no tool. */
export function checkMcp(target: Part): void {
  const part = target.get("mcp");
  const mcp = part.value as Mcp | undefined;
  if (mcp === undefined) return;
  if (mcp === true) {
    if (target.get("tools").items().length > 0) return;
    part.fail('"mcp: true" serves the declared tools, and this target declares none', 'list them under "tools"');
  }
  const { command, url, headers } = mcp as Exclude<Mcp, true>;
  if (!command === !url) {
    const help = 'give one of the two for a real server, or write "mcp: true" to serve stubs alone';
    part.fail(`"mcp" has ${url ? 'both "command" and "url"' : 'neither "command" nor "url"'}`, help, "key");
  }
  if (headers && !url) part.get("headers").fail('"headers" go only to a "url"', "remove them", "key");
  if (url && !/^(https?:\/\/|\$\{ENV:)/i.test(url)) {
    part.get("url").fail('"url" is not an HTTP address', 'write it like "http://127.0.0.1:8000/mcp"');
  }
}
