import { resolve } from "node:path";
import type * as v from "valibot";
import { bansText, inEveryTurn, inTurn } from "../assertions/in_turn.ts";
import type { Assertion } from "../assertions/types.ts";
import { displayPath } from "../base/host/paths.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { OwnInput } from "../base/model/run.ts";
import { localScrubber } from "../base/secrets/variable_secrets.ts";
import { AssertionPool } from "./assertion_pool.ts";
import { checkAssertionVariables } from "./assertion_variables.ts";
import { assignIds, EXPECTED_ANSWER } from "./case_ids.ts";
import { isPromptdiff } from "./dialect.ts";
import { type Part, sourceFiles } from "./part.ts";
import { MAX_CASES, type Problems, tooManyCases } from "./problems.ts";
import { publicNamer } from "./public_names.ts";
import { CASE_SHAPES } from "./shape.ts";
import type { StubHolders } from "./stubs/check_stubs.ts";
import { stubsOver } from "./stubs/stubs.ts";
import type { Case, Defaults } from "./types.ts";

/** What a case is given by the suite's `defaults`, by its dataset's entry or by itself. */
interface Layer {
  part: Part;
  /** Where its paths start. */
  dir: string;
  written: v.InferOutput<typeof CASE_SHAPES.one>;
  /** Indexes into the pool. */
  assertions: number[];
  /** Likewise, for each of a case's turns. */
  turnAssertions: number[][];
}

interface ReadCases {
  cases: Case[];
  case_files: string[];
  default_assertions: Assertion[];
  defaults: Defaults;
  stubHolders: StubHolders;
}

/** The suite's cases, inline and from datasets, with their ids and defaults. */
export async function readCases(
  suite: Part,
  dir: string,
  labels: string[],
  problems: Problems,
  dotEnv?: Record<string, string>,
): Promise<ReadCases> {
  const pool = new AssertionPool(problems);
  const readLayer = (part: Part, dir: string, shape: v.GenericSchema<unknown, Layer["written"]>): Layer | undefined => {
    const assertions = pool.add(part.get("assertions"), dir);
    const turnAssertions = part.get("turns").items().map((turn) => pool.add(turn.get("assertions"), dir));
    const written = problems.attempt(() => part.parse(shape));
    return written && { part, dir, written, assertions, turnAssertions };
  };
  const defaults = isObject(suite.get("defaults").value) && readLayer(suite.get("defaults"), dir, CASE_SHAPES.defaults);
  const base = defaults ? [defaults] : [];

  const stacks: Layer[][] = [];
  const addCases = (parts: Part[], dir: string, below: Layer[]): void => {
    parts[MAX_CASES - stacks.length]?.fail(tooManyCases(), "split the suite");
    for (const part of parts) {
      const own = readLayer(part, dir, CASE_SHAPES.one);
      if (own) stacks.push(below.concat(own));
    }
  };
  for (const entry of suite.get("cases").items()) {
    if (entry.get("file").value === undefined) {
      addCases([entry], dir, base);
      continue;
    }
    const dataset = readLayer(entry, dir, CASE_SHAPES.dataset);
    if (!dataset) continue;
    const { readDatasets } = await import("./datasets.ts");
    for (const file of await readDatasets(entry.get("file"), dir, problems)) {
      addCases(file.rows, file.dir, [...base, dataset]);
    }
  }

  const compiled = await pool.compile();
  const assertionsOf = (layers: Layer[]): Assertion[] => {
    const assertions: Assertion[] = [];
    const own = layers.at(-1);
    for (const layer of layers) {
      // Only a script's own ban can mean its last answer. Nobody knows which answer a simulated user ends on.
      const coversAll = own?.written.user ?? (layer !== own && own?.written.turns);
      for (const index of layer.assertions) {
        const assertion = compiled[index];
        assertions.push(coversAll && assertion && bansText(assertion.spec) ? inEveryTurn(assertion) : assertion);
      }
    }
    own?.turnAssertions.forEach((indexes, turn) => {
      for (const index of indexes) assertions.push(compiled[index] && inTurn(compiled[index], turn + 1));
    });
    // A list that was pushed to keeps room for more items, and its copy does not.
    return assertions.slice();
  };
  const own = stacks.map((layers) => layers.at(-1)!);
  const cases = own.map((layer, index) => ownCase(layer, assertionsOf(stacks[index]), labels, problems));
  const talks = own.some(({ written }) => written.turns ?? written.user) && await import("./conversations.ts");
  if (talks) talks.addConversations(cases, (index) => own[index].part, suite.get("simulator"), problems);
  // Ids come before defaults and file contents, so that editing those compares each case with its former self.
  const locate = (index: number) => own[index].part.get("id").locate();
  problems.warnings.push(...problems.attempt(() => assignIds(cases, locate, localScrubber(dotEnv))) ?? []);
  const nameOf = publicNamer(dir);
  for (const [index, { part, written }] of own.entries()) {
    if (cases[index].derived_id) cases[index].public_name = nameOf(written.description, () => part.locate());
  }
  const files = new Map<string, Json>();
  cases.forEach((testCase, index) =>
    problems.attempt(() => {
      if (defaults && defaults.written.variables) testCase.own = ownInput(testCase, stacks[index].slice(1), files);
      applyLayers(testCase, stacks[index], files);
    })
  );
  if (talks) await talks.fillPersonas(cases, (index) => own[index].part, problems);
  if (!isPromptdiff(suite.source)) await checkAssertionVariables(cases, (index) => own[index].part, problems);
  const shared: Defaults = { variables: {}, metadata: {} };
  // The cases have shown any problem of the defaults already.
  if (!problems.any) problems.attempt(() => applyLayers(shared, base, files));
  const case_files = sourceFiles(own.map(({ part }) => part));
  const stubHolders = holdersOfStubs(stacks.length > 0 ? stacks : [base], labels);
  return { cases, case_files, default_assertions: assertionsOf(base), defaults: shared, stubHolders };
}

