import type { Environment } from "@marcbachmann/cel-js";
import { entriesOf, fromCel } from "../base/lang/cel.ts";
import { clip } from "../base/model/text.ts";

const MAX_SHOWN_ITEMS = 10;
const MAX_SHOWN_WIDTH = 200;

type Numeric = number | bigint;

/** Adds the few functions that rules need and CEL lacks. Each takes ints and doubles alike. */
export function registerFunctions(environment: Environment): void {
  const add = (signature: string, handler: (...args: never[]) => unknown): void =>
    void environment.registerFunction(signature, handler as never, { async: false });
  add("sum(list): double", sum);
  for (const number of ["int", "double"]) {
    add(`percent(${number}): string`, (ratio: Numeric) => `${Number((Number(ratio) * 100).toFixed(1))}%`);
    add(`fixed(${number}, int): string`, (value: Numeric, digits: bigint) => Number(value).toFixed(Number(digits)));
    for (const other of ["int", "double"]) add(`growth(${number}, ${other}): double`, growth);
  }
}

function sum(items: unknown[]): number {
  let total = 0;
  for (const item of items) {
    if (typeof item !== "number" && typeof item !== "bigint") throw new Error("sum() takes a list of numbers");
    total += Number(item);
  }
  return total;
}

/** From nothing to something is infinite growth, so that no budget allows it. */
function growth(before: Numeric, after: Numeric): number {
  const rise = Number(after) - Number(before);
  // 1.0 to 1.1 is a growth of 0.1, where binary fractions would make it a hair more.
  return rise === 0 ? 0 : Number((rise / Math.abs(Number(before))).toPrecision(12));
}

/** A CEL value for people to read: text in quotes, a record by its name, a long list cut short. */
export function showValue(value: unknown, depth: number = 0): string {
  if (typeof value === "number") return String(Number(Math.abs(value) < 1 ? value.toPrecision(4) : value.toFixed(4)));
  if (typeof value === "string") return JSON.stringify(clip(value, MAX_SHOWN_WIDTH));
  if (typeof value !== "object" || value === null) return String(value);
  if (!(value instanceof Map) && (value instanceof Date || Symbol.toStringTag in value)) return String(fromCel(value));
  if (depth > 2) return "…";
  const listed = <T>(items: T[], show: (item: T) => string): string =>
    items.slice(0, MAX_SHOWN_ITEMS).map(show).join(", ") +
    (items.length > MAX_SHOWN_ITEMS ? `, and ${items.length - MAX_SHOWN_ITEMS} more` : "");
  if (Array.isArray(value)) return `[${listed(value, (item) => showValue(item, depth + 1))}]`;
  const isRecord = !(value instanceof Map) && value.constructor !== Object;
  const subject = isRecord ? subjectOf(value) : undefined;
  if (subject !== undefined) return subject;
  return `{${listed(entriesOf(value), ([key, member]) => `${key}: ${showValue(member, depth + 1)}`)}}`;
}

/** What findings and exceptions call an item of the document. A sample goes by its case. */
export function subjectOf(item: { id?: string; name?: string; case_id?: string; tool?: string }): string | undefined {
  if (item.case_id === undefined) return item.id ?? item.name;
  return item.tool === undefined ? item.case_id : `${item.case_id}/${item.tool}`;
}
