import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../base/model/errors.ts";
import { readDocuments } from "../../traces/read_documents.ts";
import { project } from "../support/cli.ts";

const text = fc.string({ unit: fc.constantFrom(...'aé{}[]"\\\n\r') });
const values = fc.array(fc.record({ text, inner: fc.array(fc.record({ text })) }), { minLength: 1, maxLength: 4 });
const layout = fc.record({
  indent: fc.constantFrom(0, 2, "\t"),
  gap: fc.constantFrom("\n", "\n\n", " \n"),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  mark: fc.constantFrom("", "\ufeff"),
});

const spell = (documents, { indent, gap, lineEnd, mark }) =>
  mark + documents.map((it) => JSON.stringify(it, null, indent)).join(gap).replaceAll("\n", lineEnd);

Deno.test("a trace file gives the same values in any layout", async () => {
  using folder = project();
  const property = fc.asyncProperty(values, layout, async (documents, chosen) => {
    folder.write({ file: spell(documents, chosen) });
    assert.equal(JSON.stringify(await readDocuments([folder.path("file")])), JSON.stringify(documents));
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

Deno.test("a trace file that is cut inside its last value is refused, and never read in part", async () => {
  using folder = project();
  const property = fc.asyncProperty(values, layout, fc.nat(), async (documents, chosen, cut) => {
    const last = spell(documents.slice(-1), { ...chosen, mark: "" });
    folder.write({ file: spell(documents, chosen).slice(0, -1 - cut % (last.length - 1)) });
    await assert.rejects(readDocuments([folder.path("file")]), InputError);
  });
  await fc.assert(property, { seed: 8, numRuns: 500 });
});
