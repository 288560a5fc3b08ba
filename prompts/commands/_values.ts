import { readText } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import { InputError } from "../../base/model/errors.ts";
import { isObject, type JsonObject } from "../../base/model/json.ts";

/** The file of `--values`. */
export async function readValues(file: string): Promise<JsonObject> {
  const { parseYaml } = await import("../../base/lang/yaml.ts");
  const source = parseYaml(readText(file, "values"), displayPath(file));
  if (isObject(source.value)) return source.value;
  const help = 'write a line like "customer: Ada" for each variable, or one JSON object';
  throw new InputError({ file: source.file, message: "Cannot read values: the file is not a mapping", help });
}
