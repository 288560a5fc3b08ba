import { dirname, resolve } from "node:path";
import { isFile, isGlob, readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { asText, canonicalJson, type Json, type JsonObject } from "../base/model/json.ts";
import { mapJson } from "../base/model/map_json.ts";
import { isPromptfoo } from "../suite/dialect.ts";
import { loadSuite } from "../suite/load_suite.ts";
import { EXPECTED, parseCell } from "../suite/promptfoo/csv_cells.ts";
import { compilePrompt } from "../suite/render_prompt.ts";
import type { Suite } from "../suite/types.ts";
import { cannotAdd } from "./errors.ts";

/** promptfoo's `contains` minds the case of letters, and ours does not. */
const TYPES = new Map([["contains", "icontains"], ["not_contains", "not-icontains"]]);

/** A promptfoo config, and the file that its tests are in: its own, unless `tests` names one. */
export interface PromptfooConfig {
  file: string;
  testsFile: string;
}

export function promptfooConfigAt(file: string | undefined): PromptfooConfig | undefined {
  if (file === undefined || !/\.(ya?ml|json)$/i.test(file) || !isFile(file)) return undefined;
  const { value } = parseYaml(readText(file, "suite"), displayPath(file));
  if (!isPromptfoo(value)) return undefined;
  const { tests } = value as JsonObject;
  const namesOneFile = typeof tests === "string" && !isGlob(tests);
  return { file, testsFile: namesOneFile ? resolve(dirname(file), tests.replace(/^file:\/\//, "")) : file };
}

/** A case as a test of this config. Its id is pinned in the metadata. */
export async function asPromptfooTest(testCase: JsonObject, config: PromptfooConfig): Promise<JsonObject> {
  const { id, description, input, variables = {}, metadata, assertions } = testCase;
  const suite = await loadSuite(config.file);
  const vars = await withInput(variables as JsonObject, input, suite);
  // Where tests are turns, one without a thread of its own would go on with another's.
  const hasThreads = suite.cases.some(({ conversation }) => conversation && !conversation.user);
  const assert = (assertions as JsonObject[]).map((spec) => {
    const type = spec.case_sensitive === undefined ? TYPES.get(spec.type as string) : undefined;
    return type ? { ...spec, type } : spec;
  });
  refuseIfRead(vars, /^file:\/\//, "the path of a file");
  refuseIfRead(
    assert.filter(({ type }) => /contains|equals|starts/.test(asText(type))),
    /^file:\/\/|\{[{%]/,
    "a template",
  );
  const hasList = Object.values(vars).some(Array.isArray);
  return {
    description,
    vars,
    metadata: { driftgate_id: id, ...metadata as JsonObject, ...hasThreads && { conversationId: id } },
    assert,
    ...hasList && { options: { disableVarExpansion: true } },
  };
}

/** A test has only variables, so the input goes into the one that the prompts use and nothing else gives. */
async function withInput(variables: JsonObject, input: Json | undefined, suite: Suite): Promise<JsonObject> {
  if (input === undefined) return variables;
  const given = { id: "", ...await suite.withShared({ variables }) };
  const prompts = suite.targets.flatMap((target) => "prompt" in target && target.prompt || []);
  const templates = await Promise.all(prompts.map((prompt) => compilePrompt(prompt)));
  const missing = [...new Set(templates.flatMap((template) => template.missing(given)))];
  if (missing.length === 1) return { ...variables, [missing[0]]: input };
  if (missing.length === 0) throw cannotAdd("the prompts have no variable left for the incident's input");
  const help = `give all but the input's with --variable, like "--variable ${missing.at(-1)}=VALUE"`;
  throw cannotAdd(`the prompts use the variables ${missing.join(", ")}, and only one can hold the input`, help);
}

function refuseIfRead(value: Json, form: RegExp, meaning: string): void {
  mapJson(value, (leaf) => {
    if (typeof leaf !== "string" || !form.test(leaf)) return leaf;
    throw cannotAdd(
      `promptfoo would not take "${leaf.slice(0, 60)}" as text, but as ${meaning}`,
      "word it another way",
    );
  });
}

/** A test as the cells of a table with these columns, each after its column's name. */
export function promptfooColumns(test: JsonObject, header: string[]): [string, Json][] {
  const { description, vars, metadata, assert } = test as Record<string, JsonObject> & { assert: JsonObject[] };
  const free = header.filter((name) => EXPECTED.test(name));
  for (let n = 2; free.length < assert.length; n++) {
    if (!header.some((name) => name.toLowerCase() === `__expected${n}`)) free.push(`__expected${n}`);
  }
  return [
    ...Object.entries(vars),
    ...assert.map((spec, i): [string, Json] => [free[i], cellOf(spec)]),
    ["__description", description],
    ...Object.entries(metadata).map(([key, value]): [string, Json] => [`__metadata:${key}`, value]),
  ];
}

/** The cell that reads back as this assertion. Where there is none it stays a mapping, which no cell can hold. */
function cellOf(spec: JsonObject): Json {
  const cell = `${spec.type}: ${asText(spec.value ?? spec.name)}`;
  return canonicalJson(parseCell(cell)) === canonicalJson(spec) ? cell : spec;
}
