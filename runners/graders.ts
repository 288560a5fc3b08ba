import { isJudged } from "../assertions/kinds.ts";
import type { AssertionSpec, GradingContext } from "../assertions/types.ts";
import { InputError } from "../base/model/errors.ts";
import type { Provider } from "../base/model/provider.ts";
import type { Reply } from "../base/model/sample.ts";
import type { Exam } from "../suite/exam/exam.ts";
import type { Case } from "../suite/types.ts";
import type { Cache } from "./cache.ts";
import type { CustomGrader } from "./custom_grader.ts";
import type { Environment } from "./environment.ts";
import type { Model } from "./providers/model_api.ts";
import { openModel } from "./providers/open_model.ts";
import type { Job } from "./types.ts";

/** The grader calls of one sample. */
interface Grader extends Pick<GradingContext, "ask"> {
  /** Caches the replies. Only those that led to a verdict may be. */
  keep(): void;
}

/** What graders work with. `environment` is that of the exam's own suite. */
export interface Equipment {
  environment: Environment;
  cache?: Cache;
  /** Is told of what must be closed when the grading is over. */
  defer(close: () => void | Promise<void>): void;
}

/** Opens each model that the cases' assertions ask, so that a missing key is found before the first call. */
export async function openGraders(
  { grader: usual, target, suite }: Exam,
  cases: Case[],
  { environment, cache, defer }: Equipment,
): Promise<(job: Job, signal: AbortSignal) => Grader> {
  const models = new Map<string, Promise<Model | CustomGrader>>();

  async function open(provider: Provider): Promise<Model | CustomGrader> {
    if (provider.type !== "custom") return await openModel(provider, environment);
    const grader = await (await import("./custom_grader.ts")).openCustomGrader(provider.model!, suite, environment);
    defer(grader.close);
    return grader;
  }

  function modelOf(provider: Provider | undefined = usual): Promise<Model | CustomGrader> {
    if (!provider) {
      throw new InputError({
        message: `Cannot grade target "${target.label}": an assertion asks a model, and the suite has no grader`,
        help: 'add one, like "grader: { type: openai, model: gpt-6.2-sol }"',
      });
    }
    return models.getOrInsertComputed(JSON.stringify(provider), () => open(provider));
  }

  for (const { spec, grader_calls } of new Set(cases.flatMap((testCase) => testCase.assertions))) {
    for (const provider of grader_calls > 0 ? modelsAskedBy(spec) : []) await modelOf(provider);
  }

  return ({ case: testCase, repeat, confirming }, signal) => {
    const { input, variables } = testCase;
    const unkept: (() => void)[] = [];
    return {
      async ask(messages, provider, forScript = () => ({ prompt: JSON.stringify(messages) })) {
        const model = await modelOf(provider);
        if ("close" in model) return await model.ask(forScript(), testCase, signal);
        const question = { messages, input, variables };
        const fresh = (): ReturnType<Model["ask"]> => model.ask(question, signal);
        const cached = cache && !confirming;
        return await (cached ? cache.through([model.request(question), repeat], fresh, unkept) : fresh()) as Reply;
      },
      keep: () => unkept.forEach((write) => write()),
    };
  };
}

/** `undefined` stands for the suite's grader. */
export function modelsAskedBy(
  { type, provider, embedding_provider, assert = [] }: AssertionSpec,
): (Provider | undefined)[] {
  const own = [...provider || isJudged(type) ? [provider] : [], ...embedding_provider ? [embedding_provider] : []];
  return [...own as (Provider | undefined)[], ...(assert as AssertionSpec[]).flatMap(modelsAskedBy)];
}
