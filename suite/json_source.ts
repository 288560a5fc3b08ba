import { readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import type { Source } from "../base/lang/yaml.ts";
import { positionAt, yamlLocator } from "../base/lang/yaml_positions.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import { MAX_DEPTH, nestsTooDeep } from "../base/model/json.ts";
import type { Problems } from "./problems.ts";

/** The records of a JSON Lines file. A line that is not JSON is a problem, and is left out. */
export function jsonLines(path: string, problems: Problems): Source[] {
  const file = displayPath(path);
  return readText(path, "dataset").split(/\r\n?|\n/).flatMap((text, index) =>
    text.trim() && problems.attempt(() => parseJson(text, file, index)) || []
  );
}

/** `text` stands below `linesAbove` other lines. JSON is YAML, whose positions are worked out only for an error. */
export function parseJson(text: string, file: string, linesAbove: number = 0): Source {
  const moved = <T extends { line?: number }>(position: T): T => ({ ...position, line: position.line! + linesAbove });
  const failure = (offset: number, reason: string, help: string): InputError =>
    new InputError({ ...moved(positionAt(text, offset, file)), message: `Cannot read dataset: ${reason}`, help });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The engine gives either an offset, or the ten characters on each side of the fault.
    const message = messageOf(error);
    const reason = message.split(/ (?:in JSON )?at position |, (?:\.\.\.)?"/)[0];
    const around = /, \.\.\."([^]*)"(?:\.\.\.)? is not/.exec(message)?.[1];
    const offset = around ? text.indexOf(around) + 10 : Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
    throw failure(
      offset,
      reason,
      "a .json file holds one list, and a .jsonl file one case on each line",
    );
  }
  if (nestsTooDeep(value)) throw failure(0, `it nests over ${MAX_DEPTH} levels`, "flatten the values");
  let locate: Source["locate"] | undefined;
  return { file, value, locate: (path, part) => moved((locate ??= yamlLocator(text, file))(path, part)) };
}
