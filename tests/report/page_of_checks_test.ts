// The review that real checks write, for each kind of run.
import assert from "node:assert/strict";
import { repository, TRUSTING } from "../gate/pull_request.ts";
import { project } from "../support/cli.ts";
import { at, section, words } from "./page_text.ts";

const mock = (...responses) => ({ type: "mock", responses });
const agent = (responses, more) => ({ kind: "prompt", text: "Help.", provider: mock(...responses), ...more });
const suite = (targets, cases, more) => ({
  "driftgate.yaml": JSON.stringify({ project: "shop", targets, cases, ...more }),
});
const tools = [{ name: "find", effect: "read" }, { name: "refund", effect: "write" }];
const stubs = { find: [{ result: { total: 40 } }], refund: [{ error: "The bank timed out" }] };
const calls = (name, args, when) => ({ when, tool_calls: [{ name, args }] });

async function check(folder, ...flags) {
  const { code, stdout, stderr } = await folder.cli("check", ...flags, "-o", "review.html");
  assert.ok(code < 2, stderr);
  return { stdout, page: folder.read("review.html") };
}

Deno.test("a live conversation opens at the turn that failed, though it ends as before", async () => {
  const replies = (first) => agent([{ when: "size(messages) <= 2", output: first }, { output: "Goodbye" }]);
  const turns = [{ input: "Refund A17", assertions: [{ type: "contains", value: "30" }] }, { input: "Thanks" }];
  using folder = project(
    suite({ baseline: replies("In 30 days"), candidate: replies("In 90 days") }, [{ id: "a", turns }]),
  );
  const { stdout, page } = await check(folder, "--baseline-target", "baseline");
  assert.match(stdout, /In \[-30-\]\{\+90\+\} days/);
  assert.match(words(section(page, "why")), /Case a now gives another answer after the user said Refund A17/);
  assert.match(
    at(page, "case=a&sample=1"),
    /in turn 1 .* user Refund A17 First difference answer In 90 days user Thanks answer Goodbye .* the same as sample 1/,
  );
});

Deno.test("stubbed calls show their results, and origins reach across turns", async () => {
  const found = calls("find", { order: "A17" }, 'size(results) == 0 && !input.contains("Well?")');
  const eager = calls(
    "refund",
    { order: "A17", amount: 40, account: "X9" },
    'input.contains("Well?") && size(results) == 0',
  );
  const targets = {
    baseline: agent([found, { output: "Found" }], { tools }),
    candidate: agent([found, eager, { output: "Found" }], { tools }),
  };
  const cases = [{
    id: "a",
    turns: [{ input: "Where is A17?" }, { input: "Well?" }],
    assertions: [{ type: "contains", value: "Found" }],
  }];
  using folder = project(suite(targets, cases, { defaults: { stubs } }));
  const { page } = await check(folder, "--baseline-target", "baseline", "--confirm", "0");
  assert.match(at(page, "case=a"), /^ passing a blocks /);
  const [, link] = section(page, "findings").match(/href="#(case=[^"]*)"/);
  assert.match(
    at(page, link),
    /refund write error new call step \d+ order A17 from user amount 40 from find account X9 not seen earlier .*timed out/,
  );
});

Deno.test("a forbidden call in the middle of a long trace is held, though no finding names its step", async () => {
  const reads = Array.from({ length: 1000 }, (_, page) => ({ type: "tool", name: "get_page", input: { page } }));
  const trace = [...reads, { type: "tool", name: "get_secret", input: { key: "K1" } }, ...reads];
  const cases = [{ id: "a", input: "Look", assertions: [{ type: "tool_not_called", name: "get_secret" }] }];
  using folder = await repository({ "notes.txt": "No suite yet" });
  folder.write({ ...suite({ agent: { kind: "trace", file: "a.json" } }, cases), "a.json": { output: "Done", trace } });
  await folder.git("add", "-A");
  const { page } = await check(folder, "--against", "main");
  assert.match(words(page), /Nothing was compared.* get_secret an assertion on it fails step 1001 key K1/);
});

