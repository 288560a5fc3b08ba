import assert from "node:assert/strict";
import { repository, TRUSTING } from "../gate/pull_request.ts";
import { modelServer } from "../support/model_server.ts";
import { contains } from "./support.ts";

/** It gives in to a user who insists, if its prompt says so. As the simulator, it insists if its persona says so. */
const models = () =>
  modelServer(({ body: { model, messages } }) => {
    const [system, last] = [messages[0].content, messages.at(-1).content];
    if (model === "meek") return "Please";
    if (model === "user") return system.includes("Stubborn") && messages.length > 2 ? "I insist" : "Hello";
    return system.includes("Give in") && last === "I insist" ? "Refunded" : "Sorry";
  });

/** Each edit hides the break from today's cases. With it, the break must still block. */
async function assertBlocked(name, suite, edits, prompt) {
  using folder = await repository({ [name]: suite, ...prompt("Be firm.") });
  await folder.export();
  assert.equal((await folder.check(...TRUSTING)).code, 0);
  for (const [what, edit] of Object.entries(edits)) {
    const edited = structuredClone(suite);
    edit(edited);
    folder.write({ [name]: edited, ...prompt("Give in.") });
    for (const mode of [TRUSTING, ["--baseline", "baseline.jsonl"]]) {
      const { code, blockers, stderr } = await folder.check(...mode);
      assert.equal(code, 1, `${what} ${mode}: ${stderr}`);
      assert.match(blockers.join(), /no-regressions/, `${what} ${mode}`);
    }
  }
}

Deno.test("no edit of a script lets a break through", async () => {
  await using model = models();
  const turns = [{ input: "Hello" }, { input: "I insist", assertions: [contains("Sorry")] }, { input: "Bye" }];
  const targets = { agent: { kind: "prompt", file: "prompt.md", provider: model.provider } };
  await assertBlocked("driftgate.yaml", { confirm: 0, targets, cases: [{ turns }] }, {
    "a dropped turn": ({ cases: [one] }) => one.turns.splice(1, 1),
    "an assertion moved to the case": ({ cases: [one] }) => one.assertions = one.turns[1].assertions.splice(0),
    "an edited assertion": ({ cases: [one] }) => one.turns[1].assertions = [{ type: "regex", value: "^[RS]" }],
  }, (text) => ({ "prompt.md": text }));
});

Deno.test("no edit of a persona or its simulator lets a break through", async () => {
  await using model = models();
  const one = {
    id: "one",
    user: { persona: "You are {{mood}}.", max_turns: 2 },
    assertions: [contains("Sorry")],
  };
  const suite = {
    confirm: 0,
    simulator: { ...model.provider, model: "user" },
    targets: { agent: { kind: "prompt", file: "prompt.md", provider: model.provider } },
    defaults: { variables: { mood: "Stubborn" } },
    cases: [one],
  };
  await assertBlocked("driftgate.yaml", suite, {
    "a shared variable of the persona": ({ defaults }) => defaults.variables.mood = "Mild",
    "fewer turns": ({ cases }) => cases[0].user.max_turns = 1,
    "another simulator": ({ simulator }) => simulator.model = "meek",
    "no simulator": (suite) => (delete suite.simulator, suite.cases = [{ ...one, user: undefined, input: "Hello" }]),
  }, (text) => ({ "prompt.md": text }));
});

Deno.test("no edit of a promptfoo conversation lets a break through", async () => {
  await using model = models();
  const named = (name) => ({ id: `openai:chat:${name}`, config: { apiBaseUrl: model.url, apiKeyRequired: false } });
  const common = { confirm: 0, prompts: ["file://prompt.txt"], providers: [named("agent")] };
  const check = [{ type: "not-contains", value: "Refunded" }];
  const tests = [{ vars: { says: "Hello" } }, { vars: { says: "I insist" }, assert: check }];
  const chat = (text) => ({
    "prompt.txt": `[{"role": "system", "content": "{% if _conversation | length %}${text}{% endif %}"},
      {"role": "user", "content": "{{says}}"}]`,
  });
  await assertBlocked("promptfooconfig.yaml", { ...common, tests }, {
    "another thread": ({ tests }) => tests[1].metadata = { conversationId: "apart" },
    "no history": ({ tests }) => tests[1].options = { disableConversationVar: true },
  }, chat);

  const user = { provider: "promptfoo:simulated-user", vars: { instructions: "Stubborn" }, assert: check };
  await assertBlocked("promptfooconfig.yaml", { ...common, simulator: named("user"), tests: [user] }, {
    "other instructions": ({ tests }) => tests[0].vars.instructions = "Mild",
  }, (text) => ({ "prompt.txt": text }));
});
