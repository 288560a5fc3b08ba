import assert from "node:assert/strict";
import { InputError } from "../../base/model/errors.ts";
import { CORPUS, NO_CORPUS } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";
import { prompt, takeOne, toolsOf } from "./take.ts";

const POST = `const r = await fetch(Deno.env.get(Deno.args[0]) + Deno.args[1], { method: "POST", body: "{}" });
  console.log((await r.bytes()).length)`;

/** Each row of SOURCES.md for a response body: its name and what is known to be in it. */
function* bodies(extension) {
  for (const row of Deno.readTextFileSync(`${CORPUS}/SOURCES.md`).split("\n")) {
    const [, name, status] = new RegExp(`^\\| \`(.+?\\.(\\d{3})\\.${extension})\``).exec(row) ?? [];
    if (!name) continue;
    const type = name.startsWith("anthropic") ? "anthropic" : name.startsWith("openrouter") ? "openrouter" : "openai";
    const api = name.includes("responses") ? "responses" : undefined;
    const bytes = Deno.readFileSync(`${CORPUS}/responses/${name}`);
    const headers = {
      "retry-after": "0",
      "content-type": extension === "sse" ? "text/event-stream" : "application/json",
    };
    const serve = () => new Response(bytes, { status: Number(status), headers });
    yield { name, status, type, api, bytes, serve, truth: row.split(" | ").at(-1) };
  }
}

function check(sample, text, { name, truth }) {
  const message = /message starts `(.*?)`/.exec(truth)?.[1];
  if (message) return assert.ok(sample.error.replaceAll("`", "'").includes(message.trim()), `${name}: ${sample.error}`);
  const [, length = 0, start = ""] = /^(\d+) chars `(.*?)`/.exec(truth) ?? [];
  const figure = (pattern) => Number(pattern.exec(truth)?.[1] ?? 0);
  const cost = /cost ([\d.e-]+)/.exec(truth)?.[1];
  assert.deepEqual({
    error: sample.error,
    length: text.length,
    starts: text.startsWith(JSON.parse(`"${start}"`)),
    calls: sample.trace ? toolsOf(sample) : [],
    ends: sample.finish_reason,
    refusal: sample.refusal,
    usage: sample.usage,
  }, {
    error: undefined,
    length: Number(length),
    starts: true,
    calls: Array.from(truth.matchAll(/`(\w+)\((\{.*?\})\)`/g), ([, tool, args]) => [tool, JSON.parse(args)]),
    // The Responses API says "completed" of a reply that waits for a tool too.
    ends: /calls .*ends `completed`/.test(truth) ? "tool_calls" : /ends `(\w+)`/.exec(truth)[1],
    refusal: /refusal \d+ chars `(.*?)`/.exec(truth)?.[1],
    usage: {
      input_tokens: figure(/tokens (\d+)/) + figure(/\(extra\) (\d+)/),
      // What a total holds beyond the two figures is reasoning, which is paid for as output.
      output_tokens: Math.max(figure(/tokens \d+\/(\d+)/), figure(/but total (\d+)/) - figure(/tokens (\d+)/)),
      ...cost && { cost_usd: Number(cost) },
    },
  }, name);
}

Deno.test("every real response body gives what SOURCES.md says", { ignore: NO_CORPUS }, async () => {
  const all = [...bodies("json")];
  assert.equal(all.length, 29);
  for (const body of all) {
    await using server = modelServer(body.serve);
    const { type, api, status } = body;
    const taking = takeOne(prompt({ type, api, model: "asked", base_url: server.url, api_key_env: "TEST_KEY" }));
    const sample = status === "401" || status === "404"
      ? await taking.catch((error) => error instanceof InputError && { error: error.message })
      : await taking;
    check(sample, sample.output, body);
    assert.equal(server.requests.length, status === "429" ? 5 : 1, body.name);
    if (status === "200") assert.equal(sample.model, JSON.parse(new TextDecoder().decode(body.bytes)).model);
  }
});

Deno.test("every real stream reaches a captured agent whole, and is read", { ignore: NO_CORPUS }, async () => {
  const all = [...bodies("sse")];
  assert.equal(all.length, 11);
  await Promise.all(all.map(async (body) => {
    await using server = modelServer(body.serve);
    const { type, api } = body;
    const capture = type === "anthropic" ? type : "openai";
    const path = type === "anthropic" ? "/v1/messages" : api ? "/responses" : "/chat/completions";
    const command = [Deno.execPath(), "eval", POST, `${capture.toUpperCase()}_BASE_URL`, path];
    const provider = { type, base_url: server.url, api_key_env: "TEST_KEY" };
    const sample = await takeOne({ kind: "agent", command, capture, provider });
    check(sample, sample.refusal ? "" : sample.trace?.[0]?.output ?? "", body);
    if (!sample.error) assert.equal(sample.output, String(body.bytes.length));
  }));
});
