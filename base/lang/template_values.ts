import { asText, ownMember } from "../model/json.ts";

export type Values = Record<string, unknown>;

/** Writes an inserted value. `quoted` says that it stands between the double quotes of a JSON string. */
export type Encoder = (value: unknown, quoted: boolean) => string;

/** Renders a template, and tells `onMissing` of each variable that it needs and does not find. */
export type Fill = (values: Values, onMissing: (name: string) => void) => string;

/** A template that cannot be read or rendered. The line and column are within the template. */
export class TemplateError extends Error {
  override name: string = "TemplateError";

  constructor(message: string, readonly details: { line?: number; column?: number; help?: string } = {}) {
    super(message);
  }
}

/** Text as it is, nothing for null, and any other value as JSON. */
export function textOf(value: unknown): string {
  return asText(value ?? "");
}

/** The value at a name like `order.id`, or else that of a variable with the dot in its name. */
export function lookUp(values: Values, name: string): unknown {
  if (!name.includes(".")) return variableNamed(values, name);
  const [first, ...members] = name.split(".");
  const nested = members.reduce(ownMember, variableNamed(values, first));
  return nested === undefined ? variableNamed(values, name) : nested;
}

/** Spreadsheets capitalise headers: with no `premium`, `{% if premium %}` must not pass over a column "Premium". */
export function variableNamed(values: Values, name: string): unknown {
  const exact = ownMember(values, name);
  if (exact !== undefined) return exact;
  const lower = name.toLowerCase();
  return Object.entries(values).find(([key, value]) => value !== undefined && key.toLowerCase() === lower)?.[1];
}
