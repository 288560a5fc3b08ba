import { Document, isMap, isNode, isScalar, isSeq, type ParsedNode, parseDocument, visit, type YAMLSeq } from "yaml";
import { withHiddenEnvironment } from "../host/hidden_environment.ts";
import { InputError } from "../model/errors.ts";
import { canonicalJson, isObject, type Json } from "../model/json.ts";
import { parseYaml } from "./yaml.ts";

/** A value as an item of a YAML list. */
export function yamlItem(item: Json): string {
  const document = new Document([item], { aliasDuplicateObjects: false });
  visit(document, {
    // As a block of lines, a text with white space at an edge could take in the blank lines around it.
    Scalar(_key, node) {
      if (typeof node.value === "string" && node.value !== node.value.trim()) node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

/**
 * YAML or JSON text, with line feeds, in which the list under the top-level `key` has more items. With no key, the
 * file itself is the list. A missing list is started, and all other text stays as it was typed, comments included.
 * Gives nothing unless the result reads back as just what was meant.
 */
export function addListItem(text: string, file: string, key: string | undefined, ...items: Json[]): string | undefined {
  const before = parseYaml(text, file).value;
  const holder = key === undefined ? { list: before } : before ?? {};
  if (!isObject(holder)) return undefined;
  const list = holder[key ?? "list"] ?? [];
  if (!Array.isArray(list)) return undefined;
  const wanted = key === undefined ? [...list, ...items] : { ...holder, [key]: [...list, ...items] };

  return ifItReadsAs(wanted, withItems(text, key, items, /\.json$/i.test(file)), file);
}

/** Like `addListItem`, for a top-level `key` that is to hold this text. A new key goes last. */
export function setText(text: string, file: string, key: string, value: string): string | undefined {
  const before = parseYaml(text, file).value;
  // The parser prints what it reads if a variable such as LOG_STREAM is set.
  const root = withHiddenEnvironment(() => parseDocument(text)).contents;
  if (!isObject(before) || !isMap(root)) return undefined;
  const old = root.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.value;
  const written = root.flow ? JSON.stringify(value) : new Document(value).toString({ lineWidth: 0 }).trimEnd();
  let edited: string;
  if (old) edited = text.slice(0, old.range[0]) + written + text.slice(old.range[1]);
  else if (root.flow) edited = addInBrackets(text, root, `${JSON.stringify(key)}: ${written}`);
  else edited = addLines(text, text.length, `${key}: ${written}\n`);
  return ifItReadsAs({ ...before, [key]: value }, edited, file);
}

function ifItReadsAs(wanted: unknown, edited: string, file: string): string | undefined {
  try {
    return canonicalJson(parseYaml(edited, file).value) === canonicalJson(wanted) ? edited : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** The library says where each node is. Having it write the document again would change the layout. */
function withItems(text: string, key: string | undefined, items: Json[], isJson: boolean): string {
  const lines = items.map(yamlItem).join("");
  // The parser prints what it reads if a variable such as LOG_STREAM is set.
  const root = withHiddenEnvironment(() => parseDocument(text)).contents;
  const isInBraces = isMap(root) && root.flow;
  const pair = isMap(root) ? root.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
  if (key !== undefined && !pair) {
    if (isInBraces) return addInBrackets(text, root, `${JSON.stringify(key)}: ${JSON.stringify(items)}`);
    return addLines(text, text.length, `${key}:\n${indented(lines, 2)}`);
  }
  const list = pair ? pair.value : root;
  if (isSeq(list) && !list.flow) {
    return addLines(text, endOfItems(list), indented(lines, columnOf(text, list)));
  }
  if (isSeq(list) && (list.items.length > 0 || isJson || isInBraces)) {
    return addInBrackets(text, list, items.map((item) => JSON.stringify(item, null, isJson ? 2 : 0)).join(", "));
  }
  // There is no item yet: `[]`, `null` or nothing at all gives way to a list of lines.
  const [start, end] = list?.range ?? [text.length, text.length];
  const head = start < end ? text.slice(0, start).replace(/ +$/, "") : text.slice(0, start);
  return addLines(head + text.slice(end), head.length, indented(lines, pair ? 2 : 0));
}

function endOfItems(list: YAMLSeq.Parsed): number {
  return list.items.at(-1)!.range[1];
}

/** Puts whole lines after the line on which `offset` lies, unless it is the start of one. */
function addLines(text: string, offset: number, lines: string): string {
  const ended = text === "" || text.endsWith("\n") ? text : `${text}\n`;
  const at = offset === 0 ? 0 : ended.indexOf("\n", offset - 1) + 1;
  return ended.slice(0, at) + lines + ended.slice(at);
}

/** Adds a last member to `[…]` or `{…}`: on a line of its own if the one before has that. */
function addInBrackets(text: string, collection: ParsedNode & { items: unknown[] }, member: string): string {
  const last = collection.items.at(-1) as ParsedNode | { value: ParsedNode } | undefined;
  const node = isNode(last) ? last : last?.value;
  const at = node ? node.range[1] : collection.range[0] + 1;
  const column = node ? columnOf(text, node) : 0;
  const startsLine = node && text.slice(node.range[0] - column, node.range[0]).trim() === "";
  const added = startsLine ? `,\n${indented(member, column)}` : node ? `, ${member}` : member;
  return text.slice(0, at) + added + text.slice(at);
}

function columnOf(text: string, { range: [start] }: ParsedNode): number {
  return start - (text.lastIndexOf("\n", start) + 1);
}

function indented(lines: string, spaces: number): string {
  return lines.replace(/(?<=^|\n)(?=[^\n])/g, " ".repeat(spaces));
}
