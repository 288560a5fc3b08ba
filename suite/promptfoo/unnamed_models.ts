// Where a config names no model for a job, promptfoo picks a service by the keys that are set. Here no output goes to a
// service that the config does not name.
import { DEFAULT_EMBEDDING_MODEL } from "../../assertions/kinds/graded.ts";
import { isObject } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { ConfigNode } from "./config_node.ts";
import { readModel } from "./models.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { isCustom, readProviders } from "./targets.ts";

/** Refuses an assertion for want of a model. An earlier commit must still load, for the change that names one. */
function unnamed(assertion: ConfigNode, job: string, example: string, { loading }: ConfigEnvironment): Provider {
  // Without a model it is never called.
  if (loading.earlier) return { type: "openai" };
  const help = `name one under "defaultTest.options", like "provider: ${example}"`;
  return assertion.fail(`a model has to ${job} for this assertion, and the config names none`, help);
}

/** Stands in for the grader of a config that neither names one nor tests a model. */
export function missingGrader(assertion: ConfigNode, environment: ConfigEnvironment): Provider {
  return unnamed(assertion, "grade", "openai:gpt-6.2-sol", environment);
}

/** OpenAI's model, if the config tests or grades with another at OpenAI's own address, or at the environment's. */
export function usualEmbedder(assertion: ConfigNode, grader: ConfigNode, environment: ConfigEnvironment): Provider {
  const id = `openai:embedding:${DEFAULT_EMBEDDING_MODEL}`;
  const text = isObject(grader.value) && "text" in grader.value ? grader.get("text") : grader;
  const isListed = environment.providers.some(({ aliases }) => aliases.includes(text.value as string));
  const graders = text.value === undefined || isListed ? [] : readProviders(text, environment);
  const namesOpenAi = [...environment.providers, ...graders].some(({ id, entry }) =>
    id.startsWith("openai:") && !entry.get("config").orFile().keys().some((key) => /^api(BaseUrl|Host)$/.test(key))
  );
  // promptfoo would have a grader's script embed too.
  if (!namesOpenAi || graders.some(({ id }) => isCustom(id))) {
    return unnamed(assertion, "embed texts", `{ embedding: ${id} }`, environment);
  }
  return readModel(id, assertion, [assertion.get("")], environment).provider;
}
