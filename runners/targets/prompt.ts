import { compilePrompt } from "../../suite/render_prompt.ts";
import type { Case, PromptTarget, Suite } from "../../suite/types.ts";
import { openModel, type Question } from "../providers/open_model.ts";
import { requireVariables } from "../select_cases.ts";
import type { PrepareOptions, Runner } from "../types.ts";

/** Renders the prompt for each case and asks the model. */
export async function openPromptTarget(target: PromptTarget, suite: Suite, options: PrepareOptions): Promise<Runner> {
  const template = await compilePrompt(target.prompt);
  requireVariables(suite, target, (testCase) => template.missing(testCase));
  // A dry target is never asked, so it needs no key.
  const model = options.dry ? undefined : await openModel(target.provider, suite);
  const { tools, calls_as_output } = target;

  function questionOf(testCase: Case): Question {
    const { input, variables } = testCase;
    const [prompt, messages] = [template.text(testCase), template.messages(testCase)];
    return { prompt, messages, input, variables, tools, calls_as_output };
  }

  return {
    async answer(testCase, _repeat, signal) {
      const question = questionOf(testCase);
      const reply = await model!.ask(question, signal);
      reply.prompt = question.prompt;
      return reply;
    },
    request: (testCase) => [model!.request(questionOf(testCase)), calls_as_output],
  };
}
