import assert from "node:assert/strict";
import * as fc from "fast-check";
import { load } from "js-yaml";
import { parseYaml } from "../../base/lang/yaml.ts";
import { parseLongList } from "../../base/lang/yaml_long_list.ts";

const FILLER = `- input: ${"word ".repeat(2500)}\n`;
const SOUND = [
  FILLER,
  "- id: a\n  assertions:\n  - { type: contains }\n",
  "- input: |+\n    kept\n    - not an item\n\n\n",
  "- input: >-\n    cases:\n    folded\n",
  '- "two\n  - lines"\n',
  "-\n  id: below\n",
  "- - nested\n",
  "# - a comment\n",
  "\n",
];

const indented = (lines, indent) => lines.join("").replace(/^(?=[^\n])/gm, indent);
const parts = (choices) =>
  fc.array(fc.constantFrom(...choices), { maxLength: 6 }).map((some) => [FILLER, ...some, FILLER, FILLER].join(""));
const lists = (choices) => fc.array(parts(choices), { minLength: 3, maxLength: 3 });

Deno.test("a long list is parsed in pieces, to the same value", async () => {
  const layout = fc.tuple(fc.constantFrom("", "  "), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "last: 1\n"));
  await fc.assert(
    fc.property(lists(SOUND), layout, (items, [indent, end, after]) => {
      const text = `project: p\ncases:\n${indented(items, indent)}${after}`.replaceAll("\n", end);
      let longest = 0;
      const value = parseLongList(text, (piece) => (longest = Math.max(longest, piece.length), load(piece)));
      assert.equal(JSON.stringify(value), JSON.stringify(load(text)));
      assert.ok(longest < text.length / 2);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("a long text gives the value or the error line that parsing it whole does", async () => {
  const odd = [...SOUND, "- &x 2\n", "- *x\n", '- "open\n', "---\n", "...\n", "-key: 1\n", "cases:\n", "other:\n"];
  const around = fc.constantFrom(
    ["first: &x 1\n", ""],
    ["first: &x 1\n", "last: *x\n"],
    ["", "cases: again\n"],
  );
  const attempt = (parse, lineOf) => {
    try {
      return JSON.stringify(parse());
    } catch (error) {
      return lineOf(error);
    }
  };
  await fc.assert(
    fc.property(lists([...SOUND, ...SOUND, ...odd]), around, (items, [before, after]) => {
      const text = `${before}cases:\n${items.join("")}${after}`;
      // No list is found under a quoted key.
      const whole = text.replace(/^(cases|other):/gm, '"$1":');
      const [ours, expected] = [text, whole].map((one) =>
        attempt(() => parseYaml(one, "suite.yaml").value, ({ diagnostics: [{ line }] }) => line)
      );
      assert.equal(ours, expected);
    }),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a list inside a text stays text", () => {
  const body = `cases:\n${FILLER.repeat(9)}`;
  assert.equal(parseYaml(`--- |\n${body}`, "suite.yaml").value, body);
});