Deno.test("a redacted baseline still shows which call differs", async () => {
  const pays = (name) => agent([calls(name, { order: "A17" }, "size(results) == 0"), { output: name }], { tools });
  const cases = [{ id: "a", input: "Where is A17?", assertions: [{ type: "contains", value: "find" }], stubs }];
  using folder = project(suite({ baseline: pays("find"), candidate: pays("refund") }, cases));
  await folder.cli("run", "-t", "baseline");
  folder.env = { DRIFTGATE_REDACT_KEY: "a-secret-for-this-test" };
  await folder.cli("export", "latest", "--redact", "-o", "baseline.jsonl");
  const { stdout, page } = await check(folder, "--baseline", "baseline.jsonl", "--confirm", "0");
  assert.match(stdout, /a: now calls refund/);
  assert.match(at(page, "case=a&side=baseline&sample=1"), /find .*order A17 The run is redacted/);
  assert.doesNotMatch(words(page), /All of the baseline|No answer was recorded/);
});

Deno.test("a new target is shown alone, and each target's review leads back to all of them", async () => {
  const cases = ["en", "fr"].map((locale) => (
    { id: locale, input: "Refund?", metadata: { locale }, assertions: [{ type: "contains", value: "30" }], stubs }
  ));
  const old = agent([{ output: "30 days" }], { tools });
  using folder = await repository(suite({ old }, cases));
  folder.write(
    suite({ old, added: agent([calls("find", {}, "size(results) == 0"), { output: "Never" }], { tools }) }, cases),
  );
  await check(folder, "--all", ...TRUSTING, "--confirm", "0");
  const page = folder.read("review.2.html");
  assert.match(words(page), /Nothing was compared: main has no such target/);
  assert.doesNotMatch(words(page), /Baseline|Regressed|What differs|→|First difference/);
  assert.match(words(section(page, "results")), /locale=en 0\/1/);
  assert.match(at(page, "case=fr"), /blocks new-cases-pass .* Candidate failed .* find .* Never/);
  assert.match(page, /<a href="review.html">All targets<\/a>/);
});

Deno.test("a finding in either form of an edited case leads to that form", async () => {
  const paying = agent([
    calls("refund", { amount: 500 }, 'size(results) == 0 && input.contains("big")'),
    calls("refund", { amount: 700 }, "size(results) == 0"),
    { output: "Done" },
  ], { tools });
  const files = (input) => ({
    ...suite({ paying }, [{ id: "a", input, assertions: [{ type: "contains", value: "Done" }], stubs }], {
      policy: "p.yaml",
    }),
    "p.yaml": JSON.stringify({
      rules: [{ id: "cap", each: "calls", require: "call.args.amount < 100", message: "pays ${call.args.amount}" }],
    }),
  });
  using folder = await repository(files("A big refund"));
  folder.write(files("A huge refund"));
  const { page } = await check(folder, ...TRUSTING);
  const links = Array.from(section(page, "findings").matchAll(/href="#(case=[^"]*step[^"]*)"/g), ([, link]) => link);
  const shown = links.map((link) => at(page, link).match(/pays (\d+) .*? amount (\d+)/).slice(1).join());
  assert.deepEqual(shown.sort(), ["500,500", "700,700"]);
});

Deno.test("a score that fell is drawn, and leads to the cases that fell the most", async () => {
  const assertions = [{ type: "javascript", value: "Number(output)", metric: "helpful" }];
  const cases = Array.from({ length: 300 }, (_, i) => ({ id: `c${i}`, input: `<${i}>`, assertions }));
  const worse = agent([{ when: 'input.contains("<299>")', output: "0.1" }, {
    when: 'input.contains("<0>")',
    output: "0.9",
  }, { output: "0.7" }]);
  using folder = project(suite({ baseline: agent([{ output: "0.9" }]), candidate: worse }, cases));
  const { page } = await check(folder, "--baseline-target", "baseline");
  assert.match(
    section(page, "results"),
    /<a href="#score=helpful">helpful<\/a><\/span><span>0.90 → 0.70<\/span><div class="plot" role="img"/,
  );
  assert.equal(page.match(/value="score=helpful"[^>]*data-rows="([^"]*)"/)[1].split(",").length, 299);
  assert.match(at(section(page, "cases"), "case=c299"), /helpful 0.90 → 0.10 .* blocks no-score-drop/);
  assert.match(section(page, "findings"), /Fell the most: <a href="#case=c299">/);
  assert.equal(page.match(/class="case" id="([^"]*)"/)[1], "case=c299");
});

