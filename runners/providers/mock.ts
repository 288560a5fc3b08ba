import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText, tryJson } from "../../base/model/json.ts";
import type { Message, Provider } from "../../base/model/provider.ts";
import { asOutput } from "../../traces/read_reply.ts";
import { toolsById } from "./history.ts";
import type { Model, Question } from "./model_api.ts";
import { replyOf } from "./reply.ts";

type MockResponse = NonNullable<Provider["responses"]>[number];

const READABLE = ["prompt", "input", "variables", "messages", "results"];

/** Answers from the provider's `responses`, and otherwise echoes the last message, or as model `echo` the prompt. */
export async function openMock(provider: Provider): Promise<Model> {
  const responses = await Promise.all(
    (provider.responses ?? []).map(async (response) => ({ ...response, holds: await compileCondition(response.when) })),
  );
  const echoesPrompt = provider.model === "echo";

  function responseTo(question: Question): MockResponse {
    const { messages, input = "", variables } = question;
    const { prompt = messages.map(({ content }) => asText(content)).join("\n\n") } = question;
    const results = resultsOfTurn(messages);
    const response = responses.find(({ holds }) => holds({ prompt, input, variables, messages, results }));
    return response ?? { output: echoesPrompt ? prompt : messages.at(-1)?.content ?? "" };
  }

  return {
    ask(question) {
      const { output = "", tool_calls = [] } = responseTo(question);
      const calls = tool_calls.map(({ name, args = {} }) => (
        { name, input: args, raw: { type: "function", function: { name, arguments: asText(args) } } }
      ));
      const usage = echoesPrompt ? { cost_usd: 0 } : undefined;
      const reply = replyOf({ text: calls.length > 0 ? asText(output) : "", calls, usage }, question, provider);
      return { ...reply, ...calls.length === 0 && asOutput(output), latency_ms: 0 };
    },
    request: (question) => [provider, question],
  };
}

/** What the tools returned since the user last spoke. */
function resultsOfTurn(messages: Message[]): object[] {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  const tools = toolsById(turn);
  return turn.filter(({ role }) => role === "tool").map(({ tool_call_id, content, is_error = false }) => ({
    tool: tools.get(tool_call_id) ?? "",
    result: typeof content === "string" ? tryJson(content) ?? content : content,
    is_error,
  }));
}

async function compileCondition(when: string | undefined): Promise<(values: Record<string, unknown>) => boolean> {
  if (when === undefined) return () => true;
  const { compileExpression } = await import("../../base/lang/cel_expression.ts");
  const failure = (error: unknown): string => `Cannot evaluate the mock's condition "${when}": ${messageOf(error)}`;
  const expression = await compileExpression(when, READABLE).catch((error) => {
    throw new InputError({ message: failure(error), help: `write it in CEL, over ${READABLE.join(", ")}` });
  });
  return (values) => {
    try {
      const holds = expression(values);
      if (typeof holds !== "boolean") throw new Error("it is neither true nor false");
      return holds;
    } catch (error) {
      throw new Error(failure(error));
    }
  };
}
