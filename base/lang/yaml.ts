import {
  constructFromEvents,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  mergeTag,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from "js-yaml";
import { InputError, type Position } from "../model/errors.ts";
import { MAX_DEPTH, nestsTooDeep } from "../model/json.ts";
import { positionAt, yamlLocator } from "./yaml_positions.ts";

/** Keys and list indexes from the top of a document down to one value. */
export type Path = readonly (string | number)[];

/** A parsed file that can say where each of its values was written. */
export interface Source {
  file: string;
  value: unknown;
  /**
   * The position of the value at `path`, or of its nearest parent. `"key"` asks for its key instead, and a number for
   * that offset into a string value.
   */
  locate(path: Path, part?: "key" | number): Position;
  /** The numbers that are written with a last zero somewhere, like `1.50`. */
  padded?: Set<number>;
}

/** How many values aliases may add to a document. */
export const MAX_ALIAS_VALUES = 5_000_000;

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** Parses one YAML (or JSON) document. An empty one has the value `null`. */
export function parseYaml(text: string, file: string): Source {
  const padded = new Set<number>();
  return { file, value: parseDocument(text, file, padded), padded, locate: yamlLocator(text, file) };
}

function parseDocument(text: string, file: string, padded: Set<number>): unknown {
  const action = `Cannot read ${/\.json$/i.test(file) ? "JSON" : "YAML"}`;
  const failure = (offset: number, reason: string, help?: string): InputError =>
    new InputError({ ...positionAt(text, offset, file), message: `${action}: ${reason}`, help });
  try {
    const events = parseEvents(text, { maxDepth: MAX_DEPTH });
    refuseTraps(events, text, failure);
    keepDigits(events, text, padded);
    const options = { source: text, schema: SCHEMA, maxTotalMergeKeys: MAX_ALIAS_VALUES };
    const documents = constructFromEvents(events, options).filter((document) => document !== null);
    if (documents.length > 1) {
      throw failure(text.lastIndexOf("\n---") + 1, "the file holds several documents", 'remove the "---" line');
    }
    const alias = events.find((event) => event.type === EVENT_ID.ALIAS);
    if (alias && nestsTooDeep(documents[0])) {
      throw failure(alias.anchorStart, `with its aliases it nests over ${MAX_DEPTH} levels`, "nest fewer aliases");
    }
    return documents[0] ?? null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    throw failure(offset, error.reason, helpFor(error.reason, text, offset));
  }
}

/** Digits that a number would lose, as of the postcode `01234` or a long order id, are read as text. */
function keepDigits(events: Event[], text: string, padded: Set<number>): void {
  for (const event of events) {
    if (event.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN) continue;
    const mayBeNumber = text[event.valueStart] <= "9";
    if (!mayBeNumber) continue;
    const written = text.slice(event.valueStart, event.valueEnd);
    if (/^-?\d+\.\d*0$/.test(written)) padded.add(Number(written));
    else if (/^\d+$/.test(written) && (/^0./.test(written) || !Number.isSafeInteger(Number(written)))) {
      event.style = SCALAR_STYLE.SINGLE_QUOTED;
    }
  }
}

const QUOTE_BANG = `YAML reads a leading "!" as a tag: put the whole value in quotes, like '!has(x)'`;

function helpFor(reason: string, text: string, offset: number): string {
  if (/^```/m.test(text)) return "remove the lines of backticks, which belong to Markdown";
  if (/^\s*\/\//m.test(text)) return 'start a comment with "#", not "//"';
  if (/^\s*\u00a0|:\u00a0/m.test(text)) return "replace the no-break spaces, which pasting can bring, with plain ones";
  if (/\btag\b/.test(reason)) return QUOTE_BANG;
  if (/\btab\b/.test(reason)) return "indent with spaces";
  if (/indentation/.test(reason) && /[\]}]/.test(text.charAt(offset))) {
    return "indent the closing bracket further than its key, or put it at the end of the line above";
  }
  if (/duplicate/.test(reason)) return "keep one of the two keys";
  if (/null byte|non-printable/.test(reason)) return "save the file as UTF-8, without control characters";
  if (/depth/i.test(reason)) return `nest at most ${MAX_DEPTH} levels`;
  return `check the indentation, and put quotes around a value that holds ": " or starts with a quote, bracket or brace`;
}

/** Refuses the bare `!` tag, which drops a negation without a word, and aliases that expand without bound. */
function refuseTraps(
  events: Event[],
  text: string,
  failure: (offset: number, reason: string, help: string) => InputError,
): void {
  const sizes = new Map<string, number>();
  const open: { anchor?: string; before: number }[] = [];
  let values = 0;
  let added = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) open.push({ before: 0 });
    else if (event.type === EVENT_ID.POP) {
      const { anchor, before } = open.pop()!;
      if (anchor !== undefined) sizes.set(anchor, values - before);
    } else if (event.type === EVENT_ID.ALIAS) {
      const size = sizes.get(text.slice(event.anchorStart, event.anchorEnd)) ?? 1;
      values += size;
      added += size;
      if (added > MAX_ALIAS_VALUES) {
        throw failure(event.anchorStart, `aliases expand to over ${MAX_ALIAS_VALUES} values`, "nest fewer aliases");
      }
    } else {
      if (event.tagEnd - event.tagStart === 1) throw failure(event.tagStart, 'the "!" would be dropped', QUOTE_BANG);
      const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
      const isScalar = event.type === EVENT_ID.SCALAR;
      // A long text weighs as many values. An alias inside its own anchor never ends.
      const weight = isScalar ? 1 + ((event.valueEnd - event.valueStart) >> 6) : 1;
      if (anchor !== undefined) sizes.set(anchor, isScalar ? weight : Infinity);
      if (!isScalar) open.push({ anchor, before: values });
      values += weight;
    }
  }
}