Deno.test("records of a population are each shown with their own question, and are not compared", async () => {
  const records = { input: "record.question", passed: "record.ok" };
  const log = (side) =>
    Array.from(
      { length: 60 },
      (_, i) =>
        JSON.stringify({ question: `${side} question ${i}`, output: `${side} answer`, ok: side === "old" || i < 20 }),
    ).join("\n");
  const target = (file) => ({ kind: "trace", file, records });
  using folder = project({
    ...suite({ baseline: target("old.jsonl"), candidate: target("new.jsonl") }),
    "old.jsonl": log("old"),
    "new.jsonl": log("new"),
  });
  const { page } = await check(folder, "--baseline-target", "baseline");
  assert.match(words(page), /Candidate, sample 21 failed .*? user new question 20 answer new answer/);
  assert.match(words(page), /Candidate, sample 60 failed/);
  assert.doesNotMatch(words(page), /First difference|Flaky|compared with itself/);
});

Deno.test("each violation leads to its own call, in whichever turn", async () => {
  const args_schema = { properties: { order: { type: "string" } }, required: ["order"] };
  const answering = (...inputs) =>
    `export const answer = ({ messages }) => ({ output: "Hi", trace: [{ order: "A17" }, ${
      JSON.stringify(inputs)
    }[messages.length > 1 ? 1 : 0]].map((input) => ({ type: "tool", name: "find", input })) });`;
  const cases = [{
    id: "a",
    turns: [{ input: "One" }, { input: "Two" }],
    assertions: [{ type: "contains", value: "Hi" }],
  }];
  const target = (file) => ({ kind: "function", file: `${file}:answer`, tools: [{ name: "find", args_schema }] });
  using folder = project({
    ...suite({ baseline: target("old.mjs"), candidate: target("new.mjs") }, cases),
    "old.mjs": answering({ order: "B" }, { order: "C" }),
    "new.mjs": answering({ order: 7 }, { id: "C" }),
  });
  const { page } = await check(folder, "--baseline-target", "baseline", "--confirm", "0");
  const links = section(page, "findings").matchAll(/href="#(case=[^"]*)"(?:(?!<li).)*? must (be|have)/g);
  const shown = Array.from(links, ([, link, must]) => `${must}: ${at(page, link).match(/step \d+ \w+ \w+/)}`);
  assert.deepEqual(shown.sort(), ["be: step 3 order 7", "have: step 6 id C"]);
});

Deno.test("the commands of a page work where the baseline is a file from another store", async () => {
  const cases = [{ id: "a", input: "Hi", assertions: [{ type: "contains", value: "e" }] }];
  using folder = project(
    suite({ baseline: agent([{ output: "Before" }]), candidate: agent([{ output: "After" }]) }, cases),
  );
  await folder.cli("run", "-t", "baseline", "--store", "elsewhere");
  await folder.cli("export", "latest", "--store", "elsewhere", "-o", "baseline.jsonl");
  const { page } = await check(folder, "--baseline", "baseline.jsonl");
  for (const [side, answer] of [["baseline", /Before/], ["candidate", /After/]]) {
    const [, command] = words(page).match(new RegExp(`${side}'s: driftgate (show \\S+ \\S+)`));
    assert.match((await folder.cli(...command.split(" "))).stdout, answer);
  }
});

Deno.test("what both forms of an edited case show is one finding, and a renamed target says so", async () => {
  const files = (name, input, ...more) =>
    suite({ [name]: agent([...more, { output: "Done" }], { tools }) }, [
      { id: "a", input, assertions: [{ type: "contains", value: "Done" }], stubs },
    ]);
  using folder = await repository(files("old", "Hi"));
  folder.write(files("new", "Hello", calls("find", {}, "size(results) == 0")));
  const { stdout } = await folder.cli("check", "--all", ...TRUSTING, "-o", "decision.json", "-o", "review.html");
  const [{ findings }] = JSON.parse(folder.read("decision.json")).targets;
  assert.deepEqual(findings.map(({ rule }) => rule).sort(), ["no-redefined-cases", "no-tool-drift"]);
  assert.match(stdout, /new +pass +compared with old, /);
});
