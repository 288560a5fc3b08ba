import assert from "node:assert/strict";
import { loadSuite } from "../../suite/load_suite.ts";
import { project } from "../support/cli.ts";

const PROMPT = "{ kind: prompt, text: Hi, provider: { type: mock }, tools: [find_order] }";
const agent = (more) => `{ kind: agent, command: [sh], tools: [find_order], ${more} }`;
const GOOD = "find_order: [{ result: 1 }]";

async function load(target, stubs, files) {
  const suite = `targets:\n  agent: ${target}\ncases:\n  - id: one\n    stubs:\n      ${stubs}\n`;
  using folder = project({ "driftgate.yaml": suite, ...files });
  return await loadSuite(folder.path("driftgate.yaml"));
}

Deno.test("a stub that could answer nothing is refused at its line", async () => {
  const mistakes = [
    [PROMPT, "find_ordr: [{ result: 1 }]", 6, /no target declares that tool did you mean "find_order"/],
    [PROMPT, "find_order: [{ times: 1 }]", 6, /neither "result" nor "error"/],
    [PROMPT, "find_order: [{ result: 1, error: No }]", 6, /both "result" and "error"/],
    [PROMPT, "find_order: [{ reslt: 1 }]", 6, /unknown key "reslt" did you mean "result"/],
    [PROMPT, "find_order: [{ result: 1 }, { error: Late }]", 6, /never used/],
    [PROMPT, "find_order: [{ when: order == 1, result: 1 }]", 6, /does not compile/],
    [PROMPT, "find_order: [{ times: 0, result: 1 }]", 6, /at least 1/],
    [PROMPT, "find_order: { result: 1 }", 6, /must be a list/],
    [PROMPT, "find_order: []", 6, /must not be empty/],
    [agent("capture: otel"), GOOD, 5, /its own tools would really fire give it "mcp: true"/],
    ["{ kind: http, url: 'http://127.0.0.1:1', tools: [find_order] }", GOOD, 5, /its own tools would really fire/],
    ["{ kind: trace, file: t.json, tools: [find_order] }", GOOD, 5, /no target would use these stubs/],
    ["{ kind: agent, command: [sh], mcp: true }", GOOD, 2, /declares none/],
    [agent("mcp: { live: [a] }"), GOOD, 2, /neither "command" nor "url"/],
    [agent("mcp: { command: [a], url: 'http://127.0.0.1:1' }"), GOOD, 2, /both "command" and "url"/],
    [agent("mcp: { url: localhost }"), GOOD, 2, /not an HTTP address/],
    [agent("mcp: { command: [a], headers: { a: b } }"), GOOD, 2, /only to a "url"/],
  ];
  for (const [target, stubs, line, expected] of mistakes) {
    const { diagnostics } = await load(target, stubs).catch((error) => error);
    assert.match(`${diagnostics?.[0].message} ${diagnostics?.[0].help}`, expected);
    assert.deepEqual([diagnostics.length, diagnostics[0].line], [1, line], stubs);
  }
});

Deno.test("any JSON value is a result, and a dataset's rows may have stubs", async () => {
  const rows = { "rows.jsonl": '{"input": "a", "stubs": {"find_order": [{"times": 1, "result": null}]}}' };
  const { cases } = await load(
    PROMPT,
    `${GOOD}\n  - { file: rows.jsonl, stubs: { find_order: [{ result: false }] } }`,
    rows,
  );
  assert.deepEqual(cases[1].stubs, { find_order: [{ times: 1, result: null }, { result: false }] });
});
