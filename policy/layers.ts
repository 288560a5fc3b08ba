import { dirname, isAbsolute, join } from "node:path";
import { parseShape } from "../base/lang/shape.ts";
import { parseYaml, type Source } from "../base/lang/yaml.ts";
import { type Diagnostic, InputError, type Position, refuseNewer } from "../base/model/errors.ts";
import { isObject } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import { isPack } from "../base/model/text.ts";
import { DEFAULT_PACK, PACKS } from "./packs.ts";
import { policyShape, type PolicySpec } from "./shape.ts";
import type { PolicyOptions } from "./types.ts";

export const MAX_POLICY_BYTES = 2 ** 20;
const MAX_POLICY_FILES = 100;
const ACTION = "Cannot load policy";

/** One policy file or pack. */
export interface Layer {
  source: Source;
  spec: PolicySpec;
}

/** A policy and all that it extends, each once, in the order in which they are laid over each other. */
export async function readLayers(root: string, read: Required<PolicyOptions>["read"]): Promise<Layer[]> {
  const layers = new Map<string, Layer>();
  let opened = 0;

  async function visit(file: string, chain: string[], from?: () => Position): Promise<void> {
    if (layers.has(file)) return;
    const failure = (reason: string, help?: string): InputError =>
      new InputError({ ...from?.(), message: `${ACTION}: ${reason}`, help });
    if (chain.includes(file)) {
      throw failure(`it extends itself (${[...chain, file].join(" -> ")})`, 'remove one of these from "extends"');
    }
    if (++opened > MAX_POLICY_FILES) throw failure(`it extends over ${MAX_POLICY_FILES} files`, "join some of them");
    if (isPack(file) && !PACKS.has(file)) throw failure(`there is no pack "${file}"`, suggest(file, PACKS.keys()));
    let text: string;
    try {
      text = PACKS.get(file) ?? await read(file);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const pack = `builtin:${file.split("/").at(-1)}`;
      if (PACKS.has(pack)) throw failure(`there is no file "${file}"`, `did you mean "${pack}"?`);
      throw from ? failure(error.message, error.diagnostics[0].help) : error;
    }
    const layer = parseLayer(text, file);
    for (const [index, name] of [layer.spec.extends ?? DEFAULT_PACK].flat().entries()) {
      const parent = isPack(name) || isAbsolute(name) ? name : join(dirname(file), name).replaceAll("\\", "/");
      await visit(parent, [...chain, file], () => layer.source.locate(["extends", index]));
    }
    layers.set(file, layer);
  }

  await visit(root, []);
  // Packs go first, so that naming one late cannot undo what a stricter pack or a file has said.
  return [...new Set([...PACKS.keys(), ...layers.keys()])].flatMap((file) => layers.get(file) ?? []);
}

export function parseLayer(text: string, file: string): Layer {
  const failure = (reason: string, help: string): InputError =>
    new InputError({ file, message: `${ACTION}: ${reason}`, help });
  if (text.length > MAX_POLICY_BYTES) throw failure("it is over the limit of 1 MiB", 'split it, and use "extends"');
  const source = parseYaml(text, file);
  if (source.value === null) throw failure("the file is empty", 'write "version: 1" and your rules');
  if (isObject(source.value)) refuseNewer(ACTION, { file }, "version", source.value.version, 1);
  tidyRules(source);
  return { source, spec: parseShape(policyShape, source, ACTION) };
}

/** Takes `Block` for `block`, and explains a condition that is a list. The shape reports whatever else is wrong. */
function tidyRules(source: Source): void {
  const rules = isObject(source.value) && Array.isArray(source.value.rules) ? source.value.rules : [];
  const problems: Diagnostic[] = [];
  for (const [index, rule] of rules.entries()) {
    if (!isObject(rule)) continue;
    for (const key of ["level", "each"]) if (typeof rule[key] === "string") rule[key] = rule[key].toLowerCase();
    for (const key of ["when", "require"].filter((key) => Array.isArray(rule[key]))) {
      problems.push({
        ...source.locate(["rules", index, key]),
        message: `${ACTION}: "${key}" must be one CEL expression, not a list`,
        help: 'join the conditions with &&; put quotes around an expression that starts with "["',
      });
    }
  }
  if (problems.length > 0) throw new InputError(problems);
}
