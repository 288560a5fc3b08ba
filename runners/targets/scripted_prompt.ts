import { valueOf } from "../../base/host/workers/worker.ts";
import { displayPath } from "../../base/host/paths.ts";
import { MAX_SCRIPT_MS } from "../../base/lang/script.ts";
import { messageOf } from "../../base/model/errors.ts";
import type { PromptScript } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import { SampleScope, type Turn } from "../turn.ts";
import type { Runner } from "../types.ts";
import { openWarmFunction } from "./warm_function.ts";

/** The runner, with each turn's prompt made by a script in workers. Closing the result closes the runner. */
export async function withScriptedPrompt(
  runner: Runner,
  script: PromptScript,
  environment: Environment,
): Promise<Runner> {
  const warm = await openWarmFunction(script.code, environment).catch(async (error) => {
    await runner.close?.();
    throw error;
  });

  async function withPrompt(turn: Turn, signal: AbortSignal): Promise<Turn> {
    // The worker is free again while the model answers.
    const scope = new SampleScope();
    try {
      const worker = await warm.workerFor(scope, signal);
      const returned = valueOf(await worker.call({ args: script.args(turn), env: {} }, MAX_SCRIPT_MS, signal));
      return { ...turn, made_prompt: await script.text(returned ?? null, turn) };
    } catch (error) {
      throw new Error(`Cannot make the prompt with ${displayPath(script.code.path)}: ${messageOf(error)}`);
    } finally {
      await scope.close();
    }
  }

  const { request } = runner;
  return {
    ...runner,
    answer: async (turn, repeat, signal) => await runner.answer(await withPrompt(turn, signal), repeat, signal),
    // The first prompt of a conversation does not show what the script makes of its later turns.
    request: async (turn) =>
      request && !turn.conversation ? request(await withPrompt(turn, new AbortController().signal)) : undefined,
    async close() {
      await warm.close();
      await runner.close?.();
    },
  };
}
