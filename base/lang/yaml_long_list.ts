import { isObject } from "../model/json.ts";

/** How much of a long list is parsed at once, in characters. */
const PIECE_LENGTH = 32_000;

/**
 * Parses a mapping that is mostly one list of `- ` items, some items at a time: the parser's events take many times the
 * memory of their text. `parse` must refuse aliases, which reach across pieces. Any other text, and any with an error,
 * gives nothing, and is to be parsed whole.
 */
export function parseLongList(text: string, parse: (text: string) => unknown): object | undefined {
  if (text.length < 2 * PIECE_LENGTH) return undefined;
  const heading = text.slice(0, text.length / 2).matchAll(/^(\w+): *\r?\n/gm).toArray().at(-1);
  if (!heading) return undefined;
  const [line, key] = heading;
  const below = text.slice(heading.index + line.length);
  const list = below.slice(0, below.search(/\n(?:[^\s#-]|---)/) + 1 || undefined);
  const itemStart = /^ *- /m.exec(list)?.[0];
  if (!itemStart) return undefined;
  try {
    // Finding the mark again shows that the heading is a key of the document, and no line of some text.
    const mark = `mark-${crypto.randomUUID()}`;
    const document = parse(`${text.slice(0, heading.index)}${key}: ${mark}\n${below.slice(list.length)}`);
    if (!isObject(document) || document[key] !== mark) return undefined;
    const pieces = [];
    for (let start = 0, end; start < list.length; start = end) {
      end = list.indexOf(`\n${itemStart}`, start + PIECE_LENGTH) + 1 || list.length;
      const [items, ...others] = Object.values(parse(line + list.slice(start, end))!);
      if (!Array.isArray(items) || others.length > 0) return undefined;
      pieces.push(items);
    }
    document[key] = pieces.flat();
    return document;
  } catch {
    return undefined;
  }
}
