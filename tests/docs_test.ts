// Runs the manual. The fences of a page share one temporary folder:
//   ```yaml file=NAME   is saved there         ```sh [exit=N]   is run there by bash
//   in=FOLDER           copies a folder first  ```yaml suite    and ```yaml policy must validate
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseShape } from "../base/lang/shape.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { CLI, exec, project, ROOT, testEnv } from "./support/cli.ts";

const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].filter((page) => existsSync(join(ROOT, page)))
  .concat(Array.from(Deno.readDirSync(join(ROOT, "docs")), ({ name }) => `docs/${name}`))
  .filter((page) => page.endsWith(".md"));

for (const page of pages) {
  const text = Deno.readTextFileSync(join(ROOT, page));

  Deno.test(`${page}: its links lead somewhere and its examples run`, async () => {
    for (const [, link] of text.replace(/^```[^]*?^```$|`[^`\n]*`/gm, "").matchAll(/\]\((?!https?:)([^)#]+)/g)) {
      assert.ok(existsSync(join(ROOT, dirname(page), link)), `${page} links to ${link}`);
    }

    using bin = project({ driftgate: `#!/bin/sh\nexec ${CLI.map((word) => `'${word}'`).join(" ")} "$@"\n` });
    Deno.chmodSync(bin.path("driftgate"), 0o755);
    using folder = project();
    const env = { PATH: `${bin.dir}:${testEnv().PATH}` };

    for (const [, language, info, body] of text.matchAll(/^```(\w+)(.*)\n([^]*?)^```$/gm)) {
      const options = Object.fromEntries(info.trim().split(/\s+/).map((word) => [...word.split("="), true]));
      if (options.in) cpSync(join(ROOT, options.in), folder.dir, { recursive: true });
      if (options.file) folder.write({ [options.file]: body });
      else if (language === "sh") {
        const { code, stdout, stderr } = await exec(["bash", "-e", "-c", body], { cwd: folder.dir, env });
        assert.equal(code, Number(options.exit ?? 0), `${body}\n${stdout}\n${stderr}`);
      } else if (options.policy) {
        bin.write({ "policy.yaml": body });
        const { code, stderr } = await bin.cli("policy", "check", "--policy", "policy.yaml");
        assert.equal(code, 0, `${body}\n${stderr}`);
      } else if (options.suite) {
        parseShape((await import("../suite/shape.ts")).suiteShape, parseYaml(body, page), "Cannot load suite");
      } else if (language === "yaml") parseYaml(body, page);
    }
  });
}
