import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseYaml } from "../../base/lang/yaml.ts";
import { addListItem } from "../../base/lang/yaml_edit.ts";
import { findPrivate, masked } from "../../base/secrets/mask.ts";
import { addCase } from "../../incidents/add_case.ts";
import { loadSuite } from "../../suite/load_suite.ts";
import { project } from "../support/cli.ts";
import { asOtlp, chat, span, tool } from "../support/spans.ts";

const ASKED = 'Refund "order 7", please;\nI am ann@corp.test';
const INCIDENT = asOtlp([
  span("a", null, [0, 1], tool("issue_refund", { to: "ann@corp.test" })),
  span("b", null, [2, 3], chat(["Paid ann@corp.test"], [1, 1], ASKED)),
]);
const TARGETS = "# Ours\nproject: p\ntargets:\n  candidate: { kind: trace, file: incident.json }\n";
const FORBID = { type: "tool_not_called", name: "issue_refund" };

function add(folder, options = {}) {
  const to = options.to && folder.path(options.to);
  return addCase({
    from: [folder.path("incident.json")],
    config: folder.path("driftgate.yaml"),
    assertions: [FORBID],
    ...options,
    to,
  });
}

Deno.test("an incident becomes a masked case that the suite then fails", async () => {
  using folder = project({ "incident.json": INCIDENT, "driftgate.yaml": TARGETS });
  const flags = [
    "cases",
    "add",
    "--from",
    "incident.json",
    "--forbid-tool",
    "issue_refund",
    "--forbid-text",
    "ann@corp.test",
  ];
  const preview = await folder.cli(...flags, "--dry-run");
  assert.match(
    preview.stdout,
    /Would add[^]*person1@example.com[^]*Masked 1 email address[^]*fails {2}tool_not_called[^]*fails {2}not_contains/,
  );
  assert.equal(folder.read("driftgate.yaml"), TARGETS);
  const { json } = await folder.cli(...flags, "--json");
  assert.deepEqual([json.case.id, json.case.description, json.in_suite], [
    "incident-t1",
    "From incident.json#t1",
    true,
  ]);
  assert.doesNotMatch(folder.read("driftgate.yaml"), /ann@corp/);
  assert.equal((await folder.cli("run", "--json")).json.runs[0].failed, 1);

  const again = await folder.cli(
    "cases",
    "add",
    "--from",
    "latest",
    "--require-tool",
    "verify",
    "--id",
    "verified",
    "--json",
  );
  assert.deepEqual([again.json.case.input, again.json.checks[0].passed], [json.case.input, false]);
  await folder.cli("export", "latest", "-o", "run.jsonl");
  assert.equal(
    (await folder.cli("cases", "add", "--from", "run.jsonl", "--require-tool", "verify", "--dry-run")).code,
    0,
  );
});

