import type { ScriptQuestion } from "../assertions/types.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { Reply } from "../base/model/sample.ts";
import type { Case, Suite } from "../suite/types.ts";
import { openRunner } from "./answers.ts";
import type { Environment } from "./environment.ts";
import { firstTurn } from "./turn.ts";

/** A script, command or URL that stands in for a grading model. What decides its reply is unknown, so it is not cached. */
export interface CustomGrader {
  ask(question: ScriptQuestion, testCase: Case, signal: AbortSignal): Promise<Reply>;
  close(): void | Promise<void>;
}

/** It runs in the folder and the environment of the exam's own suite, so a change cannot edit its own judge. */
export async function openCustomGrader(name: string, suite: Suite, environment: Environment): Promise<CustomGrader> {
  const target = suite.custom_graders?.get(name);
  if (!target) {
    throw new InputError({
      message: `Cannot grade with "${name}": the suite does not have that version of the grader`,
      help: "name a commit that has it with --policy-ref, or take a new baseline",
    });
  }
  const runner = await openRunner(target, environment, {});
  return {
    async ask({ prompt, variables }, { id, variables: own, metadata }, signal) {
      const turn = firstTurn({ id, variables: { ...own, ...variables }, metadata, assertions: [] });
      try {
        const { output, usage } = await runner.answer({ ...turn, made_prompt: prompt }, 0, signal);
        return { output, usage } as Reply;
      } catch (error) {
        throw error instanceof InputError ? error : new Error(`the grader failed: ${messageOf(error)}`);
      } finally {
        await turn.scope.close();
      }
    },
    close: () => runner.close?.(),
  };
}
