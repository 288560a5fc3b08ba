import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import * as v from "valibot";
import { changeShape } from "../../change/shape.ts";
import { validateChange } from "../../change/validate.ts";
import { DOCUMENT_FIELDS, RECORD_FIELDS } from "../../policy/document_types.ts";
import { exampleChange } from "../../policy/mod.ts";
import { ROOT } from "../support/cli.ts";

const shape = changeShape();

Deno.test("the reference lists every field of the declaration, with its type and its choices", () => {
  const page = Deno.readTextFileSync(join(ROOT, "docs/change-document.md"));
  for (const [name, fields] of [["Top level", DOCUMENT_FIELDS], ...RECORD_FIELDS]) {
    const section = page.split(`\n## ${name}\n`)[1].split("\n## ")[0];
    const rows = Array.from(section.matchAll(/^\| `(\w+)`(\??) +\| `(.+?)` +\|(.*)/gm));
    const inherited = section.includes("All fields of a [Tally]") ? RECORD_FIELDS.get("Tally") : new Map();
    const own = [...fields].filter(([field]) => !inherited.has(field));
    assert.deepEqual(
      rows.map(([, field, mark, type]) => [field, mark === "?", type]),
      own.map(([field, { optional = false, type }]) => [field, optional, type]),
    );
    own.forEach(([field, { choices = [] }], i) => {
      for (const choice of choices) assert.ok(rows[i][4].includes(`\`${choice}\``), `${name}.${field}: ${choice}`);
    });
  }
});

Deno.test("the quick validator accepts just what the declaration does", async () => {
  const whole = exampleChange({
    changed: ["model"],
    slices: [{}],
    tools: [{}],
    calls: [{}],
    drifts: [{}],
    violations: [{}],
  });
  const odd = fc.constantFrom(undefined, null, -1, 0.5, 2, "x", "added", true, [], ["x"], [1], {}, { x: 1 });
  await fc.assert(
    fc.property(fc.nat(170), odd, (place, value) => {
      let visited = 0;
      const damaged = JSON.parse(JSON.stringify(whole, (_, member) => visited++ === place + 1 ? value : member));
      const validate = () => validateChange(damaged, { file: "", value, locate: () => ({ file: "" }) }, "No");
      if (v.is(shape, damaged)) validate();
      else assert.throws(validate, { name: "InputError" });
    }),
    { seed: 1, numRuns: 2000 },
  );
});
