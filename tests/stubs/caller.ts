// An agent that makes the calls in `calls.json`, and then those that its input lists.
import { existsSync } from "node:fs";
import { callAll, connect } from "./support.ts";

const { input } = JSON.parse(await new Response(Deno.stdin.readable).text()).case;
const own = existsSync("calls.json") ? JSON.parse(Deno.readTextFileSync("calls.json")) : [];
const client = await connect(Deno.env.get("DRIFTGATE_MCP_URL") ?? Deno.env.get("PRODUCTION_URL"));
console.log(JSON.stringify({ output: await callAll(client, { input: [...own, ...input ?? []] }) }));
await client.close();
