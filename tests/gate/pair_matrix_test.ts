import assert from "node:assert/strict";
import { modelServer } from "../support/model_server.ts";
import { repository } from "./two_commits.ts";

const CONFIG = "promptfooconfig.yaml";
const file = (name) => `file://${name}.txt`;

/** Checks a matrix after an edit. A case passes if the prompt says "yes" and the model is not `weak`. */
async function checked(before, after, files = {}) {
  await using server = modelServer(({ body }) => body.model === "weak" ? "no" : body.messages[0].content);
  const config = ({ prompts, models = ["one", "two"], more = [] }) => ({
    confirm: 0,
    prompts,
    providers: models.map((model) => ({ id: `openai:chat:${model}`, config: { apiBaseUrl: server.url, apiKey: "x" } })),
    tests: [
      { vars: { q: "a" }, assert: [{ type: "contains", value: "yes" }, { type: "not-contains", value: "!!" }] },
      ...more,
    ],
  });
  using folder = await repository({ [CONFIG]: config(before), "a.txt": "yes {{q}}", "b.txt": "no {{q}}" });
  folder.write({ [CONFIG]: config({ ...before, ...after }), ...files });
  const { code, stdout } = await folder.cli("check", "--all", "--against", "main");
  return { code, rules: [...new Set(stdout.match(/(?<=block +)no-[\w-]+|new-cases-pass/g))] };
}

const PASSED = { code: 0, rules: [] };
const REGRESSED = { code: 1, rules: ["no-regressions"] };
const FILES = { prompts: [file("a"), file("b")] };

Deno.test("a model that takes another's place is compared with it under each prompt", async () => {
  assert.deepEqual(await checked(FILES, { models: ["newer", "two"] }), PASSED);
  assert.deepEqual(await checked(FILES, { models: ["two", "weak"] }), REGRESSED);
});

Deno.test("so is the target of a test that has its own settings", async () => {
  const more = [{ vars: { q: "b" }, options: { temperature: 1 }, assert: [{ type: "contains", value: "b" }] }];
  assert.deepEqual(await checked({ ...FILES, more }, { models: ["newer", "two"] }), PASSED);
});

Deno.test("a prompt that is renamed and edited is compared with its old self under each model", async () => {
  const renamed = { prompts: [file("c"), file("b")] };
  assert.deepEqual(await checked(FILES, renamed, { "c.txt": "yes! {{q}}" }), PASSED);
  assert.deepEqual(await checked(FILES, renamed, { "c.txt": "never {{q}}" }), REGRESSED);
});

Deno.test("prompts that are only numbered may change places, and files that swap their texts may not", async () => {
  const inline = ["yes {{q}}", "no {{q}}"];
  assert.deepEqual(await checked({ prompts: inline }, { prompts: inline.toReversed() }), PASSED);
  assert.deepEqual(await checked(FILES, {}, { "a.txt": inline[1], "b.txt": inline[0] }), REGRESSED);
});

Deno.test("a model that is dropped is still missed", async () => {
  assert.deepEqual(await checked(FILES, { models: ["two"] }), { code: 1, rules: ["no-removed-targets"] });
});