Deno.test("each kind of dataset gains the case and keeps the others as they were", async () => {
  const old = { id: "old", input: "Hi" };
  const datasets = {
    "a.yaml": "# Top\n- id: old # Why\n  input: Hi\n# End",
    "b.yml": "cases:\r\n- { id: old, input: Hi }\r\n",
    "a.json": JSON.stringify([old], null, 2),
    "b.json": { cases: [old] },
    "a.jsonl": JSON.stringify(old),
    "a.csv": '\ufeffOur cases\r\n\r\nID;Input;plan;contains\r\nold;"Hi;\r\nthere";pro;Hello\r\n',
    "a.tsv": "input\tcontains\nHi\tHello",
    "b.csv": "input\nHi\n",
    "c.csv": "id, input, contains\nold, Hi, Hello\n",
    "new.yaml": undefined,
    "new.json": undefined,
    "new.jsonl": undefined,
    "new/new.csv": undefined,
  };
  for (const [to, content] of Object.entries(datasets)) {
    using folder = project({
      "incident.json": INCIDENT,
      "driftgate.yaml": `${TARGETS}cases:\n  - file: ${to}\n`,
      ...content && { [to]: content },
    });
    const cases = async () => (await loadSuite(folder.path("driftgate.yaml"))).cases;
    const before = content ? await cases() : [];
    await add(folder, { to });
    await add(folder, { to, id: "second" });
    const after = await cases();
    assert.deepEqual(after.slice(0, -2), before, to);
    for (const { input, metadata, assertions } of after.slice(-2)) {
      assert.deepEqual([input, metadata, assertions.map(({ label }) => label)], [
        ASKED.replace("ann@corp.test", "person1@example.com"),
        { origin: "incident" },
        ['tool_not_called "issue_refund"'],
      ], to);
    }
    if (to === "a.yaml") assert.match(folder.read(to), /^# Top\n- id: old # Why\n[^]*# End/);
    if (to === "a.csv") assert.match(folder.read(to), /^\ufeffOur cases\r\n\r\nID;Input;plan;contains;description;/);
  }
});

Deno.test("any input goes into any layout of YAML, and every comment stays", async () => {
  const layouts = [
    "# a\nproject: p # b",
    "cases: # a\n# b\nrepeats: 2\n",
    "cases: [] # a\n# b\n",
    "---\ncases:\n    - input: |\n        x\n        # a\n\n# b\nrepeats: 2\n",
    "cases: [{ id: x }] # a [1]\n# b\nslices: [x]\n",
    "cases: [\n  { id: x } # a\n  ] # b\n",
    "# a\n# b\n",
  ];
  await fc.assert(
    fc.property(
      fc.constantFrom(...layouts),
      fc.string({ unit: fc.constantFrom(..."ab \n\t#:-'\"[]{}!é0\r") }),
      (text, input) => {
        const edited = addListItem(text, "s.yaml", /^[a-z]/m.test(text) ? "cases" : undefined, { input, id: "new" });
        const { value } = parseYaml(edited, "s.yaml");
        assert.deepEqual((value.cases ?? value).at(-1), { input, id: "new" });
        assert.match(edited, /# a[^]*# b/);
      },
    ),
    { seed: 3, numRuns: 500 },
  );
});

Deno.test("what cannot be added changes nothing", async () => {
  const files = {
    "incident.json": INCIDENT,
    "driftgate.yaml": `${TARGETS}cases:\n  - id: old\n`,
    "bad.yaml": "- [",
    "bad.jsonl": "{",
    "one.yaml": "id: x\n",
    "foo.yaml": "tests: []\n",
  };
  using folder = project({ ...files, "silent.json": [span("a", null, [0, 1], tool("issue_refund"))] });
  const from = [folder.path("silent.json")];
  for (
    const [options, name, message] of [
      [{ assertions: [{ ...FORBID, name: "refund" }] }, "Refusal", /the incident passes it/],
      [{ id: "old", to: "other.yaml" }, "Refusal", /already a case/],
      [{ assertions: [] }, "InputError", /check nothing/],
      [{ assertions: [{ type: "tool_caled" }] }, "InputError", /tool_called/],
      [{ assertions: [null] }, "InputError", /cannot be checked/],
      [
        { assertions: [FORBID, { type: "not_contains", value: "sk-abcdefghijklmnop1234" }] },
        "InputError",
        /holds a secret/,
      ],
      [{ from }, "InputError", /did not record its input/],
      [
        { from, input: "Hi", assertions: [{ type: "contains", value: "x" }] },
        "InputError",
        /did not record the answer/,
      ],
      [{ to: "bad.yaml" }, "InputError", /Cannot read YAML/],
      [{ to: "bad.jsonl" }, "InputError", /no list of cases/],
      [{ to: "one.yaml" }, "InputError", /no list of cases/],
      [{ to: "foo.yaml" }, "InputError", /no provider/],
      [{ to: "incident.json" }, "InputError", /no list of cases/],
      [{ to: "x.csv", input: "=1+1" }, "InputError", /formula/],
    ]
  ) await assert.rejects(add(folder, options), { name, message });
  for (const name in files) {
    assert.equal(folder.read(name), name.endsWith(".json") ? JSON.stringify(INCIDENT) : files[name]);
  }
});

Deno.test("obvious personal data and secrets are masked, and ordinary text is not", async () => {
  const mask = async (value) => masked(value, await findPrivate(value));
  for (
    const hidden of [
      "zoë.k+x@mail.corp.test",
      "+44 20 7946 0958",
      "(415) 555-2671",
      "415.555.2671",
      "020 7946 0958",
      "4111 1111 1111 1111",
      "378282246310005",
      "123-45-6789",
      "DE89 3704 0044 0532 0130 00",
      "10.2.3.44",
      "sk-proj-abcDEF1234567890",
      "ghp_abcdefghij0123456789",
      "AKIAABCDEFGHIJKLMNOP",
      `glpat-${"aB3".repeat(7)}`,
      `hf_${"aB".repeat(17)}`,
      `shpat_${"a1".repeat(16)}`,
      "eyJhbGciOi.eyJzdWIiOi.c2ln",
    ]
  ) assert.doesNotMatch(await mask(`Use ${hidden}.`), new RegExp(RegExp.escape(hidden.slice(-6))), hidden);
  for (
    const text of [
      "password: hunter22",
      "My password is hunter22.",
      '{"api_key": "hunter22"}',
      "https://ann:hunter22@db/x",
      "Bearer abcdefhunter22",
      "url=https://a.test/?x=1?accessToken=hunter22",
      { token: "hunter22" },
    ]
  ) {
    assert.doesNotMatch(JSON.stringify(await mask(text)), /hunter22/);
  }
  const plain =
    "Order 1234567890123 of 2026-03-01 10:30 cost $1,299.00 (v1.2.3); my password is wrong. Pat: hello. Turkey: sliced. Basic understanding of task-management-tools.";
  assert.equal(await mask(plain), plain);
  assert.deepEqual(await mask(["secret: refund", "issue_refund"]), ["secret: MASKED_SECRET_1", "issue_refund"]);
  assert.deepEqual(await mask(["a@b.test c@d.test", { to: "a@b.test" }]), ["person1@example.com person2@example.com", {
    to: "person1@example.com",
  }]);
});

Deno.test("a run's variables go into the columns that a table has for them", async () => {
  const cases = "cases:\n  - { id: a, variables: { plan: pro, contains: x }, metadata: { tier: 2 } }\n";
  using folder = project({
    "incident.json": INCIDENT,
    "driftgate.yaml": TARGETS + cases,
    "t.csv": "plan,contains\nfree,Hi\n",
  });
  await folder.cli("run");
  await add(folder, { from: ["latest"], store: folder.path(".driftgate"), to: "t.csv" });
  folder.write({ "driftgate.yaml": `${TARGETS}cases:\n  - file: t.csv\n` });
  const [old, added] = (await loadSuite(folder.path("driftgate.yaml"))).cases;
  assert.deepEqual([old.variables, added.variables], [{ plan: "free" }, { plan: "pro", contains: "x" }]);
  assert.deepEqual([added.metadata, added.assertions.length], [{ tier: 2, origin: "incident" }, 1]);
});

Deno.test("a case is not written so that it cannot catch its incident", async () => {
  const key = "pk_test_0a1b2c3d4e5f6a7b";
  const user = (content) => ({ role: "user", content });
  const answer = { role: "assistant", content: "Yes" };
  const refund = { role: "assistant", tool_calls: [{ id: "1", name: "issue_refund" }] };
  using folder = project({
    "chat.json": [user("hi"), answer, user("Refund 7"), refund, answer, user(`Bye ${key}`), answer],
    "bare.json": { input: "hi", output: "Yes" },
    "idle.json": { input: "hi", output: "Yes", trace: [] },
    "driftgate.yaml": TARGETS,
  });
  folder.env = { PAY_API_KEY: key };
  const tried = (file, ...flags) => folder.cli("cases", "add", "--from", file, "--dry-run", "--json", ...flags);

  const { json } = await tried("chat.json", "--forbid-tool", "issue_refund", "--forbid-tool", "wipe");
  assert.equal(json.case.input, "hi\n\nRefund 7");
  assert.match(json.warnings.join("\n"), /passes tool_not_called "wipe".*called issue_refund\n.*3 times.*turns 1 to 2/);
  assert.match(
    (await tried("chat.json", "--forbid-text", "Yes")).json.case.input,
    /7\n\nBye \[redacted PAY_API_KEY\]$/,
  );
  assert.deepEqual((await tried("chat.json", "--forbid-text", "Yes", "--input", "x")).json.warnings, []);

  const slip = ["chat.json", "--require-tool", "verify", "--forbid-tool", "isue_refund"];
  const refused = await tried(...slip);
  assert.deepEqual([refused.code, /did you mean .*issue_refund/.test(refused.stdout)], [1, true]);
  assert.equal((await tried(...slip, "--force")).code, 0);

  const unknown = await tried("bare.json", "--forbid-tool", "pay");
  assert.deepEqual([unknown.code, /recorded no steps/.test(unknown.stdout)], [2, true]);
  assert.equal((await tried("idle.json", "--require-tool", "verify")).code, 0);
});

Deno.test("a cookie or a credential is masked by the name of its field", async () => {
  const value = { session_cookie: "abcd1", credentials: "efgh2", cookie_flavour: "ginger" };
  assert.deepEqual(masked(value, await findPrivate(value)), {
    session_cookie: "MASKED_SECRET_1",
    credentials: "MASKED_SECRET_2",
    cookie_flavour: "ginger",
  });
});

Deno.test("cases that are added at once are all kept, and so are the file's mode and a link to it", async () => {
  using folder = project({ "incident.json": INCIDENT, "driftgate.yaml": `${TARGETS}cases:\n  - file: link.yaml\n` });
  Deno.writeTextFileSync(folder.path("real.yaml"), "- id: old\n" + "# note\n".repeat(20_000), { mode: 0o600 });
  Deno.symlinkSync("real.yaml", folder.path("link.yaml"));
  const flags = ["cases", "add", "--from", "incident.json", "--forbid-tool", "issue_refund", "--to", "link.yaml"];
  const results = await Promise.all(["a", "b", "c", "d", "d"].map((id) => folder.cli(...flags, "--id", id)));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 0, 0, 0, 1]);
  const ids = parseYaml(folder.read("real.yaml"), "real.yaml").value.map(({ id }) => id);
  assert.deepEqual(ids.sort(), ["a", "b", "c", "d", "old"]);
  assert.equal(Deno.statSync(folder.path("real.yaml")).mode & 0o777, 0o600);
  const left = Array.from(Deno.readDirSync(folder.dir), ({ name }) => name);
  assert.deepEqual(left.sort(), ["driftgate.yaml", "incident.json", "link.yaml", "real.yaml"]);
});

