import { isJudged } from "../assertions/kinds.ts";
import type { AssertionSpec, GradingContext } from "../assertions/types.ts";
import { InputError } from "../base/model/errors.ts";
import type { Provider } from "../base/model/provider.ts";
import type { Reply } from "../base/model/sample.ts";
import type { Exam } from "../suite/exam/exam.ts";
import type { Case } from "../suite/types.ts";
import type { Cache } from "./cache.ts";
import type { Environment } from "./environment.ts";
import type { Model } from "./providers/model_api.ts";
import { openModel } from "./providers/open_model.ts";
import type { Job } from "./types.ts";

/** The grader calls of one sample. */
interface Grader extends Pick<GradingContext, "ask"> {
  /** Caches the replies. Only those that led to a verdict may be. */
  keep(): void;
}

/** Opens each model that the cases' assertions ask, so that a missing key is found before the first call. */
export async function openGraders(
  { grader: usual, target }: Exam,
  cases: Case[],
  environment: Environment,
  cache: Cache | undefined,
): Promise<(job: Job, signal: AbortSignal) => Grader> {
  const models = new Map<string, Promise<Model>>();

  function modelOf(provider: Provider | undefined = usual): Promise<Model> {
    if (!provider) {
      throw new InputError({
        message: `Cannot grade target "${target.label}": an assertion asks a model, and the suite has no grader`,
        help: 'add one, like "grader: { type: openai, model: gpt-6.2-sol }"',
      });
    }
    return models.getOrInsertComputed(JSON.stringify(provider), () => openModel(provider, environment));
  }

  for (const { spec, grader_calls } of new Set(cases.flatMap((testCase) => testCase.assertions))) {
    for (const provider of grader_calls > 0 ? modelsAskedBy(spec) : []) await modelOf(provider);
  }

  return ({ case: { input, variables }, repeat, confirming }, signal) => {
    const unkept: (() => void)[] = [];
    return {
      async ask(messages, provider) {
        const model = await modelOf(provider);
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
function modelsAskedBy({ type, provider, embedding_provider, assert = [] }: AssertionSpec): (Provider | undefined)[] {
  const own = [...provider || isJudged(type) ? [provider] : [], ...embedding_provider ? [embedding_provider] : []];
  return [...own as (Provider | undefined)[], ...(assert as AssertionSpec[]).flatMap(modelsAskedBy)];
}
