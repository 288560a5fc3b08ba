import assert from "node:assert/strict";
import { join } from "node:path";
import { readTraces } from "../../traces/read_traces.ts";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { modelsOf, toolsOf } from "../support/spans.ts";

const HAIKU = "anthropic.claude-haiku-4-5-20251001-v1:0";
const MINI = "gpt-4.1-mini-2025-04-14";
const HELM = "helm_list_releases";

// file: traces, model calls, model, tokens, tools (or their number), the start of the first output
const TRUTH = {
  "otel/cloudwatch-openllmetry-spans.json": [2, 2, "us.anthropic.claude-3-5-haiku-20241022-v1:0", [667, 149], ""],
  "otel/jaeger-helm-gpt5.json": [1, 2, "gpt-5-mini-2025-08-07", [4047, 803], HELM, "Got it"],
  "otel/jaeger-helm.json": [1, 2, MINI, [3776, 130], HELM, "There are two Helm releases"],
  "otel/jaeger-k8s.json": [1, 1, MINI, [2203, 139], "", "To list all Helm releases"],
  "otel/otlp-openinference-rag.json": [1, 1, "gpt-3.5-turbo", [629, 19], "", "Meta Platforms Inc.'s revenue"],
  "otel/otlp-openinference-research.json": [1, 6, "o1-2024-12-17", [17952, 7122], "web_search final_answer", "Thought"],
  "otel/otlp-openinference-tools.json": [1, 3, "gpt-4o-2024-08-06", [], "tavily_search tavily_extract", "In 2024"],
  "otel/otlp-vercel-ai.jsonl": [18, 21, `global.${HAIKU}`, [23098, 4508], 12, "15% of 240"],
  "otel/sdk-genai-adk.json": [1, 2, "gemini-3.5-flash", [379, 84], "calculator", "15 multiplied by 37 is 555."],
  "otel/sdk-genai-openai-agents.json": [
    1,
    8,
    "gpt-4o-mini-2024-07-18",
    [1870, 253],
    "ask_research_specialist lookup_stock_price ask_math_specialist multiply_numbers multiply_numbers",
    "The current",
  ],
  "otel/sdk-openinference-smolagents.json": [
    1,
    2,
    `bedrock/us.${HAIKU}`,
    [6256, 163],
    "web_search final_answer",
    "The population",
  ],
  "otel/tempo-helm.json": [1, 2, MINI, [4648, 129], HELM, "There are two Helm releases"],
  "trajectories/tau-bench-gpt-4o-airline.json": [200, 2454, undefined, [], 1164, ""],
  "trajectories/tau2-airline-before.json": [20, 206, "gpt-4.1", [994898, 16536], 148, ""],
  "trajectories/tau2-airline-after.json": [
    20,
    248,
    "ft:gpt-4.1-2025-04-14:sierra:tau2-full-sft:BzrYdMNm",
    [1277560, 16829],
    147,
    "",
  ],
  "trajectories/tau2-telecom-user-tools.json": [6, 93, "gpt-4.1", [686672, 6296], 33, ""],
  "trajectories/swe-agent-marshmallow.traj": [
    1,
    11,
    "gpt-4o",
    [],
    "create edit bash bash find_file open edit edit bash bash submit",
    "\r\ndiff --git",
  ],
  "trajectories/anthropic-messages.json": [1, 2, "claude-haiku-4-5", [], 4, "Based on the retrieved"],
  "trajectories/openai-chat-messages.json": [1, 2, "gpt-4.1-mini", [], "get_temperature", "The temperature in Tokyo"],
  "trajectories/openai-responses-items.json": [1, 2, "gpt-4o", [], "get_user_country", "The largest city in Mexico"],
};

// file: tools (or their number), tokens, the start of the output, the unknown parts
const LOGS = {
  "adk-events.json": [
    "modify_cart access_cart_information check_product_availability access_cart_information modify_cart access_cart_information",
    [],
  ],
  "any-agent-spans.json": ["get_current_time write_file", [1020, 76], '{"steps": ['],
  "codex-rollout.jsonl": [18, [215755, 14976], "Added a dedicated pause control"],
  "gemini-cli.json": ["read_file replace read_file", [21694, 563], "Done."],
  "inspect-log.json": ["web_browser_go web_browser_click web_browser_click web_browser_click", [15235, 281], "The AI"],
  // Its last prompt shows a call of a weather tool, of which it has no span.
  "langfuse-beeai.json": ["wikipedia", [5542], "Barcelona is", ["calls"]],
  "langfuse-openai-agents.json": ["get_weather", [140, 44], "The weather in Tokyo"],
  "langfuse-vertex.json": ["", [5, 2018], "**Langfuse**"],
  "langfuse-wrapped-arguments.json": [2, [34, 232], "Great!"],
  "langsmith-runs.jsonl": ["get_database_schema execute_sql_query execute_sql_query", [3145, 409], "The top 5"],
};

