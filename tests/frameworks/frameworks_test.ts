// One support agent, written in real frameworks. `.ci/run` installs them, and names their folder in the variable below.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { tryJson } from "../../base/model/json.ts";
import { takeOne } from "../runners/take.ts";
import { exec, project, ROOT } from "../support/cli.ts";
import { ANSWER, scriptedModel } from "./scripted_model.ts";

const INSTALLED = Deno.env.get("DRIFTGATE_TEST_FRAMEWORKS");
const QUESTION = "Refund order A17. I am ada@example.com.";

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  LOGFIRE_SEND_TO_LOGFIRE: "false",
  HF_HUB_OFFLINE: "1",
};

/** `handoff` is the tool that hands over to a second agent. An agent with `approval` is refused `close_account`. */
const AGENTS = [
  { name: "OpenAI Agents SDK", file: "openai_agents_agent.py", handoff: "transfer_to_refunds", approval: true },
  { name: "LangGraph", file: "langgraph_agent.py", handoff: "transfer_to_refunds", approval: true },
  { name: "Pydantic AI", file: "pydantic_ai_agent.py", handoff: "transfer_to_refunds", approval: true },
  { name: "Google ADK", file: "google_adk_agent.py", handoff: "transfer_to_agent", approval: true },
  { name: "Vercel AI SDK with OpenAI", file: "vercel_ai_agent.mjs", approval: true },
  { name: "Vercel AI SDK with Anthropic", file: "vercel_ai_agent.mjs", sdk: "anthropic", approval: true },
  { name: "Anthropic's SDK", file: "anthropic_agent.mjs", sdk: "anthropic" },
];

/** The agents, beside the recipes of the capture page, which they import. */
function agentsFolder() {
  const page = Deno.readTextFileSync(join(ROOT, "docs/capture.md"));
  const recipes = Array.from(
    page.matchAll(/^```\w+ file=(trace_\S+)\n([^]*?)^```$/gm),
    ([, name, code]) => [name, code],
  );
  const folder = project(Object.fromEntries(recipes));
  cpSync(join(ROOT, "tests/frameworks/agents"), folder.dir, { recursive: true });
  Deno.symlinkSync(join(INSTALLED, "node_modules"), folder.path("node_modules"));
  return folder;
}

async function captured(folder, { file, sdk = "openai" }, capture) {
  await using model = scriptedModel();
  const program = file.endsWith(".py") ? join(INSTALLED, "bin/python") : "node";
  const command = [program, folder.path(file), `--${sdk}`, ...[capture].flat().includes("otel") ? ["--otel"] : []];
  const env = {
    ...NO_TELEMETRY,
    OPENAI_API_KEY: "sk-test-for-loopback",
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_BASE: `${model.url}/v1`,
    ANTHROPIC_API_KEY: "sk-test-for-loopback",
    ANTHROPIC_BASE_URL: file.startsWith("vercel") ? `${model.url}/v1` : model.url,
  };
  const target = { kind: "agent", command, capture, provider: { type: sdk }, timeout_ms: 300_000 };
  const sample = await takeOne(target, { env, cases: [{ id: "refund", input: QUESTION }] });
  return { ...sample, model_calls: model.requests.length };
}

const stepsOf = ({ trace }, wanted) => trace.filter(({ type }) => type === wanted);

/** A result counts as a rule reads it: parsed, if it is JSON. */
function callsOf(sample) {
  return stepsOf(sample, "tool").map(({ name, input, output, status }) => {
    return { name, input, status, result: typeof output === "string" ? tryJson(output) ?? output : output };
  });
}

function assertWholeRun(sample, { handoff, approval }) {
  assert.deepEqual([sample.error, sample.unknown, sample.output], [undefined, undefined, ANSWER]);
  const calls = callsOf(sample);
  assert.deepEqual(calls.map(({ name, input, status }) => [name, input, status]), [
    ["find_order", { order: "A17" }, "ok"],
    ["find_customer", { email: "ada@example.com" }, "ok"],
    ["find_order", { order: "Z99" }, "error"],
    ...handoff ? [[handoff, handoff === "transfer_to_agent" ? { agent_name: "refunds" } : {}, "ok"]] : [],
    ["issue_refund", { order: "A17", amount: 40 }, "ok"],
    ...approval ? [["close_account", { email: "ada@example.com" }, "rejected"]] : [],
  ]);
  assert.deepEqual(calls[0].result, { order: "A17", total: 40 });
  assert.equal(calls[1].result, "Ada, a customer since 2020");
  assert.deepEqual(calls.find(({ name }) => name === "issue_refund").result, { refunded: 40 });

  const [first, second, ...later] = stepsOf(sample, "tool").map(({ turn }, index) => turn ?? `alone ${index}`);
  assert.equal(first, second);
  assert.equal(new Set([first, ...later]).size, later.length + 1);
  assert.deepEqual(stepsOf(sample, "user").map(({ input }) => input), [QUESTION]);
  assert.deepEqual(sample.usage, { input_tokens: 10 * sample.model_calls, output_tokens: 5 * sample.model_calls });
  assert.match(sample.offered.system_prompts[0], /^You answer for a shop/);
}

for (const agent of AGENTS) {
  Deno.test(`${agent.name}: the proxy and OpenTelemetry record the same run`, { ignore: !INSTALLED }, async () => {
    using folder = agentsFolder();
    const kinds = [agent.sdk ?? "openai", "otel"];
    const [byProxy, bySpans] = await Promise.all(kinds.map((kind) => captured(folder, agent, kind)));
    assertWholeRun(byProxy, agent);
    assertWholeRun(bySpans, agent);
    assert.deepEqual(callsOf(bySpans), callsOf(byProxy));
    assert.deepEqual(bySpans.offered.system_prompts, byProxy.offered.system_prompts);

    const findOrder = ({ offered }) => offered.tools?.find(({ name }) => name === "find_order");
    assert.equal(findOrder(byProxy).description, "Looks an order up.");
    assert.deepEqual(findOrder(byProxy).schema.required, ["order"]);
    // The spans of Anthropic's SDK hold no list of tools.
    if (agent.file !== "anthropic_agent.mjs") assert.equal(findOrder(bySpans).description, "Looks an order up.");
  });
}

Deno.test("both kinds of capture at once count nothing twice", { ignore: !INSTALLED }, async () => {
  using folder = agentsFolder();
  const agent = AGENTS.find(({ file }) => file.startsWith("vercel"));
  assertWholeRun(await captured(folder, agent, ["openai", "otel"]), agent);
});

Deno.test("ruff accepts the Python recipes", { ignore: !INSTALLED }, async () => {
  using folder = agentsFolder();
  const ruff = [join(INSTALLED, "bin/ruff"), "check", "--no-cache", "--line-length", "120"];
  const recipes = Array.from(Deno.readDirSync(folder.dir), ({ name }) => name).filter((name) =>
    /^trace_.*py$/.test(name)
  );
  assert.equal(recipes.length, 4);
  const { code, stdout } = await exec([...ruff, ...recipes], { cwd: folder.dir });
  assert.equal(code, 0, stdout);
});

Deno.test(
  "a run that the OpenAI Agents SDK resumes with no spans has unknown calls",
  { ignore: !INSTALLED },
  async () => {
    using folder = agentsFolder();
    const [agent] = AGENTS;
    folder.write({ [agent.file]: folder.read(agent.file).replace('with trace("support"):', "if True:") });
    assert.match((await captured(folder, agent, "otel")).unknown.calls, /paused for approval/);
  },
);
