import type { ASTNode } from "@marcbachmann/cel-js";
import { nodesOf } from "./cel.ts";
import { watch } from "./cel_nodes.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const RFC_3339 = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

/** What each conversion takes, by CEL's definition, where the library would take more. */
const CONVERSIONS = new Map<string, { text(text: string): boolean; number?(number: number): boolean }>([
  ["int", { text: (text) => /^[+-]?\d+$/.test(text), number: (number) => Math.abs(number) < 2 ** 63 }],
  ["uint", { text: (text) => /^\d+$/.test(text), number: (number) => number >= 0 }],
  ["double", { text: isDouble }],
  ["timestamp", { text: isTimestamp }],
  ["duration", { text: (text) => /^[+-]?((\d+(\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h))+$/.test(text) }],
]);

/**
 * The library converts as JavaScript does, so `int("")` is 0 and February 30 is a day in March. This makes them errors
 * in a checked expression. The error never quotes the value, which may be private.
 */
export function makeConversionsStrict(ast: ASTNode): void {
  for (const node of nodesOf(ast)) {
    if (node.op !== "call") continue;
    const [name, [operand]] = node.args;
    const takes = CONVERSIONS.get(name);
    if (!takes) continue;
    watch(operand, (value) => {
      const isValid = typeof value === "string"
        ? takes.text(value)
        : typeof value !== "number" || takes.number?.(value);
      if (isValid === false) throw new UnusableValue(`${name}() was given a value that is not a valid ${name}`);
    });
  }
}

/** An expression met a value that it cannot use. The message holds no value, so any report may show it. */
export class UnusableValue extends Error {
  constructor(message: string, readonly help?: string) {
    super(message);
  }
}

function isDouble(text: string): boolean {
  return DECIMAL.test(text) ? Number.isFinite(Number(text)) : /^([+-]?inf(inity)?|nan)$/i.test(text);
}

function isTimestamp(text: string): boolean {
  const day = RFC_3339.exec(text)?.[1];
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) === true;
}
