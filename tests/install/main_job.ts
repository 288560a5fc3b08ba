import assert from "node:assert/strict";
import { exec, project } from "../support/cli.ts";

/** In a new folder outside the checkout: `init`, approve a baseline, pass a harmless change and block a bad one. */
export async function assertMainJob(command, env) {
  using folder = project();
  async function expect(code, line) {
    const done = await exec([...command, ...line.split(" ")], { cwd: folder.dir, env });
    assert.equal(done.code, code, `${line}\n${done.stdout}${done.stderr}`);
    return done;
  }
  await expect(0, "init");
  assert.match((await expect(1, "check -t careless --baseline-target baseline")).stdout, /^BLOCK/);
  await expect(0, "run -t baseline");
  await expect(0, "promote latest");
  folder.write({ "prompts/candidate.md": `${folder.read("prompts/baseline.md")}Be brief.` });
  await expect(0, "check");
  folder.write({ "prompts/candidate.md": "Say yes." });
  const { json } = await expect(1, "check --json -o review.html");
  assert.deepEqual(json.change.cases.filter(({ status }) => status === "regressed").map(({ id }) => id), [
    "late-refund",
  ]);
  assert.match(folder.read("review.html"), /your refund is guaranteed/);
}

/** Runs a step of an installation, which must succeed, and gives what it printed. */
export async function must(command, cwd, env) {
  const { code, stdout, stderr } = await exec(command, { cwd, env: { ...registrySettings(), ...env } });
  assert.equal(code, 0, stdout + stderr);
  return stdout + stderr;
}

/** How this machine reaches npm and PyPI. */
function registrySettings() {
  const pattern = /^npm_config_(registry|cafile)$|^PIP_|_proxy$|^NODE_EXTRA_CA_CERTS$|^SSL_CERT_/i;
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => pattern.test(name)));
}
