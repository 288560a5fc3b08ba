import assert from "node:assert/strict";
import { repository, TRUSTING } from "./pull_request.ts";

const says = (output, more = {}) => ({
  kind: "prompt",
  text: "Help.",
  provider: { type: "mock", responses: [{ output }] },
  ...more,
});
const [GOOD, BAD] = [says("30 days"), says("never")];
const assertions = [{ type: "contains", value: "30 days" }, { type: "regex", value: "." }];
const cases = [{ id: "refund", input: "Refund?", assertions }];
const suite = (targets, more = {}) => ({ "driftgate.yaml": JSON.stringify({ project: "p", targets, cases, ...more }) });

/** The exit code, and what blocks as `TARGET RULE SUBJECT`. */
async function checkAll(folder, ...flags) {
  const { code, json, stderr } = await folder.cli("check", "--all", "--json", ...flags);
  const blockers = json.targets?.flatMap(({ target, findings }) =>
    findings.filter(({ level, waived }) => level === "block" && !waived)
      .map(({ rule, subject }) => `${target} ${rule} ${subject}`)
  );
  return { code, blockers, json, stderr };
}

async function verdict(folder, ...flags) {
  const { code, blockers } = await checkAll(folder, ...flags);
  return [code, ...blockers];
}

Deno.test("check --all judges each target against its own base, and they share alpha", async () => {
  using folder = await repository(suite({ small: GOOD, large: GOOD, weak: BAD }));
  folder.write(suite({ small: GOOD, large: BAD, weak: GOOD }));
  const { code, blockers, json } = await checkAll(folder, ...TRUSTING, "--param", "alpha=0.03");
  assert.deepEqual([code, json.verdict, blockers], [1, "block", ["large no-regressions refund"]]);
  assert.deepEqual(json.targets.map(({ policy }) => policy.alpha), [0.01, 0.01, 0.01]);
});

Deno.test("a removed target blocks until it is accepted, and a renamed one is compared", async () => {
  using folder = await repository(suite({ small: GOOD, large: GOOD }));
  folder.write(suite({ small: GOOD, bigger: says("no") }));
  assert.deepEqual(await verdict(folder, ...TRUSTING), [1, "bigger no-regressions refund"]);
  folder.write(suite({ small: GOOD }));
  assert.deepEqual(await verdict(folder, ...TRUSTING), [1, "small no-removed-targets large"]);
  await folder.cli("accept", "--reason", "Retired");
  assert.deepEqual(await verdict(folder, "--against", "main"), [0]);
});

Deno.test("an added target is judged as new cases, and held to the rules that need no baseline", async () => {
  const rules = [
    { id: "floor", require: "summary.candidate.pass_rate >= 0.9" },
    { id: "no-fall", require: "summary.delta >= 0.0" },
    { id: "no-slower", each: "cases", require: "case.candidate.total >= case.baseline.total" },
  ];
  const files = (targets) => ({ ...suite(targets, { policy: "p.yaml" }), "p.yaml": JSON.stringify({ rules }) });
  using folder = await repository(files({ small: GOOD }));
  folder.write(files({ small: GOOD, good: says("within 30 days") }));
  const passed = await checkAll(folder, ...TRUSTING);
  const statuses = passed.json.targets[1].rules.slice(-3).map(({ status }) => status);
  assert.deepEqual([passed.code, statuses], [0, ["passed", "skipped", "skipped"]]);
  assert.equal(passed.json.targets[0].policy.alpha, 0.05);
  folder.write(files({ small: GOOD, bad: BAD }));
  assert.deepEqual(await verdict(folder, ...TRUSTING), [1, "bad new-cases-pass refund", "bad floor all"]);
});

Deno.test("an added target may call the writes that the others call, and no other", async () => {
  const tools = [{ name: "refund", effect: "write" }, { name: "delete_account", effect: "write" }];
  const calling = (name, mark = "") => ({
    kind: "agent",
    tools,
    command: ["echo", JSON.stringify({ output: `30 days${mark}`, trace: [{ type: "tool", name, input: {} }] })],
  });
  using folder = await repository(suite({ one: calling("refund") }));
  folder.write(suite({ one: calling("refund"), two: calling("refund", "!"), three: calling("delete_account") }));
  assert.deepEqual(await verdict(folder, ...TRUSTING), [1, "three no-new-write-tools delete_account"]);
});