Deno.test("a promptfoo config, or the file of its tests, gains a test that it then fails", async () => {
  const head =
    '# Ours\nprompts: ["{{tone}} {{locale}} {{question}}"]\nproviders: [echo]\ndefaultTest: { vars: { tone: kind } }\n';
  const old = { vars: { question: "Hi", locale: "en" }, assert: [{ type: "icontains", value: "hi" }] };
  const layouts = [
    { "promptfooconfig.yaml": `${head}tests:\n  - ${JSON.stringify(old)}\n` },
    {
      "promptfooconfig.yaml": `${head}tests: file://t.csv\n`,
      "t.csv": "question,locale,__expected\nHi,en,icontains: hi\n",
    },
    { "promptfooconfig.yaml": `${head}tests: t.jsonl\n`, "t.jsonl": old },
  ];
  for (const files of layouts) {
    using folder = project({ ...files, "bad.json": { input: "Say REFUND, ann@corp.test", output: "A refund" } });
    const flags = ["cases", "add", "--from", "bad.json", "--forbid-text", "refund", "--require-text", "sorry"];
    const [before] = (await loadSuite(folder.path("promptfooconfig.yaml"))).cases;
    assert.match((await folder.cli(...flags)).stderr, /variables locale, question[^]*--variable/);
    flags.push("--variable", "locale=fr");
    assert.match((await folder.cli(...flags, "--input", "file://.env")).stderr, /as the path of a file/);
    assert.equal((await folder.cli(...flags, "--json")).json.in_suite, true);
    await folder.cli("run");
    const [kept, added] = (await folder.cli("show", "latest", "--json")).json.cases;
    assert.deepEqual([kept.id, kept.samples[0].passed, added.id], [before.id, true, "incident-bad"]);
    assert.equal(added.samples[0].output, "kind fr Say REFUND, person1@example.com");
    assert.deepEqual(added.samples[0].checks.map(({ passed }) => passed), [false, false]);
  }
});
