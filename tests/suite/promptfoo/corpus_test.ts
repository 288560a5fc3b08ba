import assert from "node:assert/strict";
import { join } from "node:path";
import { CORPUS, NO_CORPUS, project } from "../../support/cli.ts";

/** The calls that each config plans, or what its refusal names. */
const EXPECTED = {
  "cookbook-classification": /prompts\.py/,
  "cookbook-summarization": /prompts\.py/,
  "cookbook-text-to-sql": /prompts\.py/,
  "csv-metadata": 3,
  "external-defaulttest": 8,
  "external-provider-config": /gpt-4\.1-mini\.yaml/,
  "getting-started": 12,
  "http-provider": 2,
  "json-output": 2,
  "jsonl-test-cases": 2,
  "multiple-translations": 150,
  "multiple-translations/promptfooconfig-scenarios.yaml": 54,
  "multiple-turn-conversation": 7,
  "multishot": 8,
  "named-metrics": 10,
  "openai-chat-history": 3,
  "openai-tools-call": 4,
  "prompts-per-model": 48,
  "self-grading": 20,
  "separate-test-configs": /asserts\/assert\.js/,
  "simple-csv": 8,
  "simple-test": 10,
  "smoke/assert-set-counts.yaml": /metrics-provider\.mjs/,
  "smoke/nunjucks-conditionals.yaml": 2,
  "smoke/test-threshold.yaml": 1,
  "smoke/weighted-assertions.yaml": 1,
  "tool-use": 16,
  "vars-referencing-vars": 3,
};

Deno.test("each real config plans its count, or is refused by name", { ignore: NO_CORPUS }, async () => {
  using folder = project();
  for (const [name, expected] of Object.entries(EXPECTED)) {
    const config = join(CORPUS, "promptfoo", name, name.endsWith(".yaml") ? "" : "promptfooconfig.yaml");
    const planned = await folder.cli("plan", "-c", config, "--json");
    assert.equal(planned.code, expected instanceof RegExp ? 2 : 0, `${name}: ${planned.stderr}`);
    if (expected instanceof RegExp) assert.match(planned.stderr, expected);
    else assert.equal(planned.json.calls, expected, name);
  }
});
