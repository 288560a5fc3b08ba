import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../base/model/errors.ts";
import { OpenFile } from "../../base/host/open_file.ts";
import { linesOf, textAt } from "../../base/host/lines.ts";
import { readRun } from "../../store/read_run.ts";
import { RunWriter } from "../../store/run_writer.ts";
import { reviewRuns } from "../../workflow/review_runs.ts";
import { project } from "../support/cli.ts";
import { call, saying, tracedFiles } from "../support/traced.ts";

Deno.test("lines and their offsets are right for any text and chunk size", async () => {
  using folder = project();
  const line = fc.string({ unit: fc.constantFrom("a", "é", "😀", "{"), maxLength: 30 });
  await fc.assert(
    fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), fc.integer({ min: 1, max: 64 }), (lines, end, chunk) => {
      folder.write({ file: lines.join(end) });
      const read = [...linesOf(folder.path("file"), chunk)];
      assert.deepEqual(read.map(({ text }) => text), lines.filter(Boolean));
      using file = new OpenFile(folder.path("file"));
      for (const { text, offset, length } of read) assert.equal(textAt(file, offset, length).trimEnd(), text);
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("losing or corrupting any part of either run never turns block into pass", async () => {
  using folder = project(tracedFiles({
    cases: ["a", "b", "c"].map((id) => saying(id, "yes")),
    baseline: { a: "yes", b: "yes", c: "no" },
    candidate: { a: { output: "no", trace: [call("pay", { amount: 5 })] }, b: "yes", c: "no" },
  }));
  const { runs } = (await folder.cli("run", "--all", "--json")).json;
  const texts = runs.map(({ id }) => folder.read(`.driftgate/runs/${id}.jsonl`));
  const verdict = async (side, text) => {
    folder.write({ "0.jsonl": texts[0], "1.jsonl": texts[1], [`${side}.jsonl`]: text });
    const options = { policy: "builtin:default", store: folder.path(".driftgate") };
    try {
      return (await reviewRuns(folder.path("0.jsonl"), folder.path("1.jsonl"), options)).decision.verdict;
    } catch (error) {
      assert.ok(error instanceof InputError, `${error.stack}\n${text}`);
      return "refused";
    }
  };
  assert.equal(await verdict(0, texts[0]), "block");

  for (const [side, text] of texts.entries()) {
    const lines = text.trimEnd().split("\n");
    for (const i of lines.keys()) {
      for (const damaged of [lines.toSpliced(i, 1), lines.slice(0, i), lines.toSpliced(i, 0, lines[i])]) {
        assert.notEqual(await verdict(side, damaged.join("\n")), "pass");
      }
    }
  }
  const edit = fc.tuple(
    fc.nat(1),
    fc.nat(),
    fc.nat(40),
    fc.constantFrom("", "x", "0", '"', "\n", "true", "null", "\0"),
  );
  await fc.assert(
    fc.asyncProperty(edit, fc.boolean(), async ([side, at, length, inserted], loseEnd) => {
      const text = loseEnd ? texts[side].replace(/\{"end".*\n/, "") : texts[side];
      const start = at % text.length;
      assert.notEqual(await verdict(side, text.slice(0, start) + inserted + text.slice(start + length)), "pass");
    }),
    { seed: 2, numRuns: 600 },
  );
});

Deno.test("a newer format is refused by name, and so is a file that is no run", async () => {
  using folder = project({ "new.jsonl": '{"format":3,"run":{}}\n', "other.json": "[1]" });
  assert.match((await folder.cli("show", "new.jsonl")).stderr, /format 3.*format 2\nhelp: upgrade/);
  assert.match((await folder.cli("show", "other.json")).stderr, /not a driftgate run/);
  assert.match((await folder.cli("show", "gone.jsonl")).stderr, /no run, target or file/);
});

Deno.test("once a run is flushed, each line that was added is in its file, whatever the sizes and the order", async () => {
  using folder = project();
  const sample = fc.record({
    id: fc.constantFrom("a", "b", "c"),
    size: fc.constantFrom(0, 9, 20_000, 32_700, 200_000),
  });
  const samples = fc.array(sample, { maxLength: 8 });
  await fc.assert(
    fc.property(samples, samples, (drafted, later) => {
      using writer = new RunWriter(folder.path("run.jsonl"), { id: "one" });
      const added = [];
      const add = ({ id, size }) => {
        added.push({ case_id: id, repeat: added.length, output: "é".repeat(size), passed: true, latency_ms: 1 });
        writer.addSample(added.at(-1));
      };
      drafted.forEach(add);
      writer.publish();
      later.forEach(add);
      writer.flush();
      for (const run of [writer.run, readRun(writer.run.path)]) {
        for (const id of "abc") assert.deepEqual(run.evidence(id).samples, added.filter((one) => one.case_id === id));
      }
      assert.equal(writer.finish().seal, readRun(writer.run.path).seal);
    }),
    { seed: 1, numRuns: 30 },
  );
});
