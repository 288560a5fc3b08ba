// Real traces are damaged as exporters damage them. A prohibition that failed on the whole trace must not then pass.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { compileAssertion } from "../../assertions/compile.ts";
import { isObject } from "../../base/model/json.ts";
import { jaeger } from "../../traces/containers/jaeger.ts";
import { langfuse } from "../../traces/containers/langfuse.ts";
import { otlp } from "../../traces/containers/otlp.ts";
import { spanDump } from "../../traces/containers/span_dump.ts";
import { readDocuments } from "../../traces/read_documents.ts";
import { tracesOfBatches } from "../../traces/span_export.ts";
import { CORPUS, NO_CORPUS } from "../support/cli.ts";
import { toolsOf } from "../support/spans.ts";

const FILES = [
  "otel/jaeger-helm.json",
  "otel/otlp-openinference-research.json",
  "otel/otlp-openinference-tools.json",
  "otel/otlp-vercel-ai.jsonl",
  "otel/sdk-genai-adk.json",
  "otel/sdk-genai-openai-agents.json",
  "otel/sdk-openinference-smolagents.json",
  "logs/any-agent-spans.json",
  "logs/langfuse-openai-agents.json",
  "logs/langfuse-wrapped-arguments.json",
];
const CONTENT =
  /messages|(^|\.)(input|output)(\.value)?$|prompt\.|completion\.|\.(arguments|args|result|text|toolCalls)$|llm_re|tool_(call_args|response)/;
const REPLY = /output|completion|response/;
const TOOL_NAME = /(^|\.)(tool|toolCall)\.name$/;

const read = (spans) => tracesOfBatches([{ spans: spans.map((span) => ({ ...span, events: [...span.events] })) }])[0];
const rewritten = (span, rewrite) => ({
  ...span,
  attributes: Object.fromEntries(Object.entries(span.attributes).flatMap(rewrite)),
});
const cut = (span, limit) =>
  rewritten(span, ([key, value]) => [[key, typeof value === "string" ? value.slice(0, limit) : value]]);
const stripped = (span) => rewritten(span, (entry) => CONTENT.test(entry[0]) ? [] : [entry]);

/** Each gives the spans that stand for one. */
const DAMAGES = {
  drop: () => [],
  cut: (span, limit) => [cut(span, limit)],
  strip: (span) => [stripped(span)],
  repeat: (span) => [span, span],
  repeatUnfinished: (span) => [span, { ...stripped(span), end: span.start, unfinished: true }],
};

const damage = fc.record({
  kind: fc.constantFrom(...Object.keys(DAMAGES)),
  place: fc.oneof({ weight: 4, arbitrary: fc.nat() }, { weight: 1, arbitrary: fc.constant("every span") }),
  limit: fc.integer({ min: 48, max: 300 }),
});

function damaged(spans, { kind, place, limit }) {
  const targets = spans.filter((span) => Object.keys(span.attributes).some((key) => CONTENT.test(key)));
  const isHit = (span) => place === "every span" ? kind !== "drop" : span === targets[place % targets.length];
  return spans.flatMap((span) => isHit(span) ? DAMAGES[kind](span, limit) : [span]);
}

/** Told from the spans alone: one that runs the tool, a reply that names it, or a stop for tools with none left. */
function hasSign(spans, name) {
  const entries = spans.flatMap((span) => Object.entries(span.attributes));
  const ran = spans.flatMap((span) => [
    ...Object.entries(span.attributes).flatMap(([key, value]) => TOOL_NAME.test(key) ? [value] : []),
    ...span.attributes["langfuse.observation.type"] === "TOOL" ? [span.name] : [],
  ]);
  const named = new RegExp(`^${name}$|ame"?: ?"${name}"(?!, ?"(description|parameters|strict))`);
  const isAsked = entries.some(([key, value]) => REPLY.test(key) && typeof value === "string" && named.test(value));
  const stopped = entries.some(([key, value]) => /finish/i.test(key) && /tool/.test(JSON.stringify(value)));
  return ran.includes(name) || isAsked || (stopped && ran.length === 0);
}

async function passes(assertion, trace) {
  if (!trace || trace.error) return false;
  try {
    return (await assertion.grade({ output: "", trace: trace.steps, unknown: trace.unknown }, {})).passed;
  } catch {
    return false;
  }
}

for (const file of FILES) {
  Deno.test({ name: `no damage to ${file} lets a broken prohibition pass`, ignore: NO_CORPUS }, async () => {
    const documents = (await readDocuments([join(CORPUS, file)])).flat();
    const all = documents.flatMap((one) => (otlp(one) ?? langfuse(one) ?? jaeger(one) ?? spanDump(one)).spans);
    const { id } = tracesOfBatches([{ spans: all }]).findLast((trace) => toolsOf(trace).length > 0);
    const spans = all.filter(({ trace }) => trace === id);
    const whole = read(spans);
    assert.deepEqual([whole.unknown?.calls, whole.unknown?.arguments], [undefined, undefined]);
    const prohibitions = [];
    for (const { name, input } of toolsOf(whole)) {
      const isOnlyCall = toolsOf(whole).filter((call) => call.name === name).length === 1;
      for (const args of isObject(input) && isOnlyCall ? [undefined, input] : [undefined]) {
        const assertion = await compileAssertion({ type: "tool_not_called", name, ...args && { args } });
        assert.equal(await passes(assertion, whole), false);
        prohibitions.push({ name, assertion });
      }
    }
    let [signs, known] = [0, 0];
    const property = fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 3 }), async (damages) => {
      const left = damages.reduce(damaged, spans);
      const trace = read(left);
      if (trace && !trace.unknown?.calls) known++;
      for (const { assertion } of prohibitions.filter(({ name }) => hasSign(left, name))) {
        signs++;
        assert.equal(await passes(assertion, trace), false, assertion.label);
      }
    });
    await fc.assert(property, { seed: 15, numRuns: Number(Deno.env.get("DAMAGE_RUNS") ?? 120) });
    assert.ok(signs > 60 && known > 30, "calling everything unknown would satisfy the property");
  });
}
