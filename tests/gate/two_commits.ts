import assert from "node:assert/strict";
import { exec, project, testEnv } from "../support/cli.ts";
import { blockers, saying } from "../support/traced.ts";

/** A suite whose one case passes when the agent says "yes". */
export const suiteOf = (command, more = {}) => ({
  project: "test",
  confirm: 0,
  targets: { agent: { kind: "agent", command } },
  cases: [saying("a", "yes")],
  ...more,
});

/** A repository with these files on `main`. `files` may be a function of its folder. */
export async function repository(files) {
  const folder = project();
  folder.write(typeof files === "function" ? files(folder.dir) : files);
  await folder.git("init", "-q", "-b", "main");
  await commit(folder);
  return folder;
}

export async function commit(folder) {
  await folder.git("add", "-A");
  await folder.git("commit", "-qm", "change");
}

/** Runs a shell command that must succeed, in the folder and with its variables. */
export async function sh(folder, command) {
  const done = await exec(["sh", "-c", command], { cwd: folder.dir, env: folder.env });
  assert.equal(done.code, 0, done.stdout + done.stderr);
  return done.stdout;
}

export function putOnPath(folder, programs) {
  folder.env.PATH = `${programs}:${folder.env.PATH ?? testEnv().PATH}`;
}

export const against = (folder, ...flags) => folder.cli("check", "--against", "main", "--json", ...flags);

/** Only a baseline that says "yes" beside a candidate that does not gives this verdict. */
export async function assertRegression(folder, ...flags) {
  const { code, json, stdout } = await against(folder, ...flags);
  assert.equal(code, 1, stdout);
  assert.ok(blockers(json).includes("no-regressions a"), stdout);
}

export async function assertRefused(folder, pattern, ...flags) {
  const { code, stdout, stderr } = await folder.cli("check", "--against", "main", ...flags);
  assert.equal(code, 2, stdout + stderr);
  assert.match(stderr, pattern);
  assert.doesNotMatch(stdout, /BLOCK/);
}
