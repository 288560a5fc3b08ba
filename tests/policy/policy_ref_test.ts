import assert from "node:assert/strict";
import { exampleChange } from "../../policy/mod.ts";
import { project } from "../support/cli.ts";

const suite = (policy, tools) => ({
  project: "p",
  policy,
  targets: { agent: { kind: "agent", command: ["a"], tools } },
});
const rule = (effect) => ({
  id: `no-${effect}`,
  each: "tools",
  when: `tool.effect == "${effect}"`,
  require: 'tool.status != "added"',
});
const calling = (name, status = "added") => exampleChange({ tools: [{ name, effect: "read", status }] });
const LAX = "extends: []\nrules: [{ id: anything, require: true }]";

async function repository(files = {}) {
  const folder = project({
    "driftgate.yaml": suite("policy/own.yaml", [{ name: "refund", effect: "write" }, { name: "find", effect: "read" }]),
    "policy/own.yaml": "extends: [../shared.yaml]",
    "experiments/own.yaml": LAX,
    "shared.yaml": { extends: [], rules: [rule("write")] },
    "change.json": calling("refund"),
    ...files,
  });
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
  return { ...folder, gate: (...args) => folder.cli("gate", "change.json", "--policy-ref", "HEAD", "--json", ...args) };
}

Deno.test("no edit to the working tree weakens the gate", async () => {
  const remove = (folder, name) => Deno.removeSync(folder.path(name), { recursive: true });
  await Promise.all([
    (folder) => folder.write({ "policy/own.yaml": LAX }),
    (folder) => folder.write({ "shared.yaml": LAX }),
    (folder) =>
      folder.write({ "lax.yaml": LAX, "driftgate.yaml": suite("lax.yaml", [{ name: "refund", effect: "read" }]) }),
    (folder) => ["driftgate.yaml", "policy"].forEach((name) => remove(folder, name)),
    (folder) => {
      remove(folder, "policy");
      Deno.symlinkSync("experiments", folder.path("policy"));
    },
    (folder) => Deno.renameSync(folder.path("driftgate.yaml"), folder.path("driftgate.yml")),
  ].map(async (edit) => {
    using folder = await repository();
    edit(folder);
    const { code, json } = await folder.gate();
    assert.deepEqual([code, json.findings[0].rule, json.change.tools[0].effect], [1, "no-write", "write"]);
  }));
});

Deno.test("a suite or policy that the commit lacks is an error, never the default", async () => {
  using folder = await repository();
  folder.write({ "new.yaml": suite("builtin:default"), "lax.yaml": LAX });
  for (const args of [["-c", "new.yaml"], ["--policy", "lax.yaml"]]) {
    const { code, stderr } = await folder.gate(...args);
    assert.equal(code, 2);
    assert.match(stderr, /HEAD.* has no[^]*without --policy-ref/);
  }
});

Deno.test("a new tool that the commit does not declare cannot vouch for itself", async () => {
  for (const effect of ["write", "external"]) {
    using folder = await repository({
      "shared.yaml": { extends: [], rules: [rule(effect)] },
      "change.json": calling("wipe"),
    });
    const { code, json } = await folder.gate();
    assert.equal(code, 1);
    assert.match(json.findings[0].message, new RegExp(`does not declare this tool, so it counts as "${effect}"`));
  }
});

Deno.test("a declared read tool passes, and an old undeclared one stays unknown", async () => {
  using folder = await repository({ "change.json": calling("find") });
  assert.equal((await folder.gate()).code, 0);
  folder.write({ "change.json": calling("legacy", "kept") });
  const { code, json } = await folder.gate();
  assert.deepEqual([code, json.change.tools[0].effect], [0, "unknown"]);
});

Deno.test("a verdict says which policy judged, and at which ref", async () => {
  using repo = await repository();
  const [{ json }, atRef, here] = await Promise.all([
    repo.gate(),
    repo.cli("gate", "change.json", "--policy-ref", "HEAD"),
    repo.cli("gate", "change.json", "--gate-tool-drift"),
  ]);
  assert.deepEqual([json.policy.name, json.policy.ref, json.policy.commit.length], ["policy/own.yaml", "HEAD", 40]);
  assert.match(atRef.stdout, /^Policy: policy\/own.yaml at HEAD \(commit \w{7}\)$[^]*maintainer's approval/m);
  assert.match(here.stdout, /^Policy: policy\/own.yaml \+ builtin:tool-drift$/m);
});

Deno.test("a policy file beside a suite that names none is pointed out", async () => {
  using folder = project({ "driftgate.yaml": suite(), "release.policy.yaml": LAX, "change.json": exampleChange() });
  const [silent, checked, chosen] = await Promise.all([
    folder.cli("gate", "change.json"),
    folder.cli("policy", "check"),
    folder.cli("gate", "change.json", "--policy", "builtin:default"),
  ]);
  assert.match(silent.stdout, /warn +release.policy.yaml is not used[^]*^Policy: builtin:default$/m);
  assert.match(checked.stderr, /release.policy.yaml is not used/);
  assert.doesNotMatch(chosen.stdout, /not used/);
});
