import { readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import type { Source } from "../base/lang/yaml.ts";
import { positionAt, yamlLocator } from "../base/lang/yaml_positions.ts";
import { InputError } from "../base/model/errors.ts";
import { MAX_DEPTH, nestsTooDeep } from "../base/model/json.ts";
import type { Problems } from "./problems.ts";

/** The records of a JSON Lines file. A line that is not JSON is a problem, and is left out. */
export async function jsonLines(path: string, problems: Problems): Promise<Source[]> {
  const file = displayPath(path);
  const records: Source[] = [];
  for (const [index, line] of readText(path, "dataset").split(/\r\n?|\n/).entries()) {
    const record = line.trim() && await parseJson(line, file, index).catch(problems.record);
    if (record) records.push(record);
  }
  return records;
}

/** `text` stands below `linesAbove` other lines. JSON is YAML, whose positions are worked out only for an error. */
export async function parseJson(text: string, file: string, linesAbove: number = 0): Promise<Source> {
  const moved = <T extends { line?: number }>(position: T): T => ({ ...position, line: position.line! + linesAbove });
  const failure = (offset: number, reason: string, help: string): InputError =>
    new InputError({ ...moved(positionAt(text, offset, file)), message: `Cannot read dataset: ${reason}`, help });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const { offset, reason } = (await import("../base/lang/json_syntax.ts")).findJsonFault(text);
    const help = "a .json file holds one list, and a .jsonl file one case on each line";
    throw failure(offset, `it is not valid JSON (${reason})`, help);
  }
  if (nestsTooDeep(value)) throw failure(0, `it nests over ${MAX_DEPTH} levels`, "flatten the values");
  let locate: Source["locate"] | undefined;
  return {
    file,
    value,
    locate(path, part) {
      // Each case with no id asks where it starts, and that takes no parsing.
      if (path.length === 0) return moved(positionAt(text, text.search(/\S/), file));
      return moved((locate ??= yamlLocator(text, file))(path, part));
    },
  };
}
