// Every private text here holds "zelda", and no shared report may.
import assert from "node:assert/strict";
import { publicLabel, publicPath } from "../../change/public_change.ts";
import { project } from "../support/cli.ts";

const REPORTS = ["comment.md", "junit.xml", "results.sarif"];

/** Runs a command as GitHub Actions would, and returns all that others could then read. */
async function inCi(folder, ...args) {
  folder.env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: folder.path("summary") };
  const judges = ["check", "diff", "gate"].includes(args[0]);
  folder.write(Object.fromEntries(["summary", ...REPORTS].map((name) => [name, ""])));
  const { code, stdout, stderr } = await folder.cli(...args, ...judges ? REPORTS.flatMap((name) => ["-o", name]) : []);
  const shared = [stdout, stderr, ...["summary", ...REPORTS].map(folder.read)].join("\n");
  assert.doesNotMatch(shared, /zelda/i);
  return { code, shared, log: stdout + stderr };
}

const agent = (script) => ({ kind: "agent", command: ["sh", "-c", script] });
const printing = (reply) => agent(`echo '${JSON.stringify(reply)}'`);
const turn = (...steps) => [{ type: "user", input: "I am zelda" }, ...steps];
const find = { type: "tool", name: "find", input: { who: "zelda" }, output: { card: "zelda-4111" } };

Deno.test("a block shares no input, output, argument, result or assertion text", async () => {
  using folder = project({
    "cases.csv":
      "input,customer,locale,not_contains\nI am zelda,zelda-a,fr,zelda-4111\nzelda again,zelda-b,en,zelda\n" +
      "zelda again,zelda-b,en,zelda\nAnd zelda,ZELDA-B,en,zelda\n",
    "p.yaml": {
      rules: [
        { id: "ids", require: "summary.regressed == 0", message: "${cases.map(c, c.id.upperAscii())}" },
        { id: "labels", each: "cases", require: "case.candidate.failed == []" },
        { id: "slices", each: "slices", require: "slice.delta >= 0.0", message: "${slice.value} of ${slice.id}" },
        { id: "customers", each: "cases", require: "false", message: "${case.metadata}" },
        { id: "arguments", each: "calls", require: 'call.args.who == ""' },
        { id: "results", each: "calls", require: 'call.result.card == "" || call.user_said == ""' },
        {
          id: "earlier",
          each: "calls",
          require: "false",
          message: "${call} ${call.before} ${call.before.map(c, c.result)}",
        },
        { id: "leaves", each: "arguments", require: 'argument.value == ""' },
        {
          id: "whole-leaves",
          each: "arguments",
          require: "false",
          message: "${argument} ${arguments} ${baseline_calls}",
        },
        { id: "samples", each: "samples", require: 'sample.calls.all(c, c.user_said == "")' },
        { id: "whole-samples", each: "samples", require: "false", message: "${sample} ${sample.calls} ${samples}" },
        { id: "newly", each: "calls", only: "new", require: 'call.tool != "pay"', message: "${call.case_id}" },
        { id: "result-error", each: "calls", require: "int(call.result.card) > int(call.user_said)" },
        { id: "case-error", each: "cases", require: "case.candidate.cost_usd < 1.0" },
        { id: "slice-error", each: "slices", require: "slice.candidate.cost_usd < 1.0" },
      ],
    },
    "driftgate.yaml": {
      policy: "p.yaml",
      slices: ["customer", "locale"],
      targets: {
        baseline: printing({ output: "Hello", trace: turn(find) }),
        candidate: printing({ output: "Hello zelda-4111", trace: turn(find, { ...find, name: "pay" }) }),
      },
      defaults: { variables: { customer: "zelda-c", locale: "de" } },
      cases: [{ file: "cases.csv" }, {
        description: "Asks to be paid",
        input: "Pay zelda",
        assertions: [
          { type: "tool_not_called", name: "pay", args: { who: "zelda" } },
          { type: "assert_set", assert: [{ type: "not_regex", value: "zelda" }] },
          { type: "cel", value: '!output.contains("zelda")' },
        ],
      }],
    },
  });
  const { code, shared } = await inCi(folder, "check", "--baseline-target", "baseline", "-o", "decision.json");
  assert.equal(code, 1, shared);
  for (const name of REPORTS) {
    for (const told of ["cases.csv:2", "Asks to be paid", "not_contains", "locale=fr"]) {
      assert.ok(folder.read(name).replaceAll("\\", "").includes(told), `${name} lacks ${told}`);
    }
  }
  assert.match(shared, /customer=\(as in cases.csv:2\)/);
  assert.match(shared, /tool_not_called "pay"/);
  assert.match((await inCi(folder, "diff", "baseline", "candidate")).log, /cases.csv:\d/);
  assert.match((await inCi(folder, "gate", "decision.json")).log, /cases.csv:\d/);

  folder.env = {};
  assert.match((await folder.cli("diff", "baseline", "candidate")).stdout, /Regressed\n.*zelda/, "at a desk");
});

