import assert from "node:assert/strict";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { project, ROOT } from "./support/cli.ts";

const MIB = 2 ** 20;
const DEEP = "[".repeat(100_000) + "]".repeat(100_000);
const BACKTRACKS = { pattern: "^(a+)+$", text: `${"a".repeat(50)}!` };

const range = (length) => Array.from({ length }, (_, i) => i);
const suite = (fields) => ({
  "driftgate.yaml": {
    provider: { type: "mock" },
    targets: { candidate: { kind: "prompt", text: "Answer." } },
    cases: [{ input: "hi" }],
    ...fields,
  },
});
const agent = (command, more) => suite({ targets: { candidate: { kind: "agent", command, ...more } } });
const dataset = (file, text) => ({ ...suite({ cases: [{ file }] }), [file]: text });
const graded = (input, assertion) => suite({ cases: [{ input, assertions: [assertion] }] });
const rules = (length) => range(length).map((i) => ({ id: `r${i}`, require: "size(cases) > 0" }));
const aliases = range(9).map((i) => `a${i}: &a${i} [${Array(10).fill(i ? `*a${i - 1}` : "x")}]\n`).join("");
const toolCall = (text) => [{ role: "assistant", tool_calls: [{ id: "1", function: { name: "t", arguments: text } }] }];
const span = (spanId, parentSpanId) => ({ traceId: "t", spanId, parentSpanId, name: "step" });

const REFUSALS = {
  "YAML aliases that multiply": [{ "driftgate.yaml": aliases }, "run", /aliases expand to over/],
  "deep YAML": [{ "driftgate.yaml": `cases: ${DEEP}` }, "run", /100 levels/],
  "a deep dataset": [dataset("d.jsonl", `{"variables":{"a":${DEEP}}}`), "run", /100 levels/],
  "a deep trace file": [{ "t.json": DEEP }, "trace t.json", /100 levels/],
  "deep tool arguments in a text": [{ "t.json": toolCall(`{"a":${DEEP}}`) }, "trace t.json", /100 levels/],
  "an agent's deep trace": [
    { ...agent(["cat", "reply.json"]), "reply.json": `{"output":"","trace":[{"type":"tool","input":${DEEP}}]}` },
    "run",
    /100 levels/,
  ],
  "a trace of 20,000 distinct tools": [
    {
      ...suite({
        targets: { baseline: { kind: "trace", file: "a.json" }, candidate: { kind: "trace", file: "b.json" } },
      }),
      "a.json": { output: "", trace: [] },
      "b.json": { output: "", trace: range(20_000).map((i) => ({ type: "tool", name: `t${i}` })) },
    },
    "check --baseline-target baseline",
    /limit of 2,500 distinct tools/,
  ],
  "an agent that fills stdout": [agent(["yes"]), "run", /limit of 32 MiB/],
  "an agent that fills stderr": [agent(["sh", "-c", "yes >&2"], { timeout_ms: 300 }), "run", /timed out/],
  "a pattern that backtracks": [
    graded(BACKTRACKS.text, { type: "regex", value: BACKTRACKS.pattern }),
    "run",
    /backtracks/,
  ],
  "a schema's pattern that backtracks": [
    graded(`"${BACKTRACKS.text}"`, { type: "json_schema", schema: { type: "string", pattern: BACKTRACKS.pattern } }),
    "run",
    /backtracks/,
  ],
  "span parents in a cycle": [
    { "t.json": { resourceSpans: [{ scopeSpans: [{ spans: [span("a", "b"), span("b", "a")] }] }] } },
    "trace t.json",
    /form a cycle/,
  ],
  "too many repeats": [suite({ repeats: 10_001 }), "run", /"repeats" must be at most/],
  "list variables that multiply": [
    {
      "promptfooconfig.yaml": {
        prompts: ["{{v0}}"],
        providers: ["echo"],
        tests: [{ vars: Object.fromEntries(range(10).map((i) => [`v${i}`, [..."abcdefghij"]])) }],
      },
    },
    "plan",
    /limit of 500,000 cases/,
  ],
  "a large policy": [{ "p.yaml": "#".repeat(MIB + 1) }, "policy check p.yaml", /limit of 1 MiB/],
  "too many rules": [{ "p.yaml": { extends: [], rules: rules(1001) } }, "policy check p.yaml", /over 1,?000 rules/],
  "a deep expression": [
    { "p.yaml": { rules: [{ id: "r", require: `${"(".repeat(300)}true${")".repeat(300)}` }] } },
    "policy check p.yaml",
    /nested too deep/,
  ],
  "a folder for a dataset": [{ ...suite({ cases: [{ file: "d.csv" }] }), "d.csv/a": "" }, "run", /d\.csv: Cannot read/],
};

for (const [name, [files, command, reason]] of Object.entries(REFUSALS)) {
  Deno.test(`exit 2 and a short reason, in a small heap: ${name}`, async () => {
    using folder = project(files);
    folder.env.DENO_V8_FLAGS = "--max-old-space-size=256";
    const { code, stdout, stderr } = await folder.cli(...command.split(" "));
    const printed = stdout + stderr;
    assert.equal(code, 2, printed);
    assert.match(printed, reason);
    assert.ok(printed.length < 5000, `it printed ${printed.length} characters`);
  });
}

