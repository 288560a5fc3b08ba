import type { AssertionSpec } from "../assertions/types.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { asText, isObject, type Json, type JsonObject, tryJson } from "../base/model/json.ts";
import { nearest } from "../base/model/nearest.ts";
import { splitList } from "../base/model/text.ts";
import { holdsConversation } from "./conversation_shape.ts";

/** A case as a suite would write it, filled cell by cell. */
export type Draft = { variables: JsonObject; metadata: JsonObject; assertions: Json[] } & JsonObject;

/** Puts one cell into a case. It throws an Error with the reason, and the help after a line break. */
export type Column = (draft: Draft, cell: Json) => void;

const asIs = (cell: Json): Json => cell;
const trimmed = (cell: Json): Json => typeof cell === "string" ? cell.trim() : cell;
const text = (cell: Json): Json => typeof cell === "number" ? String(cell) : trimmed(cell);
// "1.000" is a thousand in half of the world, so it stays text and is refused.
const number = (cell: Json): Json =>
  /^ *(?![1-9]\d*\.\d{3} *$)\d*\.?\d+(e[+-]?\d+)? *$/i.test(String(cell)) ? Number(cell) : cell;
const list = (cell: Json): Json => typeof cell === "string" ? splitList(cell) : cell;

const CASE_FIELDS = new Map(Object.entries({ id: text, description: text, input: asIs }));

/** A column with the name of one of these assertions gives this field of it. */
const ASSERTION_FIELDS = new Map<string, [field: string, read: (cell: Json) => Json]>([
  ["contains", ["value", text]],
  ["not_contains", ["value", text]],
  ["equals", ["value", text]],
  ["starts_with", ["value", text]],
  ["regex", ["value", asIs]],
  ["max_length", ["value", number]],
  ["json_schema", ["schema", structured]],
  ["tool_called", ["name", text]],
  ["tool_not_called", ["name", text]],
  ["tool_order", ["names", list]],
  ["max_steps", ["value", number]],
  ["cel", ["value", text]],
  ["llm_rubric", ["value", text]],
]);

/** A slip in one of these names would leave a case unchecked. Short ones are too near to ordinary words. */
const EASILY_MISSPELT = [...ASSERTION_FIELDS.keys(), "assertions", "variables", "metadata"].filter((name) =>
  name.length > 4
);

/** A cell that starts like a conversation's field must parse, or its case would be run as a single question. */
const CONVERSATION_CELL = /^[\s[{"'-]*(input|assertions|persona|max_turns)["']?\s*:|^\s*[[{][^]*"(input|persona)"\s*:/;

const TURN_OR_STUB = /[[{-][^]*\b(input|result|error)["']?\s*:/;

const PROMPTFOO_NAMES = new Map([["assert", "assertions"], ["vars", "variables"], ["_expected", "__expected"]]);

/** What a column means, unless it is a plain variable. `assertionOfCell` reads promptfoo's `__expected` cells. */
export function columnNamed(name: string, assertionOfCell?: (cell: string) => AssertionSpec): Column | undefined {
  const key = name.toLowerCase().replace(/[- ]/g, "_");
  const [, group, member, isList] = /^(?:__)?(metadata|variables)[.:] *(.+?)(\[\])?$/i.exec(name) ?? [];
  if (group) {
    // A header that was put in capitals as a whole still means the same key.
    const holder = group.toLowerCase() as "metadata" | "variables";
    const field = holder === group ? member : member.toLowerCase();
    const read = isList ? list : holder === "metadata" ? trimmed : asIs;
    return unlessBlank((draft, cell) => put(draft[holder], field, read(cell)));
  }
  const field = key.replace(/^__(?=description$)/, "");
  const readField = CASE_FIELDS.get(field);
  if (readField) return unlessBlank((draft, cell) => draft[field] = readField(cell));
  if (key === "__threshold") return unlessBlank((draft, cell) => draft.threshold = number(cell));
  if (key === "user.persona" || key === "user.max_turns") {
    const read = key === "user.persona" ? text : number;
    return unlessBlank((draft, cell) => draft.user = { ...draft.user as JsonObject, [key.slice(5)]: read(cell) });
  }
  if (key === "stubs") return unlessBlank((draft, cell) => draft.stubs = structured(cell));
  if (key === "assertions") return unlessBlank((draft, cell) => draft.assertions.push(...[structured(cell)].flat()));
  if (key === "metadata" || key === "variables") {
    return unlessBlank((draft, cell) => {
      const members = structured(cell);
      if (!isObject(members)) throw new Error(`"${name}" must be a mapping\nwrite it like {"locale": "fr"}`);
      draft[key] = { ...draft[key], ...members };
    });
  }
  const type = key.replace(/[._]?\d+$/, "");
  if (ASSERTION_FIELDS.has(type)) {
    const [field, read] = ASSERTION_FIELDS.get(type)!;
    return unlessBlank((draft, cell) => {
      for (const part of partsOf(type, cell)) draft.assertions.push({ type, [field]: read(part) });
    });
  }
  if (assertionOfCell && key.startsWith("__expected")) {
    return unlessBlank((draft, cell) => draft.assertions.push(assertionOfCell(String(cell)) as Json));
  }
  refuseSlip(name, key);
}

/** A cell that lists tools, or forbidden texts one to a line, gives an assertion for each. As one, none could match. */
function partsOf(type: string, cell: Json): Json[] {
  if (!["tool_called", "tool_not_called", "not_contains"].includes(type)) return [cell];
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== "string") return [cell];
  return type === "not_contains" ? cell.trim().split(/\s*\n\s*/) : cell.split(/[,;\n]/).filter((part) => part.trim());
}

export function variableColumn(name: string): Column {
  const field = name.toLowerCase();
  if (field !== "turns" && field !== "user") {
    // These names are near to ordinary words, so only the cell shows a slip.
    const meant = nearest(field.split(".")[0], ["turns", "stubs"]);
    return (draft, cell) => {
      if (meant && TURN_OR_STUB.test(asText(cell))) throw slip(name, meant);
      put(draft.variables, name, cell);
    };
  }
  return (draft, cell) => {
    const value = typeof cell === "string" && CONVERSATION_CELL.test(cell) ? structured(cell) : cell;
    if (holdsConversation(field, value)) draft[field] = value;
    else put(draft.variables, name, cell);
  };
}

function refuseSlip(name: string, key: string): void {
  const meant = PROMPTFOO_NAMES.get(key) ?? nearest(key.split(/[.:]/)[0], EASILY_MISSPELT);
  if (!meant && (!key.startsWith("__") || key === "__proto__")) return;
  throw slip(name, meant);
}

function slip(name: string, meant: string | undefined): Error {
  const help = `${meant ? `did you mean "${meant}"? ` : ""}For a variable of that name, write "variables.${name}"`;
  return new Error(`unknown column "${name}"\n${help}`);
}

function unlessBlank(column: Column): Column {
  return (draft, cell) => trimmed(cell) === "" || cell === null ? undefined : column(draft, cell);
}

function structured(cell: Json): Json {
  if (typeof cell !== "string") return cell;
  try {
    return tryJson(cell) ?? parseYaml(cell, "").value as Json;
  } catch {
    throw new Error('this cell is neither JSON nor YAML\nwrite it like [{"type": "contains", "value": "refund"}]');
  }
}

function put(holder: JsonObject, key: string, value: Json): void {
  if (key !== "__proto__") holder[key] = value;
  else Object.defineProperty(holder, key, { value, enumerable: true });
}