const read = async (...files) => (await readTraces(files.map((file) => join(CORPUS, file)))).traces;
const test = (name, fn) => Deno.test({ name, ignore: NO_CORPUS, fn });

for (const [file, [count, calls, model, tokens, tools, output]] of Object.entries(TRUTH)) {
  test(`${file} gives its known calls, tokens and tools`, async () => {
    const traces = await read(file);
    const usages = traces.flatMap((trace) => trace.usage ?? []);
    const total = (key) => usages.reduce((sum, usage) => sum + usage[key], 0);
    const names = traces.flatMap(toolsOf).map((step) => step.name);
    assert.equal(traces.length, count);
    assert.deepEqual(traces.flatMap(modelsOf).map((step) => step.model), Array(calls).fill(model));
    assert.deepEqual(usages.length > 0 ? [total("input_tokens"), total("output_tokens")] : [], tokens);
    assert.equal(typeof tools === "number" ? names.length : names.join(" "), tools);
    assert.equal(traces[0].output?.slice(0, output?.length), output);
    for (const { unknown: { output: _output, results: _results, ...rest } = {} } of traces) assert.deepEqual(rest, {});
  });
}

for (const [file, [tools, tokens, output = "", unknown = []]] of Object.entries(LOGS)) {
  test(`logs/${file} gives its known tools, tokens and answer`, async () => {
    const [trace, ...others] = await read(`logs/${file}`);
    const names = toolsOf(trace).map((step) => step.name);
    assert.equal(typeof tools === "number" ? names.length : names.join(" "), tools);
    assert.deepEqual([trace.usage?.input_tokens, trace.usage?.output_tokens].filter(Boolean), tokens);
    assert.deepEqual([trace.output.slice(0, output.length), Object.keys(trace.unknown ?? {}), others], [
      output,
      unknown,
      [],
    ]);
  });
}

test("calls have the arguments that the model sent, and events of one call count once", async () => {
  const outline = async (file) => {
    const [trace] = await read(`logs/${file}.json`);
    return [modelsOf(trace).length, ...toolsOf(trace).map(({ input }) => input)];
  };
  assert.deepEqual(await outline("langfuse-wrapped-arguments"), [4, { city: "Berlin" }, { city: "New York" }]);
  assert.deepEqual(await outline("langfuse-beeai"), [3, { query: "Tourism in Barcelona", full_text: false }]);
  assert.deepEqual(await outline("any-agent-spans"), [3, { timezone: "America/New_York" }, { text: "2025" }]);
  assert.equal((await read("logs/any-agent-spans.json"))[0].id, "100927429609276267646756448943279827607");
});

test("embedding calls are counted apart", async () => {
  const embeddings = (await read("otel/otlp-vercel-ai.jsonl")).flatMap((trace) => trace.embeddings ?? []);
  assert.deepEqual(["calls", "input_tokens"].map((key) => embeddings.reduce((sum, each) => sum + each[key], 0)), [
    9,
    250,
  ]);
});

test("wrapped, positional and Python arguments get their names", async () => {
  const [search, answer] = toolsOf((await read("otel/sdk-openinference-smolagents.json"))[0]);
  assert.deepEqual([search.input, Object.keys(answer.input)], [{ query: "population of Tokyo" }, ["answer"]]);
  assert.equal(toolsOf((await read("otel/otlp-openinference-tools.json"))[0])[0].input.time_range, "year");
});

test("a cost of zero is unknown", async () => {
  const [before] = await read("trajectories/tau2-airline-before.json");
  const [after] = await read("trajectories/tau2-airline-after.json");
  assert.ok(before.usage.cost_usd > 0);
  assert.equal(after.usage.cost_usd, undefined);
});

test("CloudWatch logs give their spans text, and alone say what they are", async () => {
  using folder = project();
  const [logs, spans] = ["genai-events-logs", "openllmetry-spans"].map((name) =>
    join(CORPUS, `otel/cloudwatch-${name}.json`)
  );
  const { format, traces } = (await folder.cli("trace", logs, spans, "--json")).json;
  assert.deepEqual([format, traces[0].input, traces[0].usage], ["cloudwatch", "Hello", {
    input_tokens: 329,
    output_tokens: 36,
  }]);
  assert.match(traces[0].output, /^Hello! How can I help/);
  const alone = await folder.cli("trace", logs);
  assert.equal(alone.code, 2);
  assert.match(alone.stderr, /14 log records and no spans/);
});
