import assert from "node:assert/strict";
import { join } from "node:path";
import { project, ROOT } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";

const INSTALLED = Deno.env.get("DRIFTGATE_TEST_FRAMEWORKS");

Deno.test("LangGraph with a memory is captured turn by turn, and replayed", { ignore: !INSTALLED }, async () => {
  await using model = modelServer(({ body: { messages } }) =>
    messages.at(-1).content === "Yes" ? completion(null, { calls: [["issue_refund", { order: "A17" }]] }) : "Fine"
  );
  const turn = (input, calls, messages) => ({
    input,
    assertions: [{ type: "cel", value: `size(calls) == ${calls} && state.messages == ${messages}` }],
  });
  using folder = project({
    "chat.py": Deno.readTextFileSync(join(ROOT, "tests/frameworks/agents/langgraph_chat.py")),
    "driftgate.yaml": {
      provider: { type: "openai" },
      repeats: 2,
      concurrency: 1,
      targets: { chat: { kind: "function", file: "chat.py:answer", capture: "openai", timeout_ms: 300_000 } },
      cases: [{ turns: [turn("Refund A17", 0, 2), turn("Yes", 1, 6), turn("Thanks", 0, 8)] }],
    },
  });
  folder.env = {
    PATH: `${join(INSTALLED, "bin")}:${Deno.env.get("PATH")}`,
    LANGSMITH_TRACING: "false",
    OPENAI_API_KEY: "sk-test-for-loopback",
    OPENAI_BASE_URL: `${model.url}/v1`,
  };
  for (const flags of [[], ["--replay", "latest"]]) {
    const { stderr } = await folder.cli("run", ...flags);
    const { json } = await folder.cli("show", "latest", "--json");
    const results = json.cases?.[0].samples.map(({ passed, error }) => error ?? passed);
    assert.deepEqual([results, model.requests.length], [[true, true], 8], stderr);
  }
});
