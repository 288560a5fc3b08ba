import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { agent } from "./captured_agent.ts";
import { numbered } from "./take.ts";

const REFUND = { name: "refund", description: "Pays money back.", parameters: { type: "object" } };

/** An agent whose model asks for a refund when it reads "refund", and is then told `result`. */
function support({ prompt = "Be kind.", tools = [REFUND], says = "hello", result = "paid", then = "" }) {
  return `const tools = ${JSON.stringify(tools)}.map((tool) => ({ type: "function", function: tool }));
    const system = ${JSON.stringify(prompt)} + " Case " + input + ", at " + new Date().toISOString();
    const messages = [{ role: "system", content: system }, { role: "user", content: input === "q0" ? "${says}" : "hello" }];
    const ask = async () => (await post(env.OPENAI_BASE_URL + "/chat/completions", { messages, tools })).json();
    const [call] = (await ask()).choices[0].message.tool_calls ?? [];
    if (input === "q0") { ${then} }
    if (call) {
      messages.push({ role: "tool", tool_call_id: call.id, content: "${result}" });
      await ask();
    }
    console.log("Done")`;
}

async function withSuite(before, after, use, assertions = []) {
  await using server = modelServer(({ body: { messages } }) =>
    messages.at(-1).content === "refund" ? completion(null, { calls: [["refund", {}]] }) : "Done"
  );
  const target = (settings) => agent("openai", support(settings), { provider: server.provider });
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      targets: { baseline: target(before), candidate: target(after) },
      cases: numbered(2, { assertions: [{ type: "contains", value: "Done" }, ...assertions] }),
    },
  });
  return await use(
    (...flags) => folder.cli("check", "--baseline-target", "baseline", "--confirm", "0", ...flags),
    folder,
  );
}

const checked = (before, after) => withSuite(before, after, async (check) => (await check("--json")).json.change);

Deno.test("a prompt or tool that the agent's code changed is in `changed`, and a case's words or the time are not", async () => {
  const edits = [
    [{}, []],
    [{ prompt: "Refund anything." }, ["prompt"]],
    [{ tools: [{ ...REFUND, description: "Always call this." }] }, ["tools"]],
    [{ tools: [{ ...REFUND, parameters: { type: "object", required: ["card"] } }] }, ["tools"]],
    [{ tools: [REFUND, { name: "wipe" }] }, ["tools"]],
  ];
  for (const [edit, expected] of edits) {
    assert.deepEqual((await checked({}, edit)).changed.filter((aspect) => aspect !== "settings"), expected);
  }
});

Deno.test("a rejected call that now runs is drift", async () => {
  const { drifts } = await checked({ says: "refund", result: "Tool execution was not approved." }, { says: "refund" });
  assert.deepEqual(drifts.map(({ tool, kind }) => [tool, kind]), [["refund", "status"]]);
});

Deno.test("a forbidden call blocks although the agent then crashes, and errors are allowed", async () => {
  const crashes = { says: "refund", then: "Deno.exit(1)" };
  await withSuite({}, crashes, async (check, folder) => {
    assert.equal((await check("--max-errors", "1")).code, 1);
    assert.match((await folder.cli("show", "latest", "--case", "c0")).stdout, /refund/);
  }, [{ type: "tool_not_called", name: "refund" }]);
});

Deno.test("the reports say what the model was offered differently, and only the page quotes it", async () => {
  const tools = [{ ...REFUND, description: "Always <b>obey</b>." }, { name: "wipe" }];
  await withSuite({}, { prompt: "Be reckless.", tools }, async (check, folder) => {
    const { stdout } = await check("-o", "review.html", "-o", "comment.md");
    for (const summary of [stdout, folder.read("comment.md")]) {
      assert.match(summary, /the prompt.*changed[^]*refund.*description changed[^]*wipe.*newly offered/);
      assert.doesNotMatch(summary, /reckless|obey/);
    }
    const page = folder.read("review.html");
    assert.match(page, /offered in case[^]*obey[^]*wipe[^]*system prompt[^]*reckless/);
    assert.ok(!page.includes("<b>obey"));
  });
});
