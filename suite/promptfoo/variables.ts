import { readBytes } from "../../base/host/files.ts";
import { portablePath } from "../../base/host/paths.ts";
import { messageOf } from "../../base/model/errors.ts";
import { asText, isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { filesOf, textIn } from "./files.ts";
import { scriptOfVariable } from "./script_variables.ts";
import { scriptIn } from "./scripts.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { type ConfigNode, isFileReference } from "./config_node.ts";

/** One variable of a test, as it was given. */
interface Given {
  value: Json;
  node: ConfigNode;
}

/** One variable of a test, and the values that it takes in turn. */
export interface Variable extends Given {
  name: string;
  values: Json[];
}

/** A test's `vars`: a mapping, or the files that hold one, which are found from the test's own file. */
export async function variablesIn(vars: ConfigNode): Promise<[name: string, Given][]> {
  const mappings: ConfigNode[] = [];
  for (const item of vars.items()) {
    if (typeof item.value !== "string") mappings.push(item);
    else for (const path of await filesOf(item.value, item.beside(), "variables")) mappings.push(item.open(path));
  }
  return mappings.flatMap((mapping) =>
    mapping.keys().map((name): [string, Given] => {
      const node = mapping.get(name);
      const value = node.deep() ?? null;
      if (name === "assert" && Array.isArray(value) && isObject(value[0])) {
        node.fail('"assert" is inside "vars", where it checks nothing', 'indent it as far as "vars"', "key");
      }
      return [name, { value, node }];
    })
  );
}

/** The variables with what the JavaScript of `transformVars` returns laid over them. */
export async function transformed(given: Map<string, Given>, code: ConfigNode): Promise<Map<string, Given>> {
  const script = scriptIn(code, ["vars", "context"]);
  if (!script) return given;
  const vars = structuredClone(Object.fromEntries(Array.from(given, ([name, { value }]) => [name, value])));
  let result: Json;
  try {
    result = JSON.parse(JSON.stringify(await script(vars, {}) ?? null));
  } catch (error) {
    return code.fail(`"transformVars" failed: ${messageOf(error)}`);
  }
  if (!isObject(result)) return code.fail('"transformVars" must give an object');
  return new Map([
    ...given,
    ...Object.entries(result).map(([name, value]) => [name, { value, node: code }] as const),
  ]);
}

/** A list that starts with text gives a case for each item, and a glob one for each file. */
export async function expanded({ value, node }: Given): Promise<Json[]> {
  if (!isFileReference(value)) return Array.isArray(value) && typeof value[0] === "string" ? value : [value];
  if (/\n\s*\S/.test(value)) {
    const help = "give each file a variable of its own, and join them in the prompt";
    node.fail(`${node.name} starts with "file://", so all of its lines would be read as one path`, help);
  }
  if (scriptOfVariable(value)) return [value];
  return (await filesOf(value, node, "a variable")).map((path) => `file://${portablePath(path, node.dir)}`);
}

/** Every choice of one value for each variable. The last variable changes fastest. */
export function combinations(variables: Variable[]): Json[][] {
  let chosen: Json[][] = [[]];
  for (const { values } of variables) {
    if (values.length === 1) chosen.forEach((earlier) => earlier.push(values[0]));
    else chosen = chosen.flatMap((earlier) => values.map((value) => [...earlier, value]));
  }
  return chosen;
}

/** A variable's value as a template sees it: no final line break, and the content of a file that is no script. */
export function loaded(
  value: Json,
  node: ConfigNode,
  files: Map<string, string>,
  environment: ConfigEnvironment,
): Json {
  if (typeof value !== "string") return value;
  if (!isFileReference(value)) {
    return environment.filledInText(value.endsWith("\n") ? value.slice(0, -1) : value, node);
  }
  if (scriptOfVariable(value)) return value;
  if (!files.has(value)) {
    if (/\.(pdf|mp[34]|wav)$/i.test(value)) {
      node.unsupported(`the variable file "${value}"`, "use a text, JSON, YAML or image file, or a script");
    }
    files.set(value, contentOf(node.pathOf(value), node));
  }
  return files.get(value)!;
}

/** An image is a `data:` URL, and YAML is JSON text. */
function contentOf(path: string, node: ConfigNode): string {
  const image = /\.(png|jpe?g|gif|webp)$/i.exec(path)?.[1].toLowerCase().replace("jpg", "jpeg");
  if (image) return `data:image/${image};base64,${readBytes(path).toBase64()}`;
  return /\.ya?ml$/i.test(path) ? JSON.stringify(node.open(path).value ?? null) : textIn(path).trim();
}

/** Replaces `{{name}}`, once, where it names another variable. All other text is data, and stays. */
export function withReferences(variables: JsonObject, onUse: (name: string) => void): JsonObject {
  const fill = (name: string, text: string): string =>
    text.replace(/\{\{\s*(\w+)\s*\}\}/g, (reference, other) => {
      if (other === name || !Object.hasOwn(variables, other)) return reference;
      onUse(other);
      return asText(variables[other]);
    });
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, typeof value === "string" ? fill(name, value) : value]),
  );
}
