import { dirname, extname, resolve } from "node:path";
import { filesMatching, isGlob, readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { parseYaml, type Source } from "../base/lang/yaml.ts";
import { isObject } from "../base/model/json.ts";
import { casesOfRecords, casesOfTable } from "./dataset_rows.ts";
import { jsonLines, parseJson } from "./json_source.ts";
import { helpForMissing, Part } from "./part.ts";
import type { Problems } from "./problems.ts";
import { openTable, splitSheet } from "./table_files.ts";

/** Each reader gives the file's cases as a suite would write them. */
const READERS: Record<string, (path: string, problems: Problems, sheet?: string) => Promise<Part[]>> = {
  ".csv": readRows,
  ".tsv": readRows,
  ".xlsx": readRows,
  ".json": async (path, problems) => casesIn(await parseJson(readText(path, "dataset"), displayPath(path)), problems),
  ".jsonl": readJsonLines,
  ".ndjson": readJsonLines,
  ".yaml": readYaml,
  ".yml": readYaml,
};

/** The cases in each file that the path or glob in `pattern` names. */
export async function readDatasets(
  pattern: Part,
  dir: string,
  problems: Problems,
): Promise<{ dir: string; rows: Part[] }[]> {
  const { pattern: name, sheet } = splitSheet((pattern.value as string).replace(/^file:\/\//, ""));
  const read = async (path: string): Promise<Part[]> => {
    const reader = READERS[extname(path).toLowerCase()] ??
      pattern.fail(
        `${displayPath(path)} is no kind of dataset`,
        "save it as .csv, .tsv, .xlsx, .json, .jsonl or .yaml",
      );
    const rows = await reader(path, problems, sheet);
    if (rows.length === 0 && !problems.any) pattern.fail(`${displayPath(path)} holds no case`, "add one, or remove it");
    return rows;
  };
  const datasets = [];
  for (const path of await filesNamed(name, pattern, dir).catch(problems.record) ?? []) {
    datasets.push({ dir: dirname(path), rows: await read(path).catch(problems.record) ?? [] });
  }
  return datasets;
}

async function filesNamed(pattern: string, part: Part, dir: string): Promise<string[]> {
  const found = await filesMatching(pattern, dir);
  if (found.length > 0) return found;
  if (isGlob(pattern)) part.fail(`no file matches "${pattern}"`, "a pattern starts from the suite's folder");
  const path = resolve(dir, pattern);
  return part.fail(`the dataset ${displayPath(path)} does not exist`, helpForMissing(path));
}

async function readRows(path: string, problems: Problems, sheet?: string): Promise<Part[]> {
  return await casesOfTable(await openTable(path, sheet), problems);
}

function readYaml(path: string, problems: Problems): Promise<Part[]> {
  return casesIn(parseYaml(readText(path, "dataset"), displayPath(path)), problems);
}

async function readJsonLines(path: string, problems: Problems): Promise<Part[]> {
  return casesOfRecords((await jsonLines(path, problems)).map(Part.of), problems);
}

/** A list of cases, a mapping with that list under `cases`, or one case. */
function casesIn(source: Source, problems: Problems): Promise<Part[]> {
  const root = Part.of(source);
  const list = isObject(root.value) && Object.keys(root.value).join() === "cases" ? root.get("cases") : root;
  const isOneCase = isObject(list.value) &&
    ["id", "input", "variables", "turns", "user"].some((key) => key in (list.value as object));
  if (!isOneCase && list.value !== null && !Array.isArray(list.value)) {
    list.fail("a dataset must be a list of cases", 'write the list alone, or under the single key "cases"');
  }
  return casesOfRecords(isOneCase ? [list] : list.items(), problems);
}
