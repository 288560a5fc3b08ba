import { asText, isObject, type Json, tryJson } from "../model/json.ts";
import { type Encoder, lookUp, TemplateError, textOf, type Values } from "./template_values.ts";

export { TemplateError };

/** A Nunjucks template. Values are data: each is inserted once and never rendered again. */
export interface Template<Rendered = string> {
  /** Throws a `TemplateError` when a variable is missing or an expression fails. */
  render(values: Values): Rendered;
  /** The variables that rendering would use and `values` lacks. One under `if`, `default` or `or` may be absent. */
  missing(values: Values): string[];
}

const SYNTAX = /\{[{%#]|#\}/;

/** A template that is one `{{name}}` or `{{order.id}}`, and nothing else. */
const SOLE_VARIABLE = /^\{\{ *((?!(?:true|false|none|null|not)\b)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*) *\}\}$/;

/** Throws a `TemplateError` on bad syntax. `encode` writes each inserted value; by default objects become JSON. */
export async function compileTemplate(text: string, encode: Encoder = textOf): Promise<Template> {
  if (!SYNTAX.test(text)) return { render: () => text, missing: () => [] };
  const fill = (await import("./template_nunjucks.ts")).nunjucksFill(text, encode);
  return {
    render: (values) => fill(values, refuseMissing),
    missing(values) {
      const names = new Set<string>();
      try {
        fill(values, (name) => names.add(name));
      } catch (error) {
        if (!(error instanceof TemplateError)) throw error;
      }
      return [...names];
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
    const name = SOLE_VARIABLE.exec(json)?.[1];
    if (!keepTypes || name === undefined) return template;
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

/** A template whose result is JSON text, such as a list of messages. It need not be JSON before it is rendered. */
export async function compileChatTemplate(text: string): Promise<Template> {
  const json = tryJson(text);
  if (json !== undefined) {
    const { render, missing } = await compileJsonTemplate(json, false);
    return { missing, render: (values) => JSON.stringify(render(values), null, 2) };
  }
  const { render, missing } = await compileTemplate(text, intoJson);
  return {
    missing,
    render(values) {
      const rendered = render(values);
      if (tryJson(rendered) !== undefined) return rendered;
      throw new TemplateError("Cannot render chat prompt: the result is not JSON; check its commas and quotes");
    },
  };
}

function refuseMissing(name: string): never {
  throw new TemplateError(`Cannot render template: the variable "${name}" is missing`);
}
