import { type Content, h, type Markup } from "../markup.ts";

export const STACKED_STYLES = `
.stacked .column-name { display: none }
.stacked thead th { max-width: 18em; vertical-align: bottom }
@media (max-width: 700px) {
  .stacked thead { display: none }
  .stacked table, .stacked tbody, .stacked tr, .stacked tbody th { display: block }
  .stacked tr { padding: 6px 0 }
  .stacked tr:first-child { border-top: 0 }
  .stacked th, .stacked td { padding: 3px 12px; overflow-wrap: anywhere }
  .stacked td { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 12px }
  .stacked .column-name { display: block; color: var(--soft) }
}
`;

/** A table whose rows become lists on a phone, each figure beside its column's name. A row's first cell is its heading. */
export function stackedTable([corner, ...columns]: Content[], rows: Content[][], names: Content[] = columns): Markup {
  const row = ([heading, ...cells]: Content[]) =>
    h`<tr><th scope="row">${heading}</th>${
      cells.map((cell, i) => h`<td><span class="column-name">${names[i]}</span><div>${cell}</div></td>`)
    }</tr>`;
  return h`<div class="card scroll stacked" tabindex="0"><table><thead><tr>${
    [corner, ...columns].map((column) => h`<th scope="col">${column}</th>`)
  }</tr></thead><tbody>${rows.map(row)}</tbody></table></div>`;
}
