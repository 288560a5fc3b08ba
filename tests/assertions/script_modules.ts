import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

const LIBRARIES = {
  "node_modules/modern/package.json": { type: "module", exports: { ".": { import: "./main.js" } } },
  "node_modules/modern/main.js": 'export { word } from "classic";',
  "node_modules/classic/index.js": 'module.exports = require("./word.json");',
  "node_modules/classic/word.json": { word: "yes" },
  "word.json": { word: "yes" },
  "lib.js": 'export const word = "yes";',
  "typed.ts": 'export const word: string = "yes";',
  "folder/index.js": 'exports.word = "yes";',
};

const check = "export default (output) => output === word;";
const SCRIPTS = {
  "package.mjs": `import { word } from "modern"; ${check}`,
  "whole.js": `import classic from "classic"; const { word } = classic; ${check}`,
  "no_ending.js": `import { word } from "./lib"; ${check}`,
  "in_folder.mjs": `import { word } from "./folder"; ${check}`,
  "compiled.ts": `import { word } from "./typed.js"; ${check}`,
  "data.mjs": `import data from "./word.json" with { type: "json" }; const { word } = data; ${check}`,
  "waiting.js": `const word = await new Promise((give) => setTimeout(give, 5, "yes")); ${check}`,
  "late.cjs": 'module.exports = async (output) => output === (await import("modern")).word;',
};

/** Script assertions load, however they import. `run(folder, ...args)` runs the command. */
export async function assertLoadsScripts(run) {
  const casesOf = (name) =>
    ["yes", "no"].map((input) => ({ input, assertions: [{ type: "javascript", value: `file://${name}` }] }));
  const suite = (names) => ({
    targets: { candidate: { kind: "prompt", text: "Say it.", provider: { type: "mock" } } },
    cases: names.flatMap(casesOf).map((testCase, id) => ({ id, ...testCase })),
  });
  const names = Object.keys(SCRIPTS);
  using folder = project({ ...LIBRARIES, ...SCRIPTS, "driftgate.yaml": suite(names) });
  const { stdout, stderr } = await run(folder, "run", "--json");
  const { passed, failed } = JSON.parse(stdout).runs?.[0] ?? {};
  assert.deepEqual([passed, failed, stderr], [names.length, names.length, ""], stdout);

  folder.write({ "broken.mjs": `import { word } from "absent"; ${check}`, "driftgate.yaml": suite(["broken.mjs"]) });
  const broken = await run(folder, "run");
  assert.equal(broken.code, 2);
  assert.match(broken.stderr, /^broken\.mjs: Cannot load script: .*absent/);
}
