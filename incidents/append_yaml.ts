import { dump } from "js-yaml";
import { parseYaml } from "../base/lang/yaml.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson, isObject, type JsonObject } from "../base/model/json.ts";

/** A case as an item of a YAML list. */
export function yamlItem(testCase: JsonObject): string {
  return dump([testCase], { lineWidth: -1, noRefs: true });
}

/**
 * YAML or JSON text with one more case in its list: the file's own, or that under `cases`. No other character changes,
 * so comments stay. Gives nothing unless the result reads back as just what was meant.
 */
export function appendYaml(text: string, file: string, testCase: JsonObject): string | undefined {
  const { value, locate } = parseYaml(text, file);
  const list = isObject(value) ? value.cases ?? [] : value ?? [];
  if (!Array.isArray(list)) return undefined;
  const wanted = canonicalJson(isObject(value) ? { ...value, cases: [...list, testCase] } : [...list, testCase]);

  const lines = text.split("\n");
  const offsetOf = (key: string): number => {
    const { line, column } = locate([key], "key");
    return lines.slice(0, line! - 1).reduce((sum, above) => sum + above.length + 1, column! - 1);
  };
  const keys = isObject(value) ? Object.keys(value) : [];
  const isNew = isObject(value) && !keys.includes("cases");
  const start = isNew ? text.length : isObject(value) ? offsetOf("cases") : 0;
  const end = Math.min(text.length, ...keys.map(offsetOf).filter((offset) => offset > start));
  const section = isNew ? `${text.endsWith("\n") ? "" : "\n"}cases:\n` : text.slice(start, end);

  const block = asBlock(section, testCase, isObject(value) ? "  " : "");
  const isJson = /\.json$/i.test(file);
  return [...isJson ? [] : [block], ...asFlow(section, testCase, isJson)]
    .map((edited) => text.slice(0, start) + edited + text.slice(end))
    .find((edited) => readsAs(edited, file) === wanted);
}

/** Comments at the left edge after the list belong to what follows it, so the item goes above them. */
function asBlock(section: string, testCase: JsonObject, usualIndent: string): string {
  const lines = section.replace(/^(cases *:|) *(?:\[ *\]|null|~)(?= *(?:#.*)?$)/m, "$1").split("\n");
  const indent = /^( *)-(?: |$)/m.exec(section)?.[1] ?? usualIndent;
  const last = lines.findLastIndex((line) => !/^(?:#.*|\s*|\.\.\.\s*)$/.test(line));
  const item = yamlItem(testCase).replace(/^(?=.)/gm, indent).replace(/\n$/, "");
  const edited = lines.toSpliced(last < 0 ? lines.findLastIndex(Boolean) + 1 : last + 1, 0, item).join("\n");
  return edited.endsWith(item) ? `${edited}\n` : edited;
}

/** The bracket that closes the list is one of the last few: a comment may hold others. */
function asFlow(section: string, testCase: JsonObject, isJson: boolean): string[] {
  const indent = /\[\n([ \t]*)\{/.exec(section)?.[1];
  const item = isJson && indent
    ? `\n${JSON.stringify(testCase, null, 2).replace(/^/gm, indent)}`
    : ` ${JSON.stringify(testCase)}`;
  return Array.from(section.matchAll(/\]/g)).slice(-3).flatMap(({ index }) => {
    const head = section.slice(0, index).trimEnd();
    const comma = /[[,]$/.test(head) ? "" : ",";
    const afterComment = `${section.slice(0, index)} ${comma}${item}${section.slice(index)}`;
    return [head + comma + item + section.slice(head.length), afterComment];
  });
}

function readsAs(text: string, file: string): string | undefined {
  try {
    return canonicalJson(parseYaml(text, file).value);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
