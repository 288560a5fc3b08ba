import { count } from "../../base/model/text.ts";
import { type Content, h, Markup } from "../markup.ts";
import { STYLES } from "./styles.ts";

/** A titled part of a page. One with no body is left out. */
interface Section {
  id: string;
  title: string;
  body: Content;
}

export type Tone = "bad" | "warn" | "good" | "info" | "plain";

export const VERDICT_TONES = { pass: "good", block: "bad", inconclusive: "warn" } as const;

const NO_NETWORK = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; " +
  "base-uri 'none'; form-action 'none'";

/** A whole document that loads nothing. `styles` follow those that all pages share. */
export function page(
  title: string,
  header: Markup,
  sections: Section[],
  script: string = "",
  styles: string = "",
): string {
  const shown = sections.filter((section) => section.body);
  return h`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${NO_NETWORK}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,"><style>${new Markup(STYLES + styles)}</style></head>
<body><nav aria-label="Sections"><b>driftgate</b>${shown.map(({ id, title }) => h`<a href="#${id}">${title}</a>`)}</nav>
<main>${header}
${shown.map(({ id, title, body }) => h`<section id="${id}"><h2>${title}</h2>${body}</section>\n`)}</main>
${script && h`<script>${new Markup(script)}</script>`}</body></html>
`.text;
}

export function badge(tone: Tone, text: string): Markup {
  return h`<span class="badge ${tone}">${text}</span>`;
}

/** The first cell of each row is its heading. */
export function grid(columns: Content[], rows: Content[][], style?: "sides"): Markup {
  const row = ([first, ...cells]: Content[]) =>
    h`<tr><th scope="row">${first}</th>${cells.map((cell) => h`<td>${cell}</td>`)}</tr>`;
  return h`<div class="card scroll" tabindex="0"><table class="${style}"><thead><tr>${
    columns.map((column) => h`<th scope="col">${column}</th>`)
  }</tr></thead><tbody>${rows.map(row)}</tbody></table></div>`;
}

/** Rows of a name, the baseline's value and the candidate's. */
export function sidesGrid(name: string, rows: Content[][]): Markup {
  return grid([name, "Baseline", "Candidate"], rows, "sides");
}

/** Says how many of `items` a limit left out. */
export function leftOut(items: unknown[], limit: number, noun: string): Content {
  return items.length > limit && h`<p class="aside">Left out: ${count(items.length - limit, `more ${noun}`)}.</p>`;
}

/** Two texts beside each other, or one above the other on a phone. */
export function sideBySide(texts: Content[], titles: Content[] = ["Baseline", "Candidate"]): Markup {
  return h`<div class="pair">${
    texts.map((text, i) => h`<div><div class="label">${titles[i]}</div><div class="text">${text}</div></div>`)
  }</div>`;
}