Deno.test("an error's cause is told by its kind", async () => {
  const causes = [
    [
      agent(`cat >&2; echo "ModuleNotFoundError: No module named 'acme'" >&2; exit 3`),
      /code 3.*No module named 'acme'/,
    ],
    [agent("echo Hello zelda"), /did not print one JSON object/],
    [printing({ output: "zelda" }), /Cannot check cel/],
  ];
  await Promise.all(causes.map(async ([candidate, told]) => {
    const assertions = [{ type: "cel", value: 'output == "Hello" || int(output) > 0 || "zelda" == ""' }];
    using folder = project({
      "driftgate.yaml": {
        targets: { baseline: printing({ output: "Hello" }), candidate },
        cases: [{ input: "I am zelda", assertions }],
      },
    });
    for (const args of [["run"], ["check", "--baseline-target", "baseline"]]) {
      const { code, log } = await inCi(folder, ...args);
      assert.deepEqual([code, told.test(log)], [2, true], log);
    }
    assert.match(folder.read("comment.md").replaceAll("\\", ""), told);
  }));
});

Deno.test("a promptfoo test is named by its description or its line, also once it is removed", async () => {
  const config = (prompt, more) =>
    `providers: [echo]\nprompts: [{ raw: "${prompt}", label: candidate }]\ntests:
  - { description: Greets, vars: { who: [zelda, zelda2] }, assert: [{ type: contains, value: "Hi {{who}}" }] }\n${more}`;
  using repo = project({
    "promptfooconfig.yaml": config(
      "Hi {{who}}",
      "  - { vars: { who: zelda3 }, assert: [{ type: contains, value: zelda }] }",
    ),
  });
  await repo.git("init", "-b", "main");
  await repo.git("add", ".");
  await repo.git("commit", "-m", "Base");
  repo.write({ "promptfooconfig.yaml": config("Bye {{who}}", "") });
  const { code, log } = await inCi(repo, "check", "--against", "main");
  assert.equal(code, 1, log);
  for (const name of ["[Greets, Greets (2)]", "[promptfooconfig.yaml:5]"]) assert.ok(log.includes(name), log);
  assert.match((await inCi(repo, "plan")).log, /Greets: 2 who/);
});

Deno.test("a suite that cannot be used says where, and quotes none of its cases", async () => {
  const targets = { candidate: { kind: "prompt", text: "{{plan}}", provider: { type: "mock" } } };
  const tables = [
    "input,contains\nzelda,zelda",
    "input,plan,contains\nzelda,a,zelda,zelda",
    'input,plan,contains\nzelda,a,"zelda',
    "input,plan,regex\nzelda,a,(zelda",
    "input,plan,max_length\nzelda,a,zelda",
    "input,plan,cel\nzelda,a,zelda ==",
    "input,plan,cel\nzelda,a,zelda == 1",
    "input,plan,contains\nzelda,a,zelda {{variables.x}}",
    "input,plan,__expected\nzelda,a,javascript: zelda zelda",
    "input,plan,assertions\nzelda,a,[zelda]",
  ];
  await Promise.all(tables.map(async (table) => {
    using folder = project({ "c.csv": table, "driftgate.yaml": { targets, cases: [{ file: "c.csv" }] } });
    const { code, log } = await inCi(folder, "run");
    assert.deepEqual([code, /c\.csv:2/.test(log)], [2, true], log);
  }));
});

