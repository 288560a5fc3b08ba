import assert from "node:assert/strict";
import { join } from "node:path";
import { exec, project, ROOT } from "./support/cli.ts";

Deno.test("the demo passes one change and blocks two by their policy files", async () => {
  using scratch = project();
  const { code, stdout, stderr } = await exec([Deno.execPath(), "task", "demo"], {
    cwd: ROOT,
    env: { TMPDIR: scratch.dir },
  });
  assert.equal(code, 0, stderr);
  assert.match(
    stdout,
    /check -t agent\n[^]*PASS[^]*check -t eager-agent\n[^]*BLOCK[^]*no-new-write-tools.*issue_refund/,
  );
  assert.match(stdout, /-t trusting[^]*BLOCK[^]*verify-before-refund.*stranger\/issue_refund/);
  assert.equal((await scratch.cli("policy", "test", join(ROOT, "examples/demo"))).code, 0);
});
