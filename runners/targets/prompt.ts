import { tryJson } from "../../base/model/json.ts";
import type { Message } from "../../base/model/provider.ts";
import type { RawReply } from "../../base/model/sample.ts";
import { compilePrompt } from "../../suite/render_prompt.ts";
import { DEFAULT_MAX_STEPS } from "../../suite/stubs/shape.ts";
import type { PromptTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import type { Question } from "../providers/model_api.ts";
import { openModel } from "../providers/open_model.ts";
import { parsesReplies } from "../providers/promptfoo_output.ts";
import type { Turn } from "../turn.ts";
import type { PrepareOptions, Runner } from "../types.ts";

/** Renders the prompt for each case and asks the model. Where the case has stubs, they answer its tool calls. */
export async function openPromptTarget(
  target: PromptTarget,
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  const template = await compilePrompt(target.prompt);
  // A dry target is never asked, so it needs no key.
  const model = options.dry ? undefined : await openModel(target.provider, environment);
  const { tools, calls_as_output, max_steps = DEFAULT_MAX_STEPS } = target;
  const givesJson = calls_as_output && parsesReplies(target.provider);

  function questionOf(testCase: Turn): Question {
    const { input, variables } = testCase;
    const [prompt, messages] = [template.text(testCase), template.messages(testCase)];
    return { prompt, messages, input, variables, tools, calls_as_output };
  }

  return {
    missing: template.missing,
    async answer(testCase, _repeat, signal) {
      const question = questionOf(testCase);
      const ask = (added: Message[]): RawReply | Promise<RawReply> =>
        model!.ask({ ...question, messages: [...question.messages, ...added] }, signal);
      const reply = testCase.stubs
        ? await (await import("../stubs/tool_loop.ts")).runToolLoop(testCase, ask, max_steps, signal)
        : await ask([]);
      reply.prompt = question.prompt;
      if (givesJson && tryJson(reply.output) !== undefined) reply.output_is_json = true;
      return reply;
    },
    request(testCase) {
      const loop = testCase.stubs ? [testCase.stubs, max_steps] : [];
      return [model!.request(questionOf(testCase)), calls_as_output, ...loop];
    },
  };
}
