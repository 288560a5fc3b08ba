import { printable } from "../base/model/text.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

/** Makes text safe for a terminal, and gives it a style where there is colour. */
export type Paint = (style: keyof typeof CODES | undefined, text: string) => string;

export function painter(color: boolean = false): Paint {
  return (style, text) => color && style ? `\x1b[${CODES[style]}m${printable(text)}\x1b[0m` : printable(text);
}
