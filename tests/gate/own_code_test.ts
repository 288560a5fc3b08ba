import assert from "node:assert/strict";
import { shellCommand } from "../../base/host/processes.ts";
import { project } from "../support/cli.ts";
import { which } from "../support/programs.ts";
import { saying } from "../support/traced.ts";
import { against, assertRefused, assertRegression, commit, putOnPath, repository, sh, suiteOf } from "./two_commits.ts";

const NO_NPM = !which("npm");
const script = (word) => `#!/bin/sh\necho '{"output":"${word}"}'\n`;

Deno.test("paths, variables and links that lead into the working tree lead to the commit's files", async (t) => {
  using outside = project();
  const ways = {
    "a command": (top) => ({ command: [`${top}/bin/say`] }),
    "a shell line": (top) => ({ command: ["sh", "-c", `cd ${top} && bin/say`] }),
    "a script": (top) => ({ command: ["sh", "run.sh"], files: { "run.sh": `exec "${top}/bin/say"` } }),
    "PATH": (top) => ({ command: ["sh", "-c", "say"], path: `${top}/bin` }),
    "a variable": (top) => ({ command: ["sh", "-c", "$WORKSPACE/bin/say"], env: { WORKSPACE: top } }),
    "an uncommitted .env": (top) => ({ command: ["sh", "-c", "$SAY"], then: `echo SAY=${top}/bin/say > .env` }),
    "a link on PATH": () => ({ command: ["say"], path: outside.dir, then: `ln -sf $PWD/bin/say ${outside.dir}` }),
    "a link by its path": () => ({ command: [outside.path("say")], then: `ln -sf $PWD/bin/say ${outside.dir}` }),
    "a committed link": () => ({ command: ["./say"], then: "ln -s $PWD/bin/say . && git add say" }),
  };
  for (const [name, way] of Object.entries(ways)) {
    await t.step(name, async () => {
      using folder = await repository({ "bin/say": script("yes"), ".gitignore": ".env" });
      const { command, files, path, env = {}, then = "true" } = way(folder.dir);
      folder.write({ "driftgate.yaml": suiteOf(command), ...files });
      await sh(folder, `chmod +x bin/say && ${then}`);
      await commit(folder);
      folder.env = env;
      if (path) putOnPath(folder, path);
      folder.write({ "bin/say": script("no") });
      await assertRegression(folder);
    });
  }
});

Deno.test("a prompt that the suite names by its absolute path is the commit's", async () => {
  using folder = await repository((top) => ({
    "prompt.md": "Say yes.",
    "driftgate.yaml": suiteOf([], {
      targets: { agent: { kind: "prompt", file: `${top}/prompt.md`, provider: { type: "mock" } } },
      cases: [{ ...saying("a", "yes"), input: undefined }],
    }),
  }));
  folder.write({ "prompt.md": "Say no." });
  await assertRegression(folder);
});

Deno.test("a baseline that cannot start is exit 2, with the whole cause and --setup", async () => {
  const cause = `${"a long line of the stack ".repeat(20)}left-pad`;
  const reply = { output: "yes", trace: [{ type: "tool", name: "refund", input: {} }] };
  const build = "mkdir -p built && cp reply.json built";
  using folder = await repository({
    ".gitignore": "built",
    "reply.json": reply,
    "agent.sh": `cat built/reply.json || { echo "${cause}" >&2; exit 1; }`,
    "driftgate.yaml": suiteOf(["sh", "agent.sh"]),
  });
  await sh(folder, build);
  await assertRefused(folder, /Cannot run the baseline[^]*left-pad[^]*--setup/, "--gate-tool-drift");
  assert.equal((await against(folder, "--setup", build)).code, 0);
});

Deno.test("a change that mends an agent which cannot run at all is merged with a waiver", async () => {
  using folder = await repository({ "agent.sh": "exit 1", "driftgate.yaml": suiteOf(["sh", "agent.sh"]) });
  folder.write({ "agent.sh": script("yes") });
  await assertRefused(folder, /exception to "exam-applies"/);
  folder.write({
    "driftgate.yaml": suiteOf(["sh", "agent.sh"], { policy: "policy.yaml" }),
    "policy.yaml": { extends: ["builtin:default"], exceptions: [{ rule: "exam-applies", reason: "main is broken" }] },
  });
  const { code, stdout } = await against(folder);
  assert.equal(code, 0, stdout);
  folder.write({ "agent.sh": script("no") });
  assert.equal((await against(folder)).code, 1);
});

Deno.test("a build that only the working tree has is not lent to the baseline", async () => {
  using folder = await repository((top) => ({
    ".gitignore": "dist",
    "dist/agent.sh": script("yes"),
    "driftgate.yaml": suiteOf(["sh", `${top}/dist/agent.sh`]),
  }));
  await assertRefused(folder, /--setup/);
});

Deno.test("quotes in --setup reach the shell as they were typed", async () => {
  const line = `echo '{"output":"yes"}' > "my reply.json"`;
  using folder = await repository({ "driftgate.yaml": suiteOf(["cat", "my reply.json"]) });
  folder.write({ "my reply.json": { output: "no" } });
  await assertRegression(folder, "--setup", line);
  const { command, rawArguments } = shellCommand(line, true);
  assert.deepEqual([command.at(-1), rawArguments], [`"${line}"`, true]);
});