Deno.test("what is just within a limit is taken", async () => {
  using folder = project({ ...suite({ repeats: 10_000 }), "p.yaml": { extends: [], rules: rules(1000) } });
  assert.equal((await folder.cli("run", "--json")).json.runs[0].passed, 10_000);
  assert.match((await folder.cli("policy", "check", "p.yaml")).stdout, /1,000 active rules/);
});

/** The start of a row of the page, the constant behind it, and what the page's unit is worth. */
const FIGURES = [
  ["A suite, dataset", "MAX_FILE_BYTES", MIB],
  ["A file given to", "MAX_PROMPT_BYTES", MIB],
  ["Nesting of JSON", "MAX_DEPTH"],
  ["What YAML aliases", "MAX_ALIAS_VALUES"],
  ["Cases in a suite", "MAX_CASES"],
  ["`repeats`", "MAX_REPEATS"],
  ["`concurrency`", "MAX_CONCURRENCY"],
  ["Samples in one", "MAX_SAMPLES"],
  ["promptfoo: cases", "MAX_MATRIX_CASES"],
  ["promptfoo: prompts", "MAX_MATRIX_TARGETS"],
  ["promptfoo: targets", "MAX_MATRIX_CELLS"],
  ["An agent's stdout", "MAX_REPLY_BYTES", MIB],
  ["An agent's stderr", "MAX_LOG_CHARACTERS"],
  ["Distinct tools", "MAX_DISTINCT_TOOLS"],
  ["Nesting of a trace", "MAX_DEPTH"],
  ["One [captured]", "MAX_REQUEST_BYTES", MIB],
  ["All that is captured", "MAX_CAPTURED_BYTES", MIB],
  ["Attempts", "MAX_ATTEMPTS"],
  ["Redirects", "MAX_REDIRECTS"],
  ["The wait", "MAX_WAIT_MS", 1000],
  ["One match", "MAX_MATCH_MS", 1000],
  ["Later matches", "SUSPECT_MATCH_MS"],
  ["One rendering", "MAX_RENDER_MS", 1000],
  ["Numbers in a template", "MAX_RANGE"],
  ["One check by", "MAX_SCHEMA_MS", 1000],
  ["One call", "MAX_SCRIPT_MS", 1000],
  ["The search for JSON", "MAX_PASSES"],
  ["A policy file", "MAX_POLICY_BYTES", MIB],
  ["Files and packs", "MAX_POLICY_FILES"],
  ["Rules", "MAX_RULES"],
  ["Variables", "MAX_VARIABLES"],
  ["An expression", "MAX_EXPRESSION_NODES"],
  ["CEL with several loops", "MAX_EXPRESSION_MS", 1000],
  ["Work in one", "MAX_STEPS"],
  ["Further work for each case", "MAX_STEPS_PER_ITEM"],
  ["Further work for each call", "MAX_STEPS_PER_CALL"],
  ["A value in a message", "MAX_MESSAGE_LENGTH"],
  ["HTML: evidence for the verdict", "MAX_EVIDENCE_BYTES", 1e6],
  ["HTML: evidence of other", "MAX_DETAILED_CASES"],
  ["HTML: rows", "MAX_ROW_BYTES", 1e6],
  ["HTML: slices", "MAX_ROWS"],
  ["HTML: findings", "MAX_FINDINGS"],
  ["HTML: a case", "MAX_FINDINGS_OF_A_CASE"],
  ["HTML: a sample", "MAX_HELD_STEPS"],
  ["HTML: each text", "MAX_TEXT_CHARACTERS"],
  ["Blind review", "MAX_BLIND_CASES"],
  ["Markdown", "MAX_MARKDOWN_CHARACTERS"],
  ["SARIF", "MAX_RESULTS"],
  ["GitHub annotations", "MAX_ANNOTATIONS"],
  ["`prompt diff`", "MAX_SHOWN_LINES"],
];

// The constants are read as text, so that none has to be exported for this test.
Deno.test("the first figure of each row in docs/limits.md is the one in the source", () => {
  const read = (file) => Deno.readTextFileSync(join(ROOT, file));
  const rows = read("docs/limits.md").split("\n");
  const source = globSync("**/*.ts", { cwd: ROOT, ignore: ["tests", "bench", "examples"] }).map(read).join("\n");
  for (const [start, name, unit = 1] of FIGURES) {
    const stated = rows.find((row) => row.startsWith(`| ${start}`))?.split("|")[2].match(/\d[\d,]*/)[0];
    const written = Array.from(source.matchAll(new RegExp(`const ${name} = (.+);`, "g")), ([, value]) => value);
    assert.ok(stated && written.length > 0, `"${start}" or ${name} is gone`);
    const figures = written.map((value) => new Function(`return ${value}`)());
    assert.ok(figures.includes(stated.replaceAll(",", "") * unit), `${name} is ${figures}`);
  }
});
