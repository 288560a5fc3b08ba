import assert from "node:assert/strict";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { ROOT } from "./support/cli.ts";

/** A folder may import only from those before it. */
const LAYERS = `base/model base/host base/lang base/secrets base/cli assertions prompts suite traces runners store
  change policy engine report gate incidents workflow commands`.split(/\s+/);
const PURE = ["base/model", "change", "policy", "report"];

const sources = new Map(
  globSync(["cli.ts", "base/*.ts", ...LAYERS.map((layer) => `${layer}/**/*.ts`)], { cwd: ROOT }).map((file) => [
    file,
    Deno.readTextFileSync(join(ROOT, file)).replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*/gm, ""),
  ]),
);
const isIn = (file, folder) => file.startsWith(`${folder}/`);
const layerOf = (file) => file === "cli.ts" ? LAYERS.length : LAYERS.findIndex((layer) => isIn(file, layer));

function importsOf(file, text = sources.get(file)) {
  const paths = Array.from(text.matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, path]) => path);
  return paths.map((path) => posix.join(posix.dirname(file), path));
}

const filesThatMatch = (pattern) => [...sources.keys()].filter((file) => pattern.test(sources.get(file)));

Deno.test("imports point one way", () => {
  assert.ok(sources.size > 50);
  for (const file of sources.keys()) {
    for (const imported of importsOf(file)) {
      assert.ok(layerOf(imported) >= 0 && layerOf(imported) <= layerOf(file), `${file} imports ${imported}`);
    }
  }
});

Deno.test("no files import each other in a circle, even lazily or for a type", () => {
  const done = new Set();
  const circles = [];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    else if (!done.has(file)) {
      for (const imported of new Set(importsOf(file))) visit(imported, [...path, file]);
      done.add(file);
    }
  }
  for (const file of sources.keys()) visit(file, []);
  assert.deepEqual(circles, []);
});

Deno.test("only base/host knows the runtime", () => {
  const users = filesThatMatch(/\bDeno\b|\bprocess\.\w|\bglobalThis\b|"node:(?!path"|util"|crypto")/);
  assert.ok(users.length > 0);
  assert.deepEqual(users.filter((file) => !isIn(file, "base/host")), []);
  assert.deepEqual(filesThatMatch(/\bDeno\b/).sort(), ["base/host/runtime.ts", "base/host/runtime/deno.ts"]);
});

Deno.test("the model, change, policy and report reach no file, network or clock", () => {
  const reached = new Set([...sources.keys()].filter((file) => PURE.some((folder) => isIn(file, folder))));
  for (const file of reached) {
    const text = sources.get(file).replace(/^import type [^]*?;$/gm, "");
    assert.ok(!isIn(file, "base/host"), file);
    assert.doesNotMatch(text, /\bfetch\(|Date\.now|new Date\(\)/, file);
    for (const imported of importsOf(file, text)) reached.add(imported);
  }
});

Deno.test("no module looks for files beside itself, which JSR and a binary do not have", () => {
  assert.deepEqual(filesThatMatch(/import\.meta\.(dirname|filename)/), []);
});
