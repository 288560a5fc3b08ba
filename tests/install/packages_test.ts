// Builds the npm tarball and the wheel once, installs each outside the checkout, and uses them as a user would.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { VERSION } from "../../base/model/version.ts";
import { assertLoadsScripts } from "../assertions/script_modules.ts";
import { exec, project, ROOT } from "../support/cli.ts";
import { which } from "../support/programs.ts";
import { assertMainJob, must } from "./main_job.ts";
import {
  assertCaptures,
  assertExchanges,
  assertLoadsCommands,
  assertLoadsLibraries,
  assertPassed,
  assertRetries,
  assertUsesProxy,
  OPTIONAL_RUNS,
} from "./package_jobs.ts";

const { exports } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
const [NODE_22, NODE_26, VITEST, TSC] = ["node22", "node26", "vitest", "tsc"].map(which)
  .map((link) => link && Deno.realPathSync(link));
const QUIET_NPM = ["--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"];

/** The tests of retries, locks, time-outs and signals, by file, which run again on Node. */
const HOST_TESTS = {
  "tests/engine/resume_test.ts": ["after SIGTERM", "after SIGKILL"],
  "tests/runners/agent_test.ts": ["a time-out ends", "Ctrl-C ends", "the process tree ends"],
  "tests/runners/http_test.ts": ["after a 303"],
  "tests/store/baselines_test.ts": ["processes that run and promote at once"],
};

let building;
async function built(name) {
  building ??= (async () => {
    const dist = project();
    addEventListener("unload", dist[Symbol.dispose]);
    await must(["deno", "task", "package", dist.dir], ROOT);
    return dist;
  })();
  return (await building).path(name);
}

/** A machine with these programs and the system's, and no Deno. */
const machineWith = (...folders) => ({ PATH: [...folders, "/usr/bin", "/bin"].join(":") });

const runnerOf = (env) => (folder, ...args) =>
  exec(["driftgate", ...args], { cwd: folder.dir, env: { ...env, ...folder.env } });

/** No dependency and no warning, but for what npm says of this machine's own settings. */
function assertAddedAlone(printed) {
  assert.match(printed.replace(/^npm warn Unknown user config.*\n/gm, ""), /^\nadded 1 package in \w+\n$/);
}

async function useCommand(t, env) {
  await t.step("init, run, promote, a passing check and a blocked one", () => assertMainJob(["driftgate"], env));
  await t.step("a captured agent", () => assertCaptures(runnerOf(env)));
  await t.step("a proxy", () => assertUsesProxy(runnerOf(env)));
  await t.step("every command loads", () => assertLoadsCommands(runnerOf(env)));
  await t.step("the libraries that load late", () => assertLoadsLibraries(runnerOf(env)));
  await t.step("scripts that are modules", () => assertLoadsScripts(runnerOf(env)));
}

