import assert from "node:assert/strict";
import { load } from "js-yaml";
import { project } from "../support/cli.ts";

const CHECK = ["check", "--against", "main"];
const ACCEPT = ["accept", "--reason", "The window is now 14 days"];
const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

const NATIVE = `# The support bot.
provider: { type: mock, responses: [{ when: 'prompt.contains("30")', output: "Hi, 30 days" }, { output: Hi }] }
targets:
  candidate: { kind: prompt, file: prompt.md }
cases:
  - { id: window, input: When?, assertions: [{ type: contains, value: "30" }] }
  - { id: greets, input: Hello, assertions: [{ type: contains, value: Hi }] } # stays
`;
const SUITES = {
  "driftgate.yaml": NATIVE,
  "promptdiff.config.yml": NATIVE.replace(/targets:\n.*/, "project: bot\nprompts:\n  candidate: prompt.md"),
  "promptfooconfig.yaml": `# The support bot.
providers: [echo]
prompts: [{ id: "file://prompt.md", label: candidate }]
tests:
  - { vars: { q: a }, assert: [{ type: contains, value: "30" }] }
  - { vars: { q: b }, assert: [{ type: contains, value: Hi }] } # stays
`,
};

async function committed(files) {
  const repo = project(files);
  await repo.git("init", "-b", "main");
  await repo.git("add", ".");
  await repo.git("commit", "-m", "Base");
  return repo;
}

/** A repository in which the prompt has just been changed, and a check has blocked that. */
async function blocked(files, ...flags) {
  const repo = await committed({ "prompt.md": "Hi. Refunds take 30 days.", ...files });
  repo.write({ "prompt.md": "Hi. Refunds take 14 days." });
  const { code, stdout, stderr } = await repo.cli(...CHECK, ...flags);
  assert.equal(code, 1, stdout + stderr);
  assert.match(stdout, /driftgate accept --reason/);
  return repo;
}

const withCases = (...cases) => {
  const suite = load(NATIVE);
  const breaking = cases.map((one) => ({ ...suite.cases[0], id: undefined, ...one }));
  return { "driftgate.yaml": { ...suite, cases: [...breaking, suite.cases[1]] } };
};
const waiversIn = (repo, file = "driftgate.policy.yaml") => load(repo.read(file)).exceptions;

for (const [name, text] of Object.entries(SUITES)) {
  Deno.test(`${name}: an accepted change passes by its own policy, and still blocks by the base's`, async () => {
    using repo = await blocked({ [name]: text });
    const { code, json, stderr } = await repo.cli(...ACCEPT, "--json");
    assert.equal(code, 0, stderr);
    assert.deepEqual(waiversIn(repo, json.policy).map(({ rule, expires }) => [rule, expires]), [
      ["no-regressions", inDays(14)],
    ]);
    assert.equal(repo.read(name), `${text}policy: ${json.policy}\n`);

    const written = repo.read(json.policy);
    assert.match((await repo.cli(...ACCEPT)).stdout, /needs a new waiver/);
    assert.equal((await repo.cli(...CHECK)).code, 0);
    assert.equal((await repo.cli(...CHECK, "--policy-ref", "main")).code, 1);
    assert.equal((await repo.cli(...ACCEPT)).code, 0);
    assert.equal(repo.read(json.policy), written);
  });
}

Deno.test("a policy keeps its comments and line ends, and the check's suite is found again", async () => {
  const policy = "# Ours.\r\nexceptions: # none yet\r\nrules: [] # nor these\r\n";
  using repo = await blocked({ "bot.yaml": `${NATIVE}policy: ci/p.yaml\n`, "ci/p.yaml": policy }, "-c", "bot.yaml");
  assert.equal((await repo.cli("accept", "--reason", "a: #b", "--expires", "2999-1-2")).code, 0);
  const item = '  - rule: no-regressions\r\n    subject: window\r\n    reason: "a: #b"\r\n    expires: 2999-01-02\r\n';
  assert.equal(repo.read("ci/p.yaml"), policy.replace("rules", `${item}rules`));
});

Deno.test("a policy that is started extends the pack that the suite named", async () => {
  const suite = { ...load(NATIVE), policy: "builtin:statistical", repeats: 12 };
  using repo = await blocked({ "driftgate.yaml": suite });
  await repo.cli(...ACCEPT);
  assert.deepEqual(load(repo.read("driftgate.policy.yaml")).extends, ["builtin:statistical"]);
  assert.deepEqual(JSON.parse(repo.read("driftgate.yaml")), { ...suite, policy: "driftgate.policy.yaml" });
  assert.equal((await repo.cli(...CHECK)).code, 0);
});

