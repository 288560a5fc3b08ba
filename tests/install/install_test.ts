import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join, relative } from "node:path";
import { exec, project, ROOT } from "../support/cli.ts";
import { which } from "../support/programs.ts";
import { assertMainJob, must } from "./main_job.ts";

const { publish } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));

/** The working tree, less what is not published. */
function published() {
  const copy = project();
  const left = [...publish.exclude, ".git", "dist"];
  cpSync(ROOT, copy.dir, { recursive: true, filter: (path) => !left.includes(relative(ROOT, path)) });
  return copy;
}

Deno.test("the CLI works when its modules come over HTTP, as they do from JSR", async () => {
  using source = published();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const headers = { "content-type": "application/typescript" };
    return new Response(source.read(new URL(request.url).pathname), { headers });
  });
  try {
    // JSR writes the import map into the modules. A loopback server needs it given.
    const flags = ["-A", "--quiet", "--config", source.path("deno.json")];
    const url = `http://127.0.0.1:${server.addr.port}/cli.ts`;
    await must(
      ["deno", "cache", "--allow-import", `--reload=${new URL(url).origin}`, ...flags.slice(1), url],
      source.dir,
    );
    await assertMainJob(["deno", "run", ...flags, url]);
  } finally {
    await server.shutdown();
  }
});

Deno.test("deno install works from a clone of a git URL", async () => {
  using origin = published();
  await origin.git("init");
  await origin.git("add", "-A");
  await origin.git("commit", "-m", "Release");
  using home = project();
  await must(["git", "clone", `file://${origin.dir}`, "driftgate"], home.dir);
  const install = "deno install -g -A -q -n driftgate --config deno.json cli.ts".split(" ");
  await must(install, home.path("driftgate"), { DENO_INSTALL_ROOT: home.dir });
  await assertMainJob([home.path("bin/driftgate")]);
});

Deno.test("the tarball from deno pack works once npm has installed it", { ignore: !which("npm") }, async () => {
  const program = 'import { checkSuite } from "@driftgate/driftgate"; console.log(typeof checkSuite);';
  using app = project({ "package.json": {}, "app.js": program });
  await must(["deno", "pack", "--allow-dirty", "-o", app.path("driftgate.tgz")], ROOT);
  const quietly = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"];
  await must(["npm", "install", ...quietly, "./driftgate.tgz"], app.dir);
  await assertMainJob(["deno", "run", "-A", app.path("node_modules/@driftgate/driftgate/cli.js")]);
  assert.equal((await exec(["deno", "run", "-A", "app.js"], { cwd: app.dir })).stdout, "function\n");
});
