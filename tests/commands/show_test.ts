import assert from "node:assert/strict";
import * as fc from "fast-check";
import { promptFolder, unfoldPrompt } from "../../base/model/rendered_prompt.ts";
import { describeCase } from "../../report/case_text.ts";
import { project } from "../support/cli.ts";

const shown = (...samples) =>
  describeCase({ id: "a", assertions: [] }, { samples: samples.map((one, repeat) => ({ repeat, ...one })) }, {});

Deno.test("show --case prints the prompt as it was sent, which is stored without its template or a secret", async () => {
  const rules = "Never promise a refund.";
  const provider = { type: "mock", responses: [{ output: "Fine" }] };
  using folder = project({
    "text.md": `${rules}\nOrder {{ order }}, key {{ key }}.`,
    "chat.json": [{ role: "system", content: "Be kind" }, { role: "user", content: "Where is {{ order }}?" }],
    "driftgate.yaml": {
      targets: {
        text: { kind: "prompt", file: "text.md", provider },
        chat: { kind: "prompt", file: "chat.json", provider },
      },
      cases: [
        { id: "a", input: [{ role: "user", content: "Hi" }], variables: { order: "A17", key: "sk-8f3a9c1d2e7b4a60" } },
        { id: "talk", turns: [{ input: "One" }, { input: "Two" }], variables: { order: "B2", key: "none" } },
      ],
    },
  });
  folder.env.SHOP_API_KEY = "sk-8f3a9c1d2e7b4a60";
  const { runs } = (await folder.cli("run", "--all", "--repeat", "2", "--json")).json;
  folder.write({ "text.md": "Edited since" });
  const show = async (target, id) => (await folder.cli("show", target, "--case", id)).stdout;
  const [text, chat, talk] = await Promise.all([show("text", "a"), show("chat", "a"), show("text", "talk")]);
  assert.match(text, /Input:\n {2}user: Hi\n[^]*Rendered prompt: Never promise a refund.\n {2}Order A17, key \[/);
  assert.match(text, /Output: Fine\n+Sample 2.*: passed, the same as sample 1\n$/);
  assert.match(chat, /Rendered prompt:\n {2}system: Be kind\n {2}user: Where is A17\?\n/);
  assert.match(talk, /Order B2[^]*user: One\n.*: Fine\n {2}user: Two\n.*: Fine\n/);
  const stored = folder.read(`.driftgate/runs/${runs[0].id}.jsonl`);
  assert.equal(stored.split(rules).length, 2);
  assert.doesNotMatch(stored, /sk-8f3a/);
});

Deno.test("show --case prints each reply, and each call with its result or the lack of one", () => {
  const trace = [
    { type: "user", input: "Cancel it" },
    { type: "model", model: "m", output: "Looking.\ntool pay {}" },
    { type: "tool", name: "find", input: { id: 1 }, output: { cabin: "economy" }, status: "ok" },
    { type: "tool", name: "cancel", input: {}, output: "Too late", status: "error" },
    { type: "tool", name: "mail", input: {} },
  ];
  assert.equal(
    shown({ trace, output: "", offered: { system_prompts: ["Be kind"] } }),
    `Case a

System prompt: Be kind

Sample 1, m: failed
  user: Cancel it
  model: Looking.
      tool pay {}
  tool find {"id":1}
    → {"cabin":"economy"}
  tool cancel {}
    → (error) Too late
  tool mail {}
    → no result recorded
Output: (empty)`,
  );
  assert.match(shown({ trace: [{ type: "tool", output: "x".repeat(2500) }] }), /x… \(500 more characters in --json\)/);
});

Deno.test("any rendered prompt comes back whole, whatever it shares with its template", () => {
  const text = fc.array(fc.constantFrom("", "a", "b", "c\r")).map((lines) => lines.join("\n"));
  fc.assert(
    fc.property(text, text, (template, rendered) => {
      assert.equal(unfoldPrompt(promptFolder(template)([rendered]), template), rendered);
    }),
    { seed: 1, numRuns: 500 },
  );
});
