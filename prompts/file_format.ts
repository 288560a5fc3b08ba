import * as v from "valibot";
import { InputError, type Position, refuseNewer } from "../base/model/errors.ts";
import { isObject, tryJson } from "../base/model/json.ts";
import { withLineFeeds } from "../base/model/text.ts";
import { EditedPromptVersionError } from "./errors.ts";
import type { AliasMove, EvalResult, PromptVersion } from "./types.ts";

const NEWEST_FORMAT = 2;
const HEADER_END = "\n---\n";

const text = v.string();
const number = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
const time = v.pipe(text, v.isoTimestamp());

const headerShape = v.strictObject({
  name: text,
  version: number,
  syntax: v.optional(v.literal("nunjucks")),
  variables: v.array(text),
  // v.record would drop a key such as "constructor".
  metadata: v.custom<Record<string, string>>(isObject),
  created_at: time,
  digest: text,
  seal: text,
});

const evalShape = v.object({
  name: text,
  version: number,
  digest: text,
  verdict: v.picklist(["pass", "block", "inconclusive"]),
  run_id: text,
  at: time,
});

const moveShape = v.object({
  name: text,
  alias: text,
  action: v.picklist(["add", "promote", "rollback"]),
  from: v.nullable(number),
  to: number,
  digest: text,
  by: text,
  at: time,
  reason: v.nullable(text),
  forced: v.boolean(),
});

/** A JSON header, a `---` line, then the body as it was written. */
export function versionFile({ body, ...header }: PromptVersion): string {
  return serialize(headerShape, header, 2) + HEADER_END + body;
}

export function parseVersion(content: string, file: string, name: string, version: number): PromptVersion {
  const [head, ...body] = withLineFeeds(content).split(HEADER_END);
  const header = parseRecord(headerShape, head, { file });
  if (header) return { ...header, body: body.join(HEADER_END) };
  throw new EditedPromptVersionError(name, version, `the header of ${file} was edited, or holds a merge conflict`);
}

export function evalFile(result: EvalResult): string {
  return `${serialize(evalShape, result, 2)}\n`;
}

export function parseEval(content: string, file: string): EvalResult {
  return parseRecord(evalShape, content, { file }) ??
    damaged("eval result", { file }, 'restore it with "git restore", or delete it');
}

export function moveLine(move: AliasMove): string {
  return `${serialize(moveShape, move)}\n`;
}

export function parseMove(content: string, place: Position, name: string, alias: string): AliasMove {
  const help =
    "after a merge conflict, remove the markers and put last the move that should hold; otherwise restore the file";
  const move = parseRecord(moveShape, content, place) ?? damaged("alias move", place, help);
  if (move.name === name && move.alias === alias) return move;
  const message = `Cannot read alias move: it belongs to ${move.name}@${move.alias}`;
  throw new InputError({ ...place, message, help: 'remove the copy, and declare the alias with "promote --create"' });
}

/** Checks first, as a record that could not be read back would stop every later command. */
function serialize(shape: v.GenericSchema, record: object, indent?: number): string {
  v.assert(shape, record);
  return JSON.stringify({ format: formatOf(record), ...record }, null, indent);
}

function parseRecord<T>(shape: v.GenericSchema<unknown, T>, content: string, place: Position): T | undefined {
  const value = tryJson(content);
  if (!isObject(value)) return undefined;
  const { format, ...record } = value;
  refuseNewer("Cannot read the prompt registry", place, "format", format, NEWEST_FORMAT);
  const parsed = v.safeParse(shape, record);
  return format === formatOf(record) && parsed.success ? parsed.output : undefined;
}

/** The oldest format that can hold the record, so that a service on an older driftgate reads all that it can render. */
function formatOf(record: { syntax?: unknown }): number {
  return record.syntax === undefined ? 1 : 2;
}

function damaged(what: string, place: Position, help: string): never {
  throw new InputError({ ...place, message: `Cannot read ${what}: it is damaged, or holds a merge conflict`, help });
}
