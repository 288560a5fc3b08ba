import assert from "node:assert/strict";
import { exec, project } from "../support/cli.ts";

for (const secret of ["supersecret", `sk-${"0123456789abcdef".repeat(8)}`]) {
  Deno.test(`a key of ${secret.length} characters is not stored from a case's input, metadata or assertion`, async () => {
    const agent = (output) => ({ kind: "agent", command: ["sh", "-c", `echo '{"output":"'${output}'"}'`] });
    const assertions = [{ type: "not_contains", value: secret }];
    using folder = project({
      "suite/driftgate.yaml": {
        project: "test",
        grader: { type: "openai-compatible", model: "m", base_url: "http://127.0.0.1:9", api_key_env: "MINE" },
        targets: { baseline: agent("fine"), candidate: agent("$MINE") },
        cases: [{ id: "a", input: `is it ${secret}?`, metadata: { note: secret }, assertions }],
      },
    });
    folder.env = { MINE: secret };
    const flags = ["-c", "suite/driftgate.yaml", "--baseline-target", "baseline", "--store", "out", "-o", "out/r.md"];
    const { code, stdout } = await folder.cli("check", ...flags);
    assert.deepEqual([code, stdout.includes(secret.slice(0, 11))], [1, false]);
    assert.equal((await exec(["grep", "-rl", secret.slice(0, 11), "out"], { cwd: folder.dir })).stdout, "");
  });
}

Deno.test("a secret in the input of a case with no id is not stored in the id", async () => {
  const [input, assertions] = ["use Zq81LmPx93KdTw72 please", [{ type: "contains", value: "use" }]];
  const configs = {
    "driftgate.yaml": {
      targets: { candidate: { kind: "prompt", text: "Help.", provider: { type: "mock" } } },
      cases: [{ input, assertions }],
    },
    "promptfooconfig.yaml": {
      prompts: ["{{q}}"],
      providers: ["echo"],
      tests: [{ vars: { q: input }, assert: assertions }],
    },
  };
  for (const [file, config] of Object.entries(configs)) {
    using folder = project({ [file]: config, ".env": "MY_TOKEN=Zq81LmPx93KdTw72" });
    assert.equal((await folder.cli("run")).code, 0);
    assert.match((await folder.cli("show", "latest")).stdout, /use-redacted-my-token-please-/);
    assert.equal((await exec(["grep", "-rli", "zq81lm", ".driftgate"], { cwd: folder.dir })).stdout, "");
  }
});
