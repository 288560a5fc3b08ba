import { asText, isObject, type Json, type JsonObject } from "../../base/json.ts";
import { filesOf, textIn } from "./files.ts";
import { isFileReference, type Written } from "./written.ts";

/** One variable of a test, and the values that it takes in turn. */
export interface Variable {
  name: string;
  values: Json[];
  written: Written;
}

/** A test's `vars`: a mapping, or the files that hold one, which are found from the test's own file. */
export async function variablesIn(vars: Written, expand: boolean): Promise<Variable[]> {
  const mappings: Written[] = [];
  for (const item of vars.items()) {
    if (typeof item.value !== "string") mappings.push(item);
    else for (const path of await filesOf(item.value, item.beside(), "variables")) mappings.push(item.open(path));
  }
  const variables: Variable[] = [];
  for (const mapping of mappings) {
    for (const name of mapping.keys()) {
      const written = mapping.get(name);
      const value = written.deep() ?? null;
      if (name === "assert" && Array.isArray(value) && isObject(value[0]) && "type" in value[0]) {
        written.fail('"assert" is inside "vars", where it checks nothing', 'indent it as far as "vars"', "key");
      }
      const values = !expand
        ? [value]
        : isFileReference(value)
        ? (await filesOf(value, written, "a variable")).map((path) => `file://${path.replace(`${written.dir}/`, "")}`)
        : Array.isArray(value) && typeof value[0] === "string"
        ? value
        : [value];
      variables.push({ name, values, written });
    }
  }
  return variables;
}

/** Every choice of one value for each variable. The last variable changes fastest. */
export function combinations(variables: Variable[]): [name: string, value: Json][][] {
  let chosen: [string, Json][][] = [[]];
  for (const { name, values } of variables) {
    if (values.length === 1) chosen.forEach((earlier) => earlier.push([name, values[0]]));
    else chosen = chosen.flatMap((earlier) => values.map((value): [string, Json][] => [...earlier, [name, value]]));
  }
  return chosen;
}

/** A variable's value as a template sees it: a file's content in place of its name, and no final line break. */
export function loaded(value: Json, written: Written, files: Map<string, string>): Json {
  if (typeof value !== "string") return value;
  if (!isFileReference(value)) return value.endsWith("\n") ? value.slice(0, -1) : value;
  if (!files.has(value)) {
    if (/\.([cm]?[jt]s|py|pdf|png|jpe?g|gif|webp|mp[34]|wav)$/i.test(value)) {
      written.unsupported(`the variable file "${value}"`, "use a text, JSON or YAML file");
    }
    const path = written.pathOf(value);
    files.set(value, /\.ya?ml$/i.test(path) ? JSON.stringify(written.open(path).value ?? null) : textIn(path).trim());
  }
  return files.get(value)!;
}

/** Replaces `{{name}}`, once, where it names another variable. All other text is data, and stays. */
export function withReferences(variables: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [
      name,
      typeof value !== "string" ? value : value.replace(
        /\{\{\s*(\w+)\s*\}\}/g,
        (written, other) => other !== name && Object.hasOwn(variables, other) ? asText(variables[other]) : written,
      ),
    ]),
  );
}
