// An agent that offers a model its MCP server's tools, and runs the calls that the model asks for.
import { connect } from "./support.ts";

const client = await connect(Deno.env.get("DRIFTGATE_MCP_URL"));
const tools = (await client.listTools()).tools.map(({ name, description, inputSchema: parameters }) => (
  { type: "function", function: { name, description, parameters } }
));
const messages = [{ role: "user", content: "Find A17." }];
do {
  for (const { id, function: call } of messages.at(-1).tool_calls ?? []) {
    const { content } = await client.callTool({ name: call.name, arguments: JSON.parse(call.arguments) });
    messages.push({ role: "tool", tool_call_id: id, content: content[0].text });
  }
  const body = JSON.stringify({ model: "loopback", messages, tools });
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${Deno.env.get("OPENAI_BASE_URL")}/chat/completions`, {
    method: "POST",
    headers,
    body,
  });
  messages.push((await response.json()).choices[0].message);
} while (messages.at(-1).tool_calls);
console.log(messages.at(-1).content);
await client.close();
