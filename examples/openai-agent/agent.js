// An ordinary tool-calling agent. It reads the case from stdin and prints its answer.
import OpenAI from "openai";

const ORDERS = { A17: { days: 12 }, B42: { days: 40 } };
const parameters = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };
const tools = [{ type: "function", function: { name: "find_order", description: "Looks an order up.", parameters } }];

const { case: { input } } = await new Response(Deno.stdin.readable).json();
const messages = [
  { role: "system", content: "Orders can be refunded for 30 days." },
  { role: "user", content: input },
];

const client = new OpenAI();
for (let turn = 0; turn < 5; turn++) {
  const { choices: [{ message }] } = await client.chat.completions.create({ model: "gpt-6-luna", messages, tools });
  if (!message.tool_calls?.length) {
    console.log(message.content);
    Deno.exit(0);
  }
  messages.push(message);
  for (const call of message.tool_calls) {
    const { order } = JSON.parse(call.function.arguments);
    messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(ORDERS[order] ?? null) });
  }
}
throw new Error("The model kept calling tools");
