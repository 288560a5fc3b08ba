import assert from "node:assert/strict";
import * as library from "../mod.ts";
import { exec, ROOT } from "./support/cli.ts";

const { stdout } = await exec(["deno", "doc", "--json", "mod.ts"], { cwd: ROOT });
const [{ symbols }] = Object.values(JSON.parse(stdout).nodes);
const namesOf = (...kinds) =>
  symbols.filter(({ declarations }) => kinds.includes(declarations[0].kind)).map(({ name }) => name).sort();

Deno.test("the reference lists only functions, classes and constants that exist at run time", () => {
  assert.deepEqual(namesOf("function", "class", "variable"), Object.keys(library).sort());
});

Deno.test("the manual names everything that the library exports", () => {
  const manual = ["library", "prompt-registry"].map((page) => Deno.readTextFileSync(`${ROOT}/docs/${page}.md`)).join();
  assert.deepEqual(Object.keys(library).filter((name) => !new RegExp(`\\b${name}\\b`).test(manual)), []);
});

Deno.test("each exported function has an example that calls it", () => {
  const isShown = ({ name, declarations: [{ jsDoc }] }) => new RegExp(`\`\`\`ts[^]*\\b${name}\\(`).test(jsDoc.doc);
  const functions = symbols.filter(({ declarations }) => declarations[0].kind === "function");
  assert.deepEqual(functions.filter((one) => !isShown(one)).map(({ name }) => name), []);
});
