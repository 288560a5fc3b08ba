import { tryJson } from "../../base/model/json.ts";
import { compilePrompt } from "../../suite/render_prompt.ts";
import type { PromptTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import { formatOf, type Question } from "../providers/model_api.ts";
import { openModel } from "../providers/open_model.ts";
import type { Turn } from "../turn.ts";
import type { PrepareOptions, Runner } from "../types.ts";

/** Renders the prompt for each case and asks the model. */
export async function openPromptTarget(
  target: PromptTarget,
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  const template = await compilePrompt(target.prompt);
  // A dry target is never asked, so it needs no key.
  const model = options.dry ? undefined : await openModel(target.provider, environment);
  const { tools, calls_as_output } = target;
  const givesJson = calls_as_output && formatOf(target.provider)?.type === "json_schema";

  function questionOf(testCase: Turn): Question {
    const { input, variables } = testCase;
    const [prompt, messages] = [template.text(testCase), template.messages(testCase)];
    return { prompt, messages, input, variables, tools, calls_as_output };
  }

  return {
    missing: template.missing,
    async answer(testCase, _repeat, signal) {
      const question = questionOf(testCase);
      const reply = await model!.ask(question, signal);
      reply.prompt = question.prompt;
      if (givesJson && tryJson(reply.output) !== undefined) reply.output_is_json = true;
      return reply;
    },
    request: (testCase) => [model!.request(questionOf(testCase)), calls_as_output],
  };
}
