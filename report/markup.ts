import { borrowUtf8 } from "../base/model/utf8.ts";

/** HTML that is safe to insert as it is. */
export class Markup {
  constructor(readonly text: string) {}

  /** Its size in a file. */
  get bytes(): number {
    return borrowUtf8(this.text).length;
  }
}

/** What a template takes. Text is escaped; `false` and `undefined` leave nothing. */
export type Content = Markup | string | number | false | undefined | Content[];

// deno-lint-ignore no-control-regex
const SPECIAL = /[&<>"\x00-\x08\x0b\x0c\x0e-\x1f\u202a-\u202e\u2066-\u2069]/g;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/**
 * A template tag for HTML and XML whose values stay text, between tags or in double-quoted attributes. It is not
 * named `html`, because `deno fmt` would indent such templates, and white space shows in outputs.
 */
export function h(parts: TemplateStringsArray, ...values: Content[]): Markup {
  let text = parts[0];
  for (let i = 0; i < values.length; i++) text += write(values[i]) + parts[i + 1];
  return new Markup(text);
}

function entity(special: string): string {
  return ENTITIES[special] ?? "\ufffd";
}

function write(content: Content): string {
  if (typeof content === "string") return content.search(SPECIAL) < 0 ? content : content.replace(SPECIAL, entity);
  if (content instanceof Markup) return content.text;
  if (typeof content === "number") return String(content);
  let text = "";
  for (const item of content || []) text += write(item);
  return text;
}
