import assert from "node:assert/strict";
import * as v from "valibot";
import { fields, parseShape } from "../../base/lang/shape.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { fingerprint } from "../../base/model/digest.ts";
import { formatDiagnostic } from "../../base/model/format_diagnostic.ts";
import { printable } from "../../base/model/text.ts";

Deno.test("an offset inside any style of scalar maps to its line and column", () => {
  const text =
    `folded: >\r\n  foo &&\r\n  bar.HERE\r\ndouble: "x \\"q\\"\\n HERE"\nsingle: 'it''s HERE'\nplain: a\n  b HERE`;
  const source = parseYaml(text, "f.yaml");
  for (const [key, value] of Object.entries(source.value)) {
    const { excerpt, column } = source.locate([key], value.indexOf("HERE"));
    assert.equal(excerpt.slice(column - 1, column + 3), "HERE", key);
  }
});

Deno.test("YAML that would be misread or never end is refused", () => {
  const bomb = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &k${i + 1} [${Array(10).fill(`*k${i}`)}]`).join("\n");
  assert.throws(() => parseYaml(`k0: &k0 x\n${bomb}`, "f"), /aliases expand/);
  assert.throws(() => parseYaml("a: &x [*x]", "f"), /aliases expand/);
  assert.throws(() => parseYaml("a: ! has(x)", "f"), /f:1:4: .*would be dropped/);
  assert.throws(() => parseYaml("a: 1\n---\nb: 2", "f"), /several documents/);
  assert.throws(() => parseYaml("a: 1\na: 2", "f"), /f:2:1: .*duplicate/);
  assert.throws(() => parseYaml("[".repeat(100_000), "f"), /Cannot read YAML/);
  assert.deepEqual(parseYaml("a: &x { p: Yes }\nb: { <<: *x, q: 2027-03-01 }", "f").value.b, {
    p: "Yes",
    q: "2027-03-01",
  });
});

Deno.test("all shape errors come at once, each with a caret and the nearest name", () => {
  const shape = fields({ name: v.string(), effect: v.picklist(["read", "write"]) });
  assert.throws(() => parseShape(shape, parseYaml("nmae: x\neffect: wrte", "f.yaml"), "Cannot load"), (error) => {
    assert.deepEqual(error.diagnostics.map(formatDiagnostic), [
      'f.yaml:2:9: Cannot load: "effect" cannot be "wrte"\n2 | effect: wrte\n  |         ^^^^\nhelp: did you mean "write"?',
      'f.yaml:1:1: Cannot load: unknown key "nmae"\n1 | nmae: x\n  | ^^^^\nhelp: did you mean "name"?',
    ]);
    return true;
  });
});

Deno.test("printable text holds no escape code or workflow command", () => {
  assert.equal(
    printable("\x1b[2Ja\rb\n  ::error::x ##[add-mask]y"),
    "\\u001b[2Ja\\u000db\n  :\\:error::x ##\\[add-mask]y",
  );
});

Deno.test("fingerprints ignore key order, and tell near values apart", () => {
  assert.equal(fingerprint({ a: 1, b: [2] }), fingerprint({ b: [2], a: 1 }));
  assert.equal(new Set(Array.from({ length: 200_000 }, (_, i) => fingerprint(`case-${i}`))).size, 200_000);
});

Deno.test("a closing bracket under its key, as formatters write it, is named as the cause", () => {
  for (const text of ["a: {\n  b: 1,\n}\n", "a:\n  b: [\n    1,\n  ]\n"]) {
    assert.throws(() => parseYaml(text, "f.yaml"), ({ diagnostics }) => /closing bracket/.test(diagnostics[0].help));
  }
});
