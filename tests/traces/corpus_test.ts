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
  });
}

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
