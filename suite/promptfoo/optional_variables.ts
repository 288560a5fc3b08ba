import { compileJsonTemplate } from "../../base/lang/template.ts";
import { TemplateError } from "../../base/lang/template_values.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { nearest } from "../../base/model/nearest.ts";
import { compilePrompt, templateValues } from "../render_prompt.ts";
import type { Case, Target } from "../types.ts";
import type { ConfigNode } from "./config_node.ts";

/**
 * A variable that only some tests give is empty text in the others, as promptfoo renders it. One that no test gives, or
 * that a test misspells, stays missing, and so stops the run before any call.
 */
export async function fillOptionalVariables(
  cases: { testCase: Case; node: ConfigNode }[],
  targets: Target[],
): Promise<Diagnostic[]> {
  const keySets = new Map(
    cases.map(({ testCase }) => Object.keys(testCase.variables)).map((keys) => [`${keys}`, keys]),
  );
  const given = new Set([...keySets.values()].flat());
  const lacking = cases.filter(({ testCase }) => Object.keys(testCase.variables).length < given.size);
  const warnings = new Map<string, Diagnostic>();
  for (const target of lacking.length > 0 ? targets : []) {
    const missing = await missingFinder(target);
    for (const { testCase, node } of lacking) {
      if (testCase.targets && !testCase.targets.includes(target.label)) continue;
      for (const name of missing(testCase)) {
        if (!given.has(name) || isMisspelt(name, testCase, keySets.values())) continue;
        testCase.variables[name] = "";
        if (testCase.own) testCase.own.variables[name] = "";
        warnings.getOrInsertComputed(name, () => ({
          ...node.locate(),
          message: `The variable "${name}" is empty in tests that do not give it`,
          help: 'give it a value under "defaultTest.vars"',
        }));
      }
    }
  }
  return [...warnings.values()];
}

/** The case has a variable of nearly that name, and no test gives both. */
function isMisspelt(name: string, { variables }: Case, keySets: IteratorObject<string[]>): boolean {
  const alike = nearest(name, Object.keys(variables));
  return alike !== undefined && !keySets.some((keys) => keys.includes(name) && keys.includes(alike));
}

async function missingFinder(target: Target): Promise<(testCase: Case) => string[]> {
  const prompt = "prompt" in target && target.prompt ? await compilePrompt(target.prompt) : undefined;
  const parts = target.kind === "http" ? [target.url, target.headers, target.body ?? null] : [];
  const request = await compileJsonTemplate(parts).catch((error) => {
    // The target reports its own broken template when it is opened.
    if (!(error instanceof TemplateError)) throw error;
  });
  return (testCase) => [
    ...prompt?.missing(testCase) ?? [],
    ...request?.missing({ ...templateValues(testCase), prompt: "" }) ?? [],
  ];
}