Deno.test("a waiver covers its own subject only, though that holds a star", async () => {
  using repo = await blocked(withCases({ id: "a*" }, { id: "ab" }, { id: "007" }));
  assert.match((await repo.cli(...ACCEPT, "--subject", "a*", "--subject", "007")).stdout, /held by 1 other finding/);
  const { findings } = (await repo.cli(...CHECK, "--json")).json;
  const waived = findings.filter(({ rule }) => rule === "no-regressions").map((
    { subject, waived },
  ) => [subject, waived]);
  assert.deepEqual(Object.fromEntries(waived), { "a*": true, "ab": false, "007": true });
});

Deno.test("a case that is named by its input is waived by a digest, from an older check too", async () => {
  for (const isOlder of [false, true]) {
    using repo = await blocked(withCases({ input: "Refund zelda@example.com", description: "Asks for a refund" }));
    if (isOlder) {
      const [{ name }] = Deno.readDirSync(repo.path(".driftgate/checks"));
      const { id, checked_at, verdict, change } = JSON.parse(repo.read(`.driftgate/checks/${name}`));
      for (const one of change.cases) delete one.public_name;
      repo.write({ [`.driftgate/checks/${name}`]: { format: 1, id, checked_at, verdict, change } });
    }
    const { stdout } = await repo.cli(...ACCEPT, ...isOlder ? [] : ["--subject", "Asks for a refund"]);
    assert.doesNotMatch(stdout + repo.read("driftgate.policy.yaml"), /zelda/);
    assert.match(waiversIn(repo)[0].subject, /^sha256:/);
    assert.equal((await repo.cli(...CHECK)).code, 0);
  }
});

Deno.test("what cannot be accepted exits 2, says why, and writes nothing", async () => {
  using empty = project();
  assert.match((await empty.cli(...ACCEPT)).stderr, /no check[^]*driftgate check/);
  using repo = await blocked({ "driftgate.yaml": NATIVE });
  for (
    const [flags, why] of [
      [[], /--reason/],
      [["--reason", " "], /reason is empty/],
      [["--reason", "x", "--expires", "2020-01-01"], /in the past/],
      [["--reason", "x", "--expires", "2999-02-30"], /not a day/],
      [["--reason", "x", "--rule", "no-regresions"], /did you mean "no-regressions"/],
      [["--reason", "x", "--subject", "*"], /no blocking finding/],
      [["--reason", "x", "--policy", "builtin:default"], /built in/],
    ]
  ) {
    const { code, stderr } = await repo.cli("accept", ...flags);
    assert.deepEqual([code, why.test(stderr)], [2, true], stderr);
  }
  assert.equal((await repo.git("status", "--porcelain")).stdout, " M prompt.md\n");
});

/** A repository whose agent used to call no tool, and now gives this reply. */
async function replying(reply, tools) {
  const agent = { kind: "agent", command: ["cat", "reply.json"], tools };
  const cases = [{ input: "Refund me", assertions: [{ type: "contains", value: "Hi" }] }];
  const repo = await committed({
    "driftgate.yaml": { targets: { agent }, cases },
    "reply.json": { output: "Hi", trace: [] },
  });
  repo.write({ "reply.json": reply });
  return repo;
}

Deno.test("a new write takes one waiver, for that tool", async () => {
  const trace = [{ type: "tool", name: "refund" }];
  using repo = await replying({ output: "Hi", trace }, [{ name: "refund", effect: "write" }]);
  assert.equal((await repo.cli(...CHECK)).code, 1);
  await repo.cli(...ACCEPT);
  assert.deepEqual(waiversIn(repo).map(({ rule, subject }) => [rule, subject]), [["no-new-write-tools", "refund"]]);
  assert.equal((await repo.cli(...CHECK)).code, 0);
});

Deno.test("a finding that makes the verdict inconclusive is accepted only by name", async () => {
  using repo = await replying({ output: "Hi" });
  assert.equal((await repo.cli(...CHECK)).code, 2);
  const { code, stderr } = await repo.cli(...ACCEPT);
  assert.deepEqual([code, /--rule no-lost-traces/.test(stderr)], [2, true], stderr);
  await repo.cli(...ACCEPT, "--rule", "no-lost-traces");
  assert.equal((await repo.cli(...CHECK)).code, 0);
});