function holdersOfStubs(stacks: Layer[][], labels: string[]): StubHolders {
  const holders: StubHolders = new Map();
  for (const layers of stacks) {
    for (const { part, written } of layers) {
      if (!written.stubs) continue;
      const sitters = holders.getOrInsert(part, new Set());
      for (const label of layers.at(-1)!.written.targets ?? labels) sitters.add(label);
    }
  }
  return holders;
}

function ownCase({ part, written }: Layer, assertions: Assertion[], labels: string[], problems: Problems): Case {
  const { id, input, variables = {}, metadata = {}, targets } = written;
  if (typeof id === "number" && !Number.isSafeInteger(id)) {
    problems.add(part.get("id").locate(), "as a number, this id would not keep its spelling", "put it in quotes");
  }
  targets?.forEach((label, index) => {
    if (labels.includes(label)) return;
    problems.add(part.get("targets").get(index).locate(), `there is no target "${label}"`, suggest(label, labels));
  });
  if (Array.isArray(variables.assertions) && variables.assertions.some((item) => isObject(item) && "type" in item)) {
    const at = part.get("variables").get("assertions").locate("key");
    problems.add(
      at,
      'these assertions are inside "variables", and would check nothing',
      'indent them like "variables"',
    );
  }
  const unchecked = assertions.length === 0 && Object.keys(variables).find((name) => EXPECTED_ANSWER.test(name));
  if (unchecked) {
    const help = 'name the column "equals" or "contains", or use the variable in a default assertion';
    problems.add(
      part.get("variables").get(unchecked).locate(),
      `"${unchecked}" is a variable that nothing checks`,
      help,
    );
  }
  return { id: id?.toString() as string, input: input ?? undefined, variables, metadata, assertions, targets };
}

function ownInput({ input }: Case, layers: Layer[], files: Map<string, Json>): OwnInput {
  const own: Defaults = { variables: {}, metadata: {} };
  applyLayers(own, layers, files);
  return { input, variables: own.variables };
}

/** Later layers win. */
function applyLayers(testCase: Defaults, layers: Layer[], files: Map<string, Json>): void {
  let [variables, metadata]: (JsonObject | undefined)[] = [];
  for (const layer of layers) {
    const { written } = layer;
    if (written.variables) variables = merged(variables, withFiles(layer, files));
    if (written.metadata) metadata = merged(metadata, written.metadata);
    if (written.threshold !== undefined) testCase.threshold = written.threshold;
    if (written.transform !== undefined) testCase.transform = written.transform;
    if (written.stubs) testCase.stubs = stubsOver(testCase.stubs, written.stubs);
  }
  if (variables) testCase.variables = variables;
  if (metadata) testCase.metadata = metadata;
}

function merged(below: JsonObject | undefined, above: JsonObject): JsonObject {
  return below ? { ...below, ...above } : above;
}

/** The layer's variables, each `file://PATH` replaced by that file's text, or by its value if it is JSON or YAML. */
function withFiles({ part, dir, written }: Layer, files: Map<string, Json>): JsonObject {
  let variables = written.variables!;
  for (const name in variables) {
    const value = variables[name];
    if (typeof value !== "string" || !value.startsWith("file://")) continue;
    const path = resolve(dir, value.slice("file://".length));
    const content = files.getOrInsertComputed(path, () => {
      const text = part.get("variables").get(name).readFile(path, "variable file");
      return /\.(json|ya?ml)$/i.test(path) ? parseYaml(text, displayPath(path)).value as Json : text.trimEnd();
    });
    variables = { ...variables, [name]: content };
  }
  return variables;
}
