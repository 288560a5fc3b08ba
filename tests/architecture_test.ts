import assert from "node:assert/strict";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { ROOT } from "./support/cli.ts";

/** A folder may import only from those before it. */
const LAYERS = "base assertions prompts suite runners store change policy report workflow commands".split(" ");
const PURE = ["change", "policy", "report"];

const sources = new Map(
  globSync(LAYERS.map((layer) => `${layer}/**/*.ts`), { cwd: ROOT }).map((file) => [
    file,
    Deno.readTextFileSync(join(ROOT, file)).replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*/gm, ""),
  ]),
);
const layerOf = (file) => LAYERS.indexOf(file.split("/")[0]);

function importsOf(file, text = sources.get(file)) {
  const paths = Array.from(text.matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, path]) => path);
  return paths.map((path) => posix.join(posix.dirname(file), path));
}

Deno.test("imports point one way", () => {
  assert.ok(sources.size > 50);
  for (const file of sources.keys()) {
    for (const imported of importsOf(file)) {
      assert.ok(layerOf(imported) >= 0 && layerOf(imported) <= layerOf(file), `${file} imports ${imported}`);
    }
  }
});

Deno.test("change, policy and report reach no file, network or clock", () => {
  const reached = new Set([...sources.keys()].filter((file) => PURE.includes(file.split("/")[0])));
  for (const file of reached) {
    const text = sources.get(file).replace(/^import type [^]*?;$/gm, "");
    assert.doesNotMatch(text, /\bDeno\.|\bfetch\(|Date\.now|new Date\(\)|"node:(?!path|util|crypto)/, file);
    for (const imported of importsOf(file, text)) reached.add(imported);
  }
});

Deno.test("no module looks for files beside itself, which JSR and a binary do not have", () => {
  for (const [file, text] of sources) assert.doesNotMatch(text, /import\.meta\.(dirname|filename)/, file);
});
