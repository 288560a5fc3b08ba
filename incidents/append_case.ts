import { extname } from "node:path";
import { displayPath } from "../base/host/paths.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { addListItem } from "../base/lang/yaml_edit.ts";
import { isObject, type JsonObject, tryJson } from "../base/model/json.ts";
import { isPromptfoo } from "../suite/dialect.ts";
import { appendTable } from "./append_table.ts";
import { cannotAdd } from "./errors.ts";

/**
 * Is given a file's text, with line feeds, which is empty when the file is new. Returns it with the case added, unless
 * that cannot be done safely, and the ids that it already has.
 */
type Appender = (text: string, path: string, testCase: JsonObject) => { text?: string; ids: unknown[] };

const toYaml: Appender = (text, path, testCase) => {
  const file = displayPath(path);
  const { value } = parseYaml(text, file);
  if (!isObject(value)) return { text: addListItem(text, file, undefined, testCase), ids: idsIn(value) };
  if (isPromptfoo(value)) return { text: addListItem(text, file, "tests", testCase), ids: idsIn(value.tests) };
  // Any other mapping is one case alone, or no file of ours.
  const holdsCases = ["cases", "targets", "prompts", "project"].some((key) => key in value);
  if (!holdsCases || "assert" in testCase) return { ids: [] };
  return { text: addListItem(text, file, "cases", testCase), ids: idsIn(value.cases) };
};

const toJson: Appender = (text, path, testCase) =>
  text.trim() ? toYaml(text, path, testCase) : { text: `${JSON.stringify([testCase], null, 2)}\n`, ids: [] };

const toLines: Appender = (text, _path, testCase) => {
  const rows = text.split("\n").filter((line) => line.trim()).map(tryJson);
  const added = `${text}${/(^|\n)$/.test(text) ? "" : "\n"}${JSON.stringify(testCase)}\n`;
  return { text: rows.every(isObject) ? added : undefined, ids: idsIn(rows) };
};

const APPENDERS = new Map<string, Appender>([
  [".yaml", toYaml],
  [".yml", toYaml],
  [".json", toJson],
  [".jsonl", toLines],
  [".ndjson", toLines],
  [".csv", appendTable],
  [".tsv", appendTable],
]);

/** The text of the suite or dataset at `path` with the case added, and the ids that it had. */
export function withCase(before: string, path: string, testCase: JsonObject): { text: string; ids: string[] } {
  const append = APPENDERS.get(extname(path).toLowerCase());
  if (!append) {
    throw cannotAdd("this is no kind of dataset", `name a file that ends in ${[...APPENDERS.keys()].join(", ")}`, path);
  }
  const { text, ids } = append(before, path, testCase);
  if (text === undefined) {
    const help = 'add it to another file with "--to FILE"';
    throw cannotAdd("found no list of cases that it can safely be added to", help, path);
  }
  return { text, ids: ids.map(String) };
}

function idsIn(rows: unknown): unknown[] {
  return Array.isArray(rows) ? rows.map((row) => row?.id ?? row?.metadata?.driftgate_id) : [];
}
