import assert from "node:assert/strict";
import { addListItem } from "../../base/lang/yaml_edit.ts";

Deno.test("an item joins its list in the file's own layout, and no other text changes", () => {
  const edits = [
    ["", "list:\n  - a: 1\n"],
    ["x:   1 # why", "x:   1 # why\nlist:\n  - a: 1\n"],
    ["list: [] # why\nx: 1\n", "list: # why\n  - a: 1\nx: 1\n"],
    ["list:\nx: 1\n", "list:\n  - a: 1\nx: 1\n"],
    ["list:\n- b: 2 # why\n\n# next\nx: 1\n", "list:\n- b: 2 # why\n- a: 1\n\n# next\nx: 1\n"],
    ["list:\n    - { b: 2 } # why\nx: 1\n", "list:\n    - { b: 2 } # why\n    - a: 1\nx: 1\n"],
    ["list: [1, 2,] # why\n", 'list: [1, 2, {"a":1},] # why\n'],
    ["list: [\n  1\n  ]\n", 'list: [\n  1,\n  {"a":1}\n  ]\n'],
    ["{ x: 1 }", '{ x: 1, "list": [{"a":1}] }'],
    ["list: text", undefined],
    ["- 1", undefined],
    ["x: &shared\n  - 1\nlist: *shared\n", undefined],
    ["list: &shared\n  - 1\nx: *shared\n", undefined],
  ];
  for (const [before, after] of edits) assert.equal(addListItem(before, "f.yaml", "list", { a: 1 }), after, before);
});