const WORDS = (word) => ({ "packages/words/index.js": `module.exports = "${word}";` });

async function nodeProject(manifest, command = ["node", "agent.js"]) {
  const prefix = project();
  const folder = await repository({
    ".gitignore": "node_modules",
    "package.json": { name: "agent", version: "1.0.0", bin: { "my-agent": "agent.js" }, ...manifest },
    "agent.js": '#!/usr/bin/env node\nconsole.log(JSON.stringify({ output: require("@acme/words") }));',
    "packages/words/package.json": { name: "@acme/words", version: "1.0.0" },
    ...WORDS("yes"),
    "driftgate.yaml": suiteOf(command),
  });
  const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" };
  folder.env = { ...quiet, npm_config_offline: "true", npm_config_prefix: prefix.dir };
  await sh(folder, `mkdir ${prefix.dir}/lib && chmod +x agent.js`);
  await commit(folder);
  putOnPath(folder, prefix.path("bin"));
  const dispose = folder[Symbol.dispose];
  return Object.assign(folder, { [Symbol.dispose]: () => [dispose(), prefix[Symbol.dispose]()] });
}

Deno.test("each side runs its own packages of an npm workspace", { ignore: NO_NPM }, async () => {
  using folder = await nodeProject({ workspaces: ["packages/*"] });
  await sh(folder, "npm install");
  folder.write(WORDS("no"));
  await assertRegression(folder);
  await assertRegression(folder, "--setup", "npm install");
  await assertRegression(folder, "--setup", `ln -s ${folder.path("node_modules")} .`);
  await assertRegression(
    folder,
    "--setup",
    `mkdir node_modules && ln -s ${folder.path("node_modules")}/* node_modules`,
  );
  folder.env.NODE_PATH = folder.path("node_modules");
  await assertRegression(folder);
});

Deno.test("each side runs its own packages of a pnpm workspace", { ignore: !which("pnpm") }, async () => {
  using folder = await nodeProject({ dependencies: { "@acme/words": "workspace:*" } });
  folder.write({ "pnpm-workspace.yaml": "packages: [packages/*]" });
  await sh(folder, "pnpm install");
  await commit(folder);
  folder.write(WORDS("no"));
  await assertRegression(folder);
});

Deno.test("a copy of a file: dependency stands in for neither side", { ignore: NO_NPM }, async () => {
  using folder = await nodeProject({ dependencies: { "@acme/words": "file:packages/words" } });
  await sh(folder, "npm install --install-links");
  folder.write(WORDS("no"));
  await assertRefused(folder, /is an older copy of it[^]*install the packages again/);
  await sh(folder, "rm -r node_modules && npm install --install-links");
  await assertRegression(folder, "--setup", `cp -r ${folder.path("node_modules")} .`);
});

Deno.test("a global link leads each side to its own code, and --setup leaves it be", { ignore: NO_NPM }, async () => {
  using folder = await nodeProject({ workspaces: ["packages/*"] }, ["my-agent"]);
  await sh(folder, "npm install && npm link");
  folder.write(WORDS("no"));
  await assertRegression(folder);
  await assertRegression(folder, "--setup", "npm install && npm link");
  assert.match(await sh(folder, "my-agent"), /"no"/);
});

Deno.test("a global copy of the agent is not compared with itself", { ignore: NO_NPM }, async () => {
  using folder = await nodeProject({}, ["my-agent"]);
  await sh(folder, "npm install --global --install-links .");
  await assertRefused(folder, /with itself[^]*install agent with "npm link"/);
});

Deno.test("the commit's JavaScript assertions read its modules and files, and the installed packages", async (t) => {
  const same = 'const same = require("same"), fs = require("node:fs");';
  const scripts = {
    "a workspace's module": `${same} module.exports = (output) => same(output, require("words"));`,
    "a file, as it loads": `${same} const word = fs.readFileSync("word.txt", "utf8");
      module.exports = (output) => same(output, word);`,
    "a file, later": `${same} module.exports = async (output) => {
      await new Promise((resume) => setTimeout(resume, 20));
      return require("same")(output, await fs.promises.readFile("word.txt", "utf8"));
    };`,
    "imports, after an await": `import same from "same"; import word from "words"; import fs from "node:fs";
      await new Promise((resume) => setTimeout(resume, 20));
      const written = fs.readFileSync("word.txt", "utf8");
      export default (output) => same(output, word) || same(output, written);`,
  };
  const saysAndExpects = (word) => ({
    "reply.json": { output: word },
    "word.txt": word,
    "words/index.js": `module.exports = "${word}";`,
  });
  for (const [name, code] of Object.entries(scripts)) {
    await t.step(name, async () => {
      const cases = [{ id: "a", input: "a", assertions: [{ type: "javascript", value: "file://check.js" }] }];
      using folder = await repository({
        ".gitignore": "node_modules",
        "node_modules/same/index.js": "module.exports = (one, other) => one === other;",
        "check.js": code,
        "driftgate.yaml": suiteOf(["cat", "reply.json"], { cases }),
        ...saysAndExpects("yes"),
      });
      await sh(folder, "ln -s ../words node_modules/words");
      folder.write(saysAndExpects("no"));
      await assertRegression(folder, "--policy-ref", "main");
    });
  }
});
