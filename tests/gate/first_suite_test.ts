import assert from "node:assert/strict";
import { repository, TRUSTING } from "./pull_request.ts";

const tools = [{ name: "refund", effect: "write" }];
const suiteSaying = (output, assertions = [{ type: "contains", value: "30 days" }]) =>
  JSON.stringify({
    targets: {
      agent: {
        kind: "agent",
        tools,
        command: ["echo", JSON.stringify({ output, trace: [{ type: "tool", name: "refund", input: {} }] })],
      },
    },
    cases: [{ id: "refund", input: "Refund?", assertions }],
  });
const OTHER = "targets: { old: { kind: prompt, text: Hello, provider: { type: mock } } }\ncases: [{ input: x }]\n";

async function add(folder, files) {
  folder.write(files);
  await folder.git("add", "-A");
}

Deno.test("the change that adds a suite is judged as new cases, and says that nothing was compared", async () => {
  using folder = await repository({ "README.md": "Soon" });
  await add(folder, { "driftgate.yaml": suiteSaying("30 days") });
  const { code, stdout } = await folder.cli("check", ...TRUSTING, "-o", "r.md");
  assert.equal(code, 0);
  for (const report of [stdout, folder.read("r.md")]) assert.match(report, /nothing was compared/i);

  await add(folder, { "driftgate.yaml": suiteSaying("never") });
  assert.deepEqual((await folder.check(...TRUSTING)).blockers, ["new-cases-pass refund"]);
  await add(folder, { "driftgate.yaml": suiteSaying("never", []) });
  assert.equal((await folder.check(...TRUSTING)).json.verdict, "inconclusive");
});

Deno.test("a suite that git does not track is never taken for a first one", async () => {
  using folder = await repository({ ".gitignore": "driftgate.yaml\n.driftgate\n" });
  await add(folder, { "driftgate.yaml": suiteSaying("30 days") });
  assert.equal((await folder.check(...TRUSTING)).code, 2);
});

Deno.test("a change that takes a suite away is never taken for a first one", async () => {
  const ways = {
    "deletes two": (folder) => folder.git("rm", "-q", "a/one.yaml", "b/two.yaml"),
    "empties one": (folder) => folder.write({ "a/one.yaml": "# moved" }),
    "moves one away": (folder) => folder.git("mv", "a/one.yaml", "b/three.yaml"),
    "replaces a link": (folder) => folder.git("rm", "-q", "evals"),
  };
  for (const [way, edit] of Object.entries(ways)) {
    using folder = await repository({ "a/one.yaml": OTHER, "b/two.yaml": `${OTHER}# two` });
    Deno.symlinkSync("a", folder.path("evals"));
    await folder.commit();
    await edit(folder);
    const config = way === "replaces a link" ? "evals/one.yaml" : "new/suite.yaml";
    await add(folder, { [config]: suiteSaying("30 days") });
    assert.equal((await folder.check("-c", config, ...TRUSTING)).code, 2, way);
  }
});

Deno.test("a second suite beside an untouched one is a first one too", async () => {
  using folder = await repository({ "a/one.yaml": OTHER });
  await add(folder, { "new/suite.yaml": suiteSaying("30 days") });
  const { code, json } = await folder.check("-c", "new/suite.yaml", ...TRUSTING);
  assert.deepEqual([code, json.change.baseline.absent], [0, true]);
});
