import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText, type Json } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { asOutput } from "../../traces/read_reply.ts";
import type { Model, Question } from "./model_api.ts";

/** Answers from the provider's `responses`, and otherwise echoes the last message, or as model `echo` the prompt. */
export async function openMock(provider: Provider): Promise<Model> {
  const responses = await Promise.all(
    (provider.responses ?? []).map(async ({ when, output }) => ({ holds: await compileCondition(when), output })),
  );
  const echoesPrompt = provider.model === "echo";

  function outputOf({ messages, prompt, input = "", variables }: Question): Json {
    const values = { prompt: prompt ?? messages.map(({ content }) => asText(content)).join("\n\n"), input, variables };
    const response = responses.find(({ holds }) => holds(values));
    if (response) return response.output;
    return echoesPrompt ? values.prompt : messages.at(-1)?.content ?? "";
  }

  return {
    ask(question) {
      const { model } = provider;
      const trace = question.tools?.length ? [{ type: "model", provider: "mock", model }] : undefined;
      const usage = echoesPrompt ? { cost_usd: 0 } : undefined;
      return { ...asOutput(outputOf(question)), trace, usage, provider: "mock", model, latency_ms: 0 };
    },
    request: (question) => [provider, question],
  };
}

async function compileCondition(when: string | undefined): Promise<(values: Record<string, unknown>) => boolean> {
  if (when === undefined) return () => true;
  const { compileExpression } = await import("../../base/lang/cel_expression.ts");
  const failure = (error: unknown): string => `Cannot evaluate the mock's condition "${when}": ${messageOf(error)}`;
  const expression = await compileExpression(when, ["prompt", "input", "variables"]).catch((error) => {
    throw new InputError({ message: failure(error), help: "write it in CEL, over prompt, input and variables" });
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
