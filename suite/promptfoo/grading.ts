import { ASSERTION_KINDS, parseType } from "../../assertions/kinds.ts";
import type { AssertionSpec } from "../../assertions/types.ts";
import { textOf } from "../../base/lang/template_values.ts";
import { type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import { suggest } from "../../base/model/nearest.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { ConfigNode } from "./config_node.ts";
import { withFiles } from "./files.ts";
import type { Test } from "./layers.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { readGrader } from "./targets.ts";
import { usualEmbedder } from "./unnamed_models.ts";

interface Grading {
  provider?: Provider;
  embedding_provider?: Provider;
  rubric_prompt?: Json;
  factuality?: Json;
}

/** The settings of an assertion that asks a model. Each is its own, or else comes from its test's `options`. */
export function gradingOf(
  name: string,
  node: ConfigNode,
  test: Test,
  { environment, usualGrader }: { environment: ConfigEnvironment; usualGrader: ConfigNode },
): Grading {
  const [grader, prompt] = ["provider", "rubricPrompt"].map((key) =>
    node.get(key).value === undefined ? test.option(key) : node.get(key)
  );
  const isOwn = node.get("provider").value !== undefined;
  if (name === "similar") {
    const named = readGrader(grader, "embedding", environment, isOwn);
    return { provider: named ?? usualEmbedder(node, grader, environment) };
  }
  const embeds = name === "answer_relevance";
  return {
    provider: grader.value === usualGrader.value
      ? undefined
      : readGrader(grader, "text", environment, isOwn && !embeds),
    embedding_provider: embeds ? readGrader(grader, "embedding", environment) : undefined,
    rubric_prompt: rubricPrompt(name, prompt),
    factuality: name === "factuality" ? relationScores(test.option("factuality")) : undefined,
  };
}

function rubricPrompt(name: string, prompt: ConfigNode): Json | undefined {
  if (prompt.value === undefined) return undefined;
  if (!("rubric_prompt" in ASSERTION_KINDS[name].fields)) {
    const help = 'give it only to "llm-rubric", "factuality" or "model-graded-closedqa" assertions';
    prompt.unsupported(`a "rubricPrompt" for ${name.replaceAll("_", "-")}`, help);
  }
  const text = withFiles(prompt.deep()!, prompt);
  const messages = typeof text === "string" ? tryJson(text) : text;
  if (typeof text === "string" && messages === undefined && /^\s*\[\s*\{[^]*"role"/.test(text)) {
    prompt.unsupported(
      'a "rubricPrompt" that is JSON only once it is rendered',
      "write it as a list of {role, content}",
    );
  }
  return Array.isArray(messages) ? messages : text;
}

function relationScores(node: ConfigNode): Json {
  node.only(["subset", "superset", "agree", "disagree", "differButFactual"], '"factuality"');
  const { differButFactual, ...others } = node.deep() as JsonObject ?? {};
  return { ...others, ...differButFactual !== undefined && { differ_but_factual: differButFactual } };
}

/** Refuses a test that lacks what its grader must be shown. A test has no input, so its question is `query`. */
export function requireVariables(spec: AssertionSpec, node: ConfigNode, variables: JsonObject): void {
  const { name } = parseType(spec.type);
  const needed = ASSERTION_KINDS[name]?.needs_variables?.(spec as JsonObject) ?? [];
  const missing = [...needed, ...name === "context_relevance" ? ["query"] : []].find((one) => !textOf(variables[one]));
  if (missing === undefined) return;
  node.fail(
    `${spec.type} needs the variable "${missing}", which a test lacks`,
    suggest(missing, Object.keys(variables)),
  );
}
