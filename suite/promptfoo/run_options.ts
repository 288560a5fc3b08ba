import type { Diagnostic } from "../../base/model/errors.ts";
import { type ConfigNode, lastGiven } from "./config_node.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

const RULES: Omit<KeyRules, "place"> = {
  read: ["repeat", "maxConcurrency", "delay", "timeoutMs", "grader", "envPath"],
  pacing: ["maxConcurrency", "delay", "timeoutMs"],
  idle: [
    ...["cache", "showProgressBar", "progressBar", "silent", "verbose", "table", "tableCellMaxLength", "watch"],
    ...["share", "noShare", "write", "output", "interactiveProviders", "maxEvalTimeMs", "timeout"],
  ],
  refused: [
    ...["prompts", "providers", "tests", "vars", "var", "assertions", "modelOutputs", "config", "extension"],
    ...["promptPrefix", "promptSuffix", "generateSuggestions", "filterRange", "filterFirstN", "filterSample"],
    ...["filterPattern", "filterMetadata", "filterPrompts", "filterProviders", "filterTargets"],
    ...["filterFailing", "filterFailingOnly", "filterErrorsOnly"],
  ],
  misplaced: { keys: /^(assert|threshold)/, help: 'put it under "defaultTest"' },
};

/** Looks up an option of the whole run. `commandLineOptions` wins over `evaluateOptions`. */
export function runOptions(config: ConfigNode, warnings: Diagnostic[]): (key: string) => ConfigNode {
  const layers = ["evaluateOptions", "commandLineOptions"].map((key) => {
    checkKeys(config.get(key), { ...RULES, place: `"${key}"` }, warnings);
    return config.get(key);
  });
  return (key) => lastGiven(layers, key);
}