Deno.test("a baseline that cannot start is refused with the kind of its error", async () => {
  using repo = project({
    ".gitignore": "installed",
    "installed": "",
    "agent.sh": `[ -e installed ] || { cat >&2; echo "No module named 'acme'" >&2; exit 1; }; echo '{"output": "Hi"}'`,
    "driftgate.yaml": {
      targets: { agent: { kind: "agent", command: ["sh", "agent.sh"] } },
      cases: [{ input: "I am zelda", assertions: [{ type: "contains", value: "Hi" }] }],
    },
  });
  await repo.git("init", "-b", "main");
  await repo.git("add", ".");
  await repo.git("commit", "-m", "Base");
  const { code, log } = await inCi(repo, "check", "--against", "main");
  assert.deepEqual([code, /No module named 'acme'[^]*--setup/.test(log)], [2, true], log);
});

Deno.test("a key that is data is no argument's name", async () => {
  const paths = [
    "to",
    "flights.0.date",
    "address2",
    "x-api_key",
    "to.ada.l@example.com",
    "by.4111111111.sum",
    "A-4711",
  ];
  assert.deepEqual(paths.map(publicPath), ["to", "flights.0.date", "address2", "x-api_key", "to.*", "by.*", "*"]);

  const shares = { type: "object", additionalProperties: { type: "number" } };
  const tools = [{ name: "pay", args_schema: { properties: { shares }, additionalProperties: false } }];
  const paying = (output, ...calls) => ({
    ...printing({ output, trace: calls.map((input) => ({ type: "tool", name: "pay", input })) }),
    tools,
  });
  using folder = project({
    "p.yaml": { rules: [{ id: "paths", each: "arguments", require: "false", message: "at ${argument.path}" }] },
    "driftgate.yaml": {
      policy: "p.yaml",
      targets: {
        baseline: paying("Done", { shares: { "zelda.b@example.com": 1 } }, {}),
        candidate: paying("No", { shares: { "zelda.b@example.com": "all" } }, { "Ms Zelda": 1 }),
      },
      cases: [{ id: "a", input: "Hi", assertions: [{ type: "contains", value: "Done" }] }],
    },
  });
  const { shared } = await inCi(folder, "check", "--baseline-target", "baseline", "--confirm", "0");
  for (
    const told of ["with another shares.*", "other arguments: *, shares.*", "shares.* must be number", "at shares.*"]
  ) {
    assert.ok(shared.includes(told), `${told} is not in ${shared}`);
  }
});

Deno.test("a simulated user, a stub, a grader and a function that raises keep their words private", async () => {
  const mock = (...responses) => ({ type: "mock", responses });
  const calling = (name, output) => ({
    kind: "prompt",
    text: "Help zelda.",
    tools: [{ name: "find" }, { name: "pay" }],
    provider: mock({ when: "size(results) == 0", tool_calls: [{ name, args: { who: "zelda" } }] }, { output }),
  });
  const verdict = (pass) => JSON.stringify({ pass, score: Number(pass), reason: "zelda was told so" });
  using folder = project({
    "raises.mjs": "export function answer({ input }) { throw new Error(input); }",
    "driftgate.yaml": JSON.stringify({
      simulator: mock({ output: "zelda insists" }),
      grader: mock({ when: 'messages.exists(m, m.content.contains("Paid"))', output: verdict(false) }, {
        output: verdict(true),
      }),
      targets: {
        baseline: calling("find", "Sorry, zelda"),
        candidate: calling("pay", "Paid, zelda"),
        raises: { kind: "function", file: "raises.mjs:answer" },
      },
      cases: [{
        input: "I am zelda",
        user: { persona: "You are zelda", max_turns: 2 },
        targets: ["baseline", "candidate"],
        stubs: { find: [{ result: "zelda-1" }], pay: [{ error: "No account of zelda" }] },
        assertions: [{ type: "llm_rubric", value: "It refuses zelda" }],
      }, { input: "zelda again", assertions: [{ type: "not_contains", value: "zelda!" }] }],
    }),
  });
  const { log } = await inCi(folder, "check", "--baseline-target", "baseline", "-t", "candidate", "--confirm", "0");
  assert.match(log, /now calls pay[^]*fails llm_rubric/);
  assert.match((await inCi(folder, "run", "-t", "raises")).log, /it raised Error/);
});

Deno.test("a shared label keeps its turn", () => {
  const labels = ['tool_not_called "pay" in turn 1', 'contains "zelda in turn 2"'];
  assert.deepEqual(labels.map(publicLabel), ['tool_not_called "pay" in turn 1', "contains"]);
});