Deno.test("accept waives a finding for the target that had it, and no other", async () => {
  using folder = await repository(suite({ small: GOOD, large: GOOD, third: GOOD }));
  folder.write(suite({ small: BAD, large: BAD, third: GOOD }));
  await checkAll(folder, "--against", "main");
  const { json } = await folder.cli("accept", "--reason", "Intended", "--json");
  assert.deepEqual(json.waivers.map(({ target }) => target), ["small", "large"]);
  folder.write(suite({ small: BAD, large: BAD, third: BAD }, { policy: "driftgate.policy.yaml" }));
  assert.deepEqual(await verdict(folder, "--against", "main"), [1, "third no-regressions refund"]);
});

Deno.test("each target has its own promoted baseline, and a promotion retires a removed one", async () => {
  using folder = await repository(suite({ small: GOOD, weak: BAD }));
  await folder.cli("run", "--all");
  for (const label of ["small", "weak"]) await folder.cli("promote", label);
  assert.deepEqual(await verdict(folder), [0]);
  folder.write(suite({ small: BAD, weak: BAD }));
  assert.deepEqual(await verdict(folder), [1, "small no-regressions refund"]);
  folder.write(suite({ small: GOOD }));
  assert.deepEqual(await verdict(folder), [1, "small no-removed-targets weak"]);
  await folder.cli("promote", "small");
  assert.deepEqual(await verdict(folder), [0]);
});

Deno.test("a folder of exports is read as the trusted commit has it", async () => {
  using folder = await repository(suite({ small: GOOD, large: GOOD }));
  await folder.cli("run", "--all");
  for (const label of ["small", "large"]) await folder.cli("export", label, "-o", `baselines/${label}.jsonl`);
  await folder.commit();
  assert.deepEqual(await verdict(folder, "--baseline", "baselines"), [0]);
  folder.write(suite({ small: GOOD, large: BAD }));
  await folder.git("rm", "-rq", "baselines");
  const flags = ["--baseline", "baselines", "--policy-ref", "main"];
  assert.deepEqual(await verdict(folder, ...flags), [1, "large no-regressions refund"]);
});

Deno.test("every report of check --all has the one verdict and names the target", async () => {
  using folder = await repository(suite({ small: GOOD, large: GOOD }));
  folder.write(suite({ small: GOOD, large: BAD }));
  const outputs = ["r.html", "r.md", "r.xml", "r.sarif", "r.json"].flatMap((name) => ["-o", name]);
  await folder.cli("check", "--all", "--against", "main", ...outputs);
  const { code, stdout } = await folder.cli("check", "--all", "--against", "main", ...outputs);
  assert.equal(code, 1);
  assert.match(stdout, /BLOCK {2}p: 2 targets, 1 blocked, 1 passed\n {2}small +pass.*\n {2}large +block/);
  assert.match(folder.read("r.md"), /^## ⛔ driftgate: BLOCK[^]*\| large \| block \|[^]*no-regressions/);
  assert.match(folder.read("r.xml"), /name="p\.large\.gate" tests="1" failures="1"/);
  assert.match(JSON.parse(folder.read("r.sarif")).runs[0].results[0].message.text, /^large: refund/);
  assert.equal(JSON.parse(folder.read("r.json")).verdict, "block");
  assert.match(folder.read("r.html"), /<a href="r\.2\.html">large<\/a>/);
  assert.match(folder.read("r.2.html"), /no-regressions/);
});

Deno.test("check --all refuses before any call what it cannot do", async () => {
  using folder = await repository(suite({ small: GOOD, large: GOOD }));
  for (const flags of [["-t", "small"], ["--baseline-target", "small"], ["--baseline", "one.jsonl"], []]) {
    assert.equal((await checkAll(folder, ...flags)).code, 2);
  }
  assert.equal((await checkAll(folder, "--against", "main", "--max-calls", "3")).code, 1);
  assert.deepEqual((await folder.cli("list", "--json")).json.runs, []);
});
