import assert from "node:assert/strict";
import { join } from "node:path";
import { project, ROOT } from "../support/cli.ts";
import { which } from "../support/programs.ts";
import { assertMainJob, must } from "./main_job.ts";

// Deno 2 downloads the runtime that it compiles with. Deno 1.41 is its own, so it works with no such download.
const DENO1 = Deno.env.get("DRIFTGATE_DENO1") ?? which("deno1");

Deno.test("a stand-in binary, compiled by Deno 1.41, runs check with no Deno on PATH", { ignore: !DENO1 }, async () => {
  using build = project({
    "deno.json": { imports: { "core-js": "npm:core-js@3.51.0", "@pkgjs/parseargs": "npm:@pkgjs/parseargs@0.11.0" } },
    "source.js": Deno.readTextFileSync(join(import.meta.dirname, "deno1_prelude.js")),
  });
  await must(["deno", "bundle", "-o", "prelude.js", "source.js"], build.dir);
  await must(["deno", "bundle", "-o", build.path("bundle.js"), "cli.ts"], ROOT);
  const bundle = build.read("bundle.js").replace('import { parseArgs } from "node:util";', "");
  // As TypeScript, so that 1.41 lowers `using`.
  build.write({ "main.ts": `import "./prelude.js";\n${bundle}` });
  await must(
    [DENO1, "compile", "-A", "--unstable-fs", "--no-check", "--no-config", "-o", "driftgate", "main.ts"],
    build.dir,
    {
      DENORT_BIN: DENO1,
      DENO_DIR: build.path("cache"),
    },
  );

  using empty = project();
  Deno.renameSync(build.path("driftgate"), empty.path("driftgate"));
  for (const file of ["main.ts", "prelude.js", "bundle.js"]) Deno.removeSync(build.path(file));
  await assertMainJob([empty.path("driftgate")], { PATH: empty.dir, DENO_DIR: empty.path("cache") });
  assert.deepEqual(Array.from(Deno.readDirSync(empty.dir), ({ name }) => name), ["driftgate"]);
});
