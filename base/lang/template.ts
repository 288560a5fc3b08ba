import { asText, isObject, type Json, tryJson } from "../model/json.ts";
import { type Encoder, type Fill, lookUp, TemplateError, textOf, type Values } from "./template_values.ts";

export { TemplateError };

/** A Nunjucks template. Values are data: each is inserted once and never rendered again. */
export interface Template<Rendered = string> {
  /** Throws a `TemplateError` when a variable is missing or an expression fails. */
  render(values: Values): Rendered;
  /** The variables that rendering would use and `values` lacks. One under `if`, `default` or `or` may be absent. */
  missing(values: Values): string[];
}

const NAME = String.raw`(?!(?:true|false|none|null|not)\b)[A-Za-z_]\w*`;
const INSERTION = new RegExp(String.raw`(?<!\{)\{\{ *(${NAME}(?:\.${NAME})*) *\}\}`);
const SYNTAX = /\{[{%#]|#\}/;

/** Throws a `TemplateError` on bad syntax. `encode` spells each inserted value; by default objects become JSON. */
export async function compileTemplate(text: string, encode: Encoder = textOf): Promise<Template> {
  const plain = encode === intoJson ? undefined : plainFill(text, encode);
  const fill = plain ?? (await import("./template_nunjucks.ts")).nunjucksFill(text, encode);
  return {
    render: (values) => fill(values, refuseMissing),
    missing(values) {
      const names: string[] = [];
      try {
        fill(values, (name) => names.includes(name) || names.push(name));
      } catch (error) {
        if (!(error instanceof TemplateError)) throw error;
      }
      return names;
    },
  };
}

/** The encoder for a template that is JSON text: whatever a value holds, it stays one value. */
export function intoJson(value: unknown, quoted: boolean): string {
  if (quoted) return JSON.stringify(textOf(value)).slice(1, -1);
  return typeof value === "string" && tryJson(value) === undefined ? JSON.stringify(value) : asText(value);
}

/**
 * Renders each string inside a JSON value. A string that is one `{{name}}` and nothing else becomes that value with
 * its type, unless `keepTypes` is false.
 */
export async function compileJsonTemplate(json: Json, keepTypes: boolean = true): Promise<Template<Json>> {
  if (typeof json === "string") {
    const template = await compileTemplate(json);
    const [before, name, after, more] = json.split(INSERTION);
    if (!keepTypes || name === undefined || before || after || more) return template;
    return {
      missing: template.missing,
      render(values) {
        const value = lookUp(values, name);
        return value === undefined ? refuseMissing(name) : value as Json;
      },
    };
  }
  if (!isObject(json) && !Array.isArray(json)) return { render: () => json, missing: () => [] };
  const keys = Object.keys(json);
  const members = await Promise.all(Object.values(json).map((member) => compileJsonTemplate(member, keepTypes)));
  return {
    render: Array.isArray(json)
      ? (values) => members.map((member) => member.render(values))
      : (values) => Object.fromEntries(members.map((member, i) => [keys[i], member.render(values)])),
    missing: (values) => [...new Set(members.flatMap((member) => member.missing(values)))],
  };
}

/** Most templates only insert names, and loading Nunjucks would slow a short run. */
function plainFill(text: string, encode: Encoder): Fill | undefined {
  const parts = text.split(INSERTION);
  if (parts.some((part) => SYNTAX.test(part))) return undefined;
  return (values, onMissing) => {
    let rendered = parts[0];
    for (let i = 1; i < parts.length; i += 2) {
      const value = lookUp(values, parts[i]);
      if (value === undefined) onMissing(parts[i]);
      rendered += encode(value, false) + parts[i + 1];
    }
    return rendered;
  };
}

function refuseMissing(name: string): never {
  throw new TemplateError(`Cannot render template: the variable "${name}" is missing`);
}