Deno.test("the npm package on Node 22", { ignore: !NODE_22 }, async (t) => {
  using app = project({ "package.json": { type: "module" } });
  const env = machineWith(app.path("node_modules/.bin"), dirname(NODE_22));
  const install = (...packages) => must(["npm", "install", "--save-dev", ...QUIET_NPM, ...packages], app.dir, env);
  assertAddedAlone(await install(await built(`driftgate-${VERSION}.tgz`)));
  await useCommand(t, env);

  await t.step("each entry point has the exports that it has on Deno", async () => {
    const names = Object.keys(exports).filter((name) => name !== "./cli");
    const program = `const modules = await Promise.all(process.argv.slice(1).map((name) => import(name)));
      console.log(JSON.stringify(modules.map(Object.keys)));`;
    const specifiers = names.map((name) => join("driftgate", name));
    const { json } = await exec(["node", "--input-type=module", "-e", program, ...specifiers], { cwd: app.dir, env });
    assert.deepEqual(json, await Promise.all(names.map((name) => import(join(ROOT, exports[name])).then(Object.keys))));
  });

  await t.step("retries, locks, time-outs and signals", async () => {
    await assertRetries(runnerOf(env));
    await assertExchanges(runnerOf(env));
    await assertExchanges((folder, ...args) => folder.cli(...args));
    const titles = Object.values(HOST_TESTS).flat();
    const test = [
      "deno",
      "test",
      "-A",
      "--no-check",
      "--filter",
      `/^(${titles.join("|")})/`,
      ...Object.keys(HOST_TESTS),
    ];
    const DRIFTGATE_TEST_NODE = `${NODE_22}:${app.path("node_modules/driftgate")}`;
    const printed = await must(test, ROOT, { DRIFTGATE_TEST_NODE, NO_COLOR: "1" });
    assert.ok(printed.includes(`ok | ${titles.length} passed`), printed);
  });

  await t.step("an optional feature says what to install, and works after that", async () => {
    const wanted = [];
    for (const [feature, use] of Object.entries(OPTIONAL_RUNS)) {
      const { code, stderr } = await use(runnerOf(env));
      const asked = new RegExp(`^Cannot use ${feature}: .*\\nhelp: run "npm install --save-dev (.+?)"`).exec(stderr);
      assert.ok(code === 2 && asked, stderr);
      wanted.push(...asked[1].split(" "));
    }
    await install(...wanted);
    for (const use of Object.values(OPTIONAL_RUNS)) assertPassed(await use(runnerOf(env)));
  });

  await t.step("every chunk loads, so none has syntax that is too new", async () => {
    const cwd = app.path("node_modules/driftgate");
    const imports = ["polyfills.js", ...globSync("bundle/!(cli).js", { cwd })].map((file) =>
      `await import("./${file}");`
    );
    assert.ok(imports.length > 100);
    assert.equal(await must(["node", "--input-type=module", "-e", imports.join("")], cwd, env), "");
  });

  await t.step({
    name: "a team's test passes under vitest, and has types",
    ignore: !VITEST || !TSC,
    async fn() {
      Deno.symlinkSync(dirname(VITEST), app.path("node_modules/vitest"));
      app.write({
        "gate.test.mts": Deno.readFileSync(join(import.meta.dirname, "vitest_user.mts")),
        // It stands in for vitest's types, so that only driftgate's are checked, without those of Node.
        "types/vitest.d.ts": "export const expect: any, test: any;",
        "tsconfig.json": {
          compilerOptions: {
            ...{ strict: true, noEmit: true, target: "es2022", module: "nodenext", types: [] },
            paths: { vitest: ["./types/vitest.d.ts"] },
          },
        },
      });
      assert.match(await must(["node", VITEST, "run"], app.dir, { ...env, NO_COLOR: "1" }), /Tests +3 passed \(3\)/);
      await must(["node", TSC], app.dir, env);
    },
  });
});

/** Follows the README's three commands for one installer, beside a clone, and gives what the first printed. */
async function followReadme(installer, env) {
  const blocks = Deno.readTextFileSync(join(ROOT, "README.md")).match(/(?<=```console\n)[^`]+/g);
  const [install, init, check] = blocks.find((block) => block.startsWith(`${installer} install`)).split("\n");
  using home = project({ "driftgate/README.md": "", "support/.keep": "" });
  Deno.symlinkSync(await built("."), home.path("driftgate/dist"));
  const cwd = home.path("support");
  const printed = await must(["sh", "-c", install], cwd, env);
  await must(["sh", "-c", init], cwd, env);
  const { code, stdout, stderr } = await exec(["sh", "-c", check], { cwd, env });
  assert.deepEqual([code, stdout.split(" ")[0], stderr], [1, "BLOCK", ""]);
  return printed;
}

Deno.test("the npm package, installed globally on Node 26", { ignore: !NODE_26 }, async () => {
  using prefix = project();
  const env = machineWith(prefix.path("bin"), dirname(NODE_26));
  const settings = { npm_config_prefix: prefix.dir, npm_config_update_notifier: "false", npm_config_audit: "false" };
  assertAddedAlone(await followReadme("npm", { ...env, ...settings }));
  for (const job of [assertCaptures, assertUsesProxy, assertLoadsLibraries]) await job(runnerOf(env));
});

Deno.test("the wheel, on the Deno of PyPI", { ignore: !which("uv") || !which("python3") }, async (t) => {
  using venv = project();
  await must(["uv", "venv", "--seed", "--python", "python3", venv.dir], venv.dir);
  const env = { ...machineWith(venv.path("bin")), DENO_DIR: venv.path("deno-cache") };
  assert.doesNotMatch(await followReadme("pip", { ...env, PIP_DISABLE_PIP_VERSION_CHECK: "1" }), /warning/i);
  await useCommand(t, env);
  await t.step("the optional features work as they are", async () => {
    for (const use of Object.values(OPTIONAL_RUNS)) assertPassed(await use(runnerOf(env)));
    const files = globSync("lib/*/site-packages/driftgate/optional/!(chunk-*).js", { cwd: venv.dir, absolute: true });
    assert.ok(files.some((file) => file.includes("azure")));
    await must(["deno", "eval", "--no-config", files.map((file) => `import "${file}";`).join("")], venv.dir, env);
  });
  assert.deepEqual(globSync("deno-cache/npm/**", { cwd: venv.dir }), [], "it downloads nothing");
});
