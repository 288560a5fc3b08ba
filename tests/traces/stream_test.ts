import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { readDocuments } from "../../traces/read_documents.ts";
import { readTraces } from "../../traces/read_traces.ts";
import { streamSpans } from "../../traces/stream_spans.ts";
import { CORPUS, project } from "../support/cli.ts";
import { asOtlp, chat, span, tool } from "../support/spans.ts";

const asLines = (values) => values.map((value) => JSON.stringify(value)).join("\r\n");

function spansOf(order, padding = "") {
  const ids = { trace_id: `${order}`.padStart(32, "0") };
  const at = order % 3 * 100;
  return [
    span("root", undefined, [at, at + 90], { "gen_ai.operation.name": "invoke_agent", padding }, ids),
    span("ask", "root", [at, at + 9], chat([["find", { order }, "c"]], [9, 2], `Order ${order}`), ids),
    span("call", "root", [at + 10, at + 19], tool("find", { order }, "c"), ids),
    span("answer", "root", [at + 20, at + 29], chat(["Found \uFFFD"], [9, 2], `Order ${order}`), ids),
  ];
}

Deno.test("a stream gives the traces of the whole file, however its spans are scattered, lost or repeated", async () => {
  using folder = project();
  const all = [1, 2, 3, 4, 5].flatMap((order) => spansOf(order));
  const batches = fc.array(fc.shuffledSubarray(all, { minLength: 4, maxLength: 8 }), { minLength: 2, maxLength: 9 });
  await fc.assert(
    fc.asyncProperty(batches, fc.constantFrom(1, 10, 1000), async ([first, ...others], quietSpans) => {
      folder.write({
        "a.jsonl": asLines([asOtlp(first)]),
        "b.jsonl": `\uFEFF${asLines(others.map((it) => asOtlp(it)))}`,
      });
      const paths = [folder.path("a.jsonl"), folder.path("b.jsonl")];
      assert.deepEqual(streamSpans(paths, 0, quietSpans), await readTraces(paths));
    }),
    { seed: 1, numRuns: 120 },
  );
});

Deno.test("real files are streamed to the same traces, or not at all", { ignore: !existsSync(CORPUS) }, async () => {
  using folder = project();
  let streamed = 0;
  for (const kind of ["otel", "logs"]) {
    for (const name of readdirSync(join(CORPUS, kind)).filter((name) => /\.jsonl?$/.test(name))) {
      folder.write({ "file.jsonl": asLines((await readDocuments([join(CORPUS, kind, name)])).flat()) });
      const file = streamSpans([folder.path("file.jsonl")], 0, 1);
      if (file) assert.deepEqual(file, await readTraces(folder.path("file.jsonl")), name);
      if (file) streamed++;
    }
  }
  assert.ok(streamed >= 12, `${streamed}`);
});

Deno.test("a large export is judged through a stream, and one that is cut short is named by its line", async () => {
  const text = asLines(Array.from({ length: 34 }, (_, i) => asOtlp(spansOf(i + 1, " ".repeat(2 ** 20)))));
  const target = { kind: "trace", file: "spans.jsonl", records: { case: "record.input" } };
  using folder = project({
    "spans.jsonl": text,
    "driftgate.yaml": { targets: { agent: target }, defaults: { assertions: [{ type: "tool_called", name: "find" }] } },
  });
  assert.equal((await folder.cli("run", "--json")).json.runs[0].passed, 34);
  folder.write({ "spans.jsonl": text.slice(0, -10) });
  assert.match((await folder.cli("run")).stderr, /spans\.jsonl:34: .*stops halfway/);
});
