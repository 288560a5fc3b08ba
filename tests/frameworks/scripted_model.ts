import { modelServer } from "../support/model_server.ts";

export const ANSWER = "Order A17 is refunded.";

/** What the model asks for, turn by turn. It leaves out a turn whose tool the agent does not offer. */
const SCRIPT = [
  [["find_order", { order: "A17" }], ["find_customer", { email: "ada@example.com" }]],
  [["find_order", { order: "Z99" }]],
  [["transfer_to_refunds", {}]],
  [["transfer_to_agent", { agent_name: "refunds" }]],
  [["issue_refund", { order: "A17", amount: 40 }]],
  [["close_account", { email: "ada@example.com" }]],
];

const BODIES = {
  "/v1/chat/completions": (id, calls) => ({
    id,
    object: "chat.completion",
    created: 1,
    choices: [{
      index: 0,
      finish_reason: calls ? "tool_calls" : "stop",
      message: {
        role: "assistant",
        content: calls ? null : ANSWER,
        tool_calls: calls?.map(({ id, name, input }) => ({
          id,
          type: "function",
          function: { name, arguments: JSON.stringify(input) },
        })),
      },
    }],
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  }),

  "/v1/responses": (id, calls, { instructions, tools }) => ({
    id,
    instructions,
    tools,
    object: "response",
    created_at: 1,
    status: "completed",
    output: calls?.map(({ id, name, input }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: JSON.stringify(input),
      status: "completed",
    })) ?? [{
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text: ANSWER, annotations: [] }],
    }],
    usage: {
      input_tokens: 10,
      output_tokens: 5,
      total_tokens: 15,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }),

  "/v1/messages": (id, calls) => ({
    id,
    type: "message",
    role: "assistant",
    content: calls?.map((call) => ({ type: "tool_use", ...call })) ?? [{ type: "text", text: ANSWER }],
    stop_reason: calls ? "tool_use" : "end_turn",
    usage: { input_tokens: 10, output_tokens: 5 },
  }),
};

/** A model on loopback that takes one support agent through the script, in whichever API the agent speaks. */
export function scriptedModel() {
  const remaining = [...SCRIPT];
  let offered;
  return modelServer(({ url, body }, number) => {
    // A request that continues a thread names no tools.
    offered = body.tools?.map((tool) => (tool.function ?? tool).name) ?? offered;
    while (remaining.length > 0 && !offered.includes(remaining[0][0][0])) remaining.shift();
    const calls = remaining.shift()?.map(([name, input], i) => ({ id: `call_${number}_${i}`, name, input }));
    return { model: "loopback", ...BODIES[url.pathname](`reply_${number}`, calls, body) };
  });
}
