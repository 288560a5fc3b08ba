// Runs the manual. The fences of a page share one temporary folder:
//   ```yaml file=NAME   is saved there         ```sh [exit=N]   is run there by bash
//   in=FOLDER           copies a folder first  ```yaml suite    and ```yaml policy must validate
//   ```text             is an excerpt of what the last sh fence printed; ```text demo, of what the demo prints
// An excerpt is whole lines that follow each other. A line of "…" skips lines, and any run id, time or commit matches any other.
// A diagram has no language.
import assert from "node:assert/strict";
import { cpSync, existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseShape } from "../base/lang/shape.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { exec, project, ROOT } from "./support/cli.ts";
import { driftgateOnPath, which } from "./support/programs.ts";

const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].filter((page) => existsSync(join(ROOT, page)))
  .concat(Array.from(Deno.readDirSync(join(ROOT, "docs")), ({ name }) => `docs/${name}`))
  .filter((page) => page.endsWith(".md"));

const RUN_ID_OR_TIME = /\d{8}-\d{9}-\w{4}|\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g;
const COMMIT = /(?<=commit |\(|, )[\da-f]{7}(?=\)| with|$)/gm;
const steady = (text) => text.replace(RUN_ID_OR_TIME, "TIME").replace(COMMIT, "COMMIT").replace(/ +$/gm, "");

function isExcerpt(excerpt, printed) {
  const parts = steady(excerpt).split(/^ *…\n/m).map(RegExp.escape);
  return new RegExp(`^${parts.join("(?:.*\\n)*?")}`, "m").test(steady(printed));
}

Deno.test("an excerpt may skip lines and differ in times, and in nothing else", () => {
  const printed = "PASS at 2027-01-02T09:12:40Z\n4 of 4 passing\n\nRun 20270102-122501377-k3f9\n";
  assert.ok(isExcerpt("PASS at 2030-05-06T00:00:00Z\n…\nRun 20300506-000000000-aaaa\n", printed));
  for (const wrong of ["3 of 4 passing\n", "4 of 4\n", "of 4 passing\n", "4 of 4 passing\n…\n4 of 4 passing\n"]) {
    assert.ok(!isExcerpt(wrong, printed), wrong);
  }
});

const prose = (page) => Deno.readTextFileSync(join(ROOT, page)).replace(/^```[^]*?^```$/gm, "");
const linksOf = (page) =>
  Array.from(prose(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)]+)/g), ([, link]) => link);
/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  Array.from(
    prose(page).matchAll(/^#+ (.*)/gm),
    ([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );

Deno.test("every link leads to a file, and to one heading of it", () => {
  const broken = [...pages, ...globSync("examples/*/README.md", { cwd: ROOT })].flatMap((page) =>
    linksOf(page).filter((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return true;
      return anchor && anchorsOf(target).filter((one) => one === anchor).length !== 1;
    }).map((link) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README leads to every page", () => {
  const linked = linksOf("README.md");
  assert.deepEqual(pages.filter((page) => page !== "README.md" && !linked.includes(page)), []);
});

/** An author for the examples' commits, and none of this machine's settings. */
const GIT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

for (const page of pages) {
  const text = Deno.readTextFileSync(join(ROOT, page));
  const ignore = /^```python file/m.test(text) && !which("python3");

  Deno.test(`${page}: its examples run`, { ignore }, async () => {
    using bin = driftgateOnPath();
    using folder = project();
    const env = { PATH: bin.PATH, ...GIT };
    let printed = "";

    for (const [, language, info, body] of text.matchAll(/^```(\w*)(.*)\n([^]*?)^```$/gm)) {
      const options = Object.fromEntries(info.trim().split(/\s+/).map((word) => [...word.split("="), true]));
      if (options.in) cpSync(join(ROOT, options.in), folder.dir, { recursive: true });
      if (options.file) folder.write({ [options.file]: body });
      else if (language === "sh") {
        const { code, stdout } = await exec(["bash", "-e", "-c", `exec 2>&1\n${body}`], { cwd: folder.dir, env });
        printed = stdout;
        assert.equal(code, Number(options.exit ?? 0), `${body}\n${printed}`);
      } else if (language === "text") {
        if (options.demo) {
          printed = (await exec(["deno", "task", "demo"], { cwd: ROOT, env: { TMPDIR: bin.dir } })).stdout;
        }
        assert.ok(isExcerpt(body, printed), `${page} shows\n${body}\nbut the command printed\n${printed}`);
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
