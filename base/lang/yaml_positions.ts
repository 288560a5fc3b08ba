import { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import type { Position } from "../model/errors.ts";
import { MAX_DEPTH } from "../model/json.ts";

interface Node {
  start: number;
  scalar?: ScalarEvent;
  key?: Node;
  children?: Map<string, Node>;
}

/** Finds values in YAML text. The text is parsed again on first use, so that a file with no error pays nothing. */
export function yamlLocator(
  text: string,
  file: string,
): (path: readonly (string | number)[], part?: "key" | number) => Position {
  let root: Node | undefined;
  let starts: number[] | undefined;
  return (path, part) => {
    let node = root ??= readTree(text);
    for (const step of path) {
      const child = node.children?.get(String(step));
      // An empty list item has no place of its own.
      if (!child || (child.start < 0 && !child.key)) {
        part = "key";
        break;
      }
      node = child;
    }
    if (part === "key" || node.start < 0) node = node.key ?? node;
    const { scalar } = node;
    const inside = typeof part === "number" && scalar;
    const offset = inside ? offsetInScalar(text, scalar, part as number) : node.start;
    const length = scalar && !inside ? scalar.valueEnd - scalar.valueStart : 1;
    return { ...positionAt(text, offset, file, starts ??= lineStarts(text)), length };
  };
}

/** The line and column of an offset in any text. */
export function positionAt(text: string, offset: number, file: string, starts: number[] = lineStarts(text)): Position {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle - 1;
  }
  const excerpt = text.slice(starts[low], starts[low + 1]).replace(/[\r\n]+$/, "");
  return { file, line: low + 1, column: Math.max(0, offset - starts[low]) + 1, excerpt };
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
}

function readTree(text: string): Node {
  const documents: Node = { start: 0, children: new Map() };
  const open: { node: Node; isMapping: boolean; key?: Node }[] = [];
  const anchors = new Map<string, Node>();
  for (const event of parseEvents(text, { maxDepth: MAX_DEPTH })) {
    if (event.type === EVENT_ID.DOCUMENT) open.push({ node: documents, isMapping: false });
    else if (event.type === EVENT_ID.POP) open.pop();
    else {
      const anchor = text.slice(event.anchorStart, event.anchorEnd);
      const node: Node = event.type === EVENT_ID.ALIAS
        ? { start: event.anchorStart, ...anchors.get(anchor) }
        : event.type === EVENT_ID.SCALAR
        ? { start: event.valueStart, scalar: event }
        : { start: event.start, children: new Map() };
      if (anchor) anchors.set(anchor, node);
      const parent = open.at(-1)!;
      const siblings = parent.node.children!;
      if (!parent.isMapping) siblings.set(String(siblings.size), node);
      else if (!parent.key) parent.key = node;
      else {
        node.key = parent.key;
        siblings.set(node.key.scalar ? getScalarValue(text, node.key.scalar) : "", node);
        parent.key = undefined;
      }
      if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
        open.push({ node, isMapping: event.type === EVENT_ID.MAPPING });
      }
    }
  }
  return documents.children!.get("0") ?? documents;
}

const VISIBLE_IN_STYLE: Record<number, RegExp> = {
  [SCALAR_STYLE.SINGLE_QUOTED]: /''|\S/g,
  [SCALAR_STYLE.DOUBLE_QUOTED]: /\\(?:x..|u.{4}|U.{8}|[^])|\S/g,
};

/** Folding and indentation change only white space, so the n-th visible character is the same in both spellings. */
function offsetInScalar(text: string, scalar: ScalarEvent, offset: number): number {
  let before = getScalarValue(text, scalar).slice(0, offset).replace(/\s/g, "").length;
  const written = text.slice(scalar.valueStart, scalar.valueEnd);
  for (const character of written.matchAll(VISIBLE_IN_STYLE[scalar.style] ?? /\S/g)) {
    if (!/^\\[nrt\s]/.test(character[0]) && before-- === 0) return scalar.valueStart + character.index;
  }
  return scalar.valueStart + written.trimEnd().length;
}
