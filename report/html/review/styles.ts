/** What the review adds to the styles that all pages share. */
export const REVIEW_STYLES = `
section:focus-visible, .entry:focus-visible, .column:focus-visible { outline: 0 }
.figures a { color: inherit; text-decoration-thickness: 1px }
.causes ul { list-style: none; margin: 0; padding: 0 }
.causes li, .causes summary { padding: 10px 16px }
.causes li + li, .causes details { border-top: 1px solid var(--line) }
.causes li > a, .cause { font-weight: 650 }
.causes code, .cause code { padding: 1px 5px; border-radius: 5px; background: var(--sunk); font-size: .9em }

@media (min-width: 701px) { .name { white-space: nowrap } }
.finding { border-left: 4px solid var(--tone) }
.finding b code { font-size: 14px; font-weight: 650 }
.finding ul, ul.bare { list-style: none; margin: 6px 0; padding: 0 }
.finding li { padding: 5px 0; border-top: 1px solid var(--line) }
ul.bare li { font-size: 14px }
.rule { margin: 8px 0 0; padding: 7px 10px; border-radius: 6px; background: var(--sunk); white-space: pre-wrap;
  font: 12px/1.5 var(--mono) }
.rule i { color: var(--soft); font-style: normal }

.slice { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 2fr) minmax(0, 4fr) 72px 80px; gap: 0 14px;
  align-items: center; padding: 0 16px; font-size: 14px }
.slice + .slice { border-top: 1px solid var(--line) }
.slice > b { color: var(--tone); text-align: right; white-space: nowrap }
.axis { display: grid; grid-template-columns: 1fr auto 1fr; padding: 8px 0 }
.axis > :last-child { text-align: right }
.plot { position: relative; height: 36px;
  background: linear-gradient(var(--soft), var(--soft)) center / 1px 100% no-repeat }
.plot i { position: absolute; top: 15px; height: 6px; border-radius: 3px; background: var(--tone); opacity: .35 }
.plot b { position: absolute; top: 12px; width: 12px; height: 12px; margin-left: -6px; border-radius: 6px;
  background: var(--tone) }

#filters { display: flex; flex-wrap: wrap; gap: 6px 8px }
#search { flex: 100% }
#filters label { display: flex; flex-direction: column; flex: 1 1 130px; min-width: 0; max-width: 260px }
#filters select:has(:checked:not(:first-child)) { border-color: var(--info); box-shadow: 0 0 0 1px var(--info) }
#clear { font-size: 13px }
#case-list { overflow: clip }
.case { border-top: 1px solid var(--line); margin-top: -1px; scroll-margin-top: -8px }
.case > summary { padding: 9px 16px }
.case > summary:hover, .case[open] > summary { background: var(--sunk) }
.case > summary > :first-child { min-width: 82px; text-align: center }
.case > summary > .note { flex: 1 1 0 }
.case[open] > summary > .note { display: none }
.case > div { padding: 10px 16px 14px }
.case .heading { margin: 8px 0 4px }
.cause { position: sticky; top: 44px; margin: 0; padding: 4px 0; background: var(--card); font-size: 17px }
.found { margin: 4px 0; font-size: 14px }
.found .badge, .found code { margin-right: 4px }
.commands { margin-top: 12px }
.command { user-select: all }

.columns { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 0 24px; margin-top: 10px }
.column { display: grid; grid-row: span 3; grid-template: subgrid / minmax(0, 1fr) }
.column > :first-child { padding: 6px 0 2px; border-top: 2px solid var(--line) }
.who { flex: 1 1 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.column > :nth-child(2) { align-self: end }
.others { margin: 0 }
.sample { border-top: 1px solid var(--line) }
.sample > summary { padding: 6px 0 }
.failure { margin: 2px 0; font-size: 13px }
.failure > .prose { display: inline }
.failure > b { color: var(--bad) }
.message.error { background: color-mix(in srgb, var(--warn) 12%, var(--card)) }
.case .absent { font-size: 13px }
.call { margin: 6px 0; padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.call.known { border-left: 4px solid var(--bad) }
.call.possible { border-left: 4px solid var(--warn) }
.call > .line > code { font-weight: 700 }
.call dt, .call dd, .result { font: 12px/1.6 var(--mono) }
.call .changed > dd:first-of-type { padding: 0 4px; border-radius: 3px; font-weight: 700;
  background: color-mix(in srgb, var(--info) 18%, var(--card)) }
.call .origin { margin-left: auto; text-align: right; color: var(--soft); font: italic 12px/1.6 var(--sans) }
.call:not(.none) .unseen { color: var(--warn); font-weight: 600 }
.result { margin-top: 4px; padding-top: 4px; border-top: 1px dashed var(--line); color: var(--soft) }
.result > .label { font: 600 12px/1.6 var(--sans); color: var(--ink) }
.entry { margin: 6px -6px; padding: 1px 6px; border-radius: 12px; scroll-margin-top: 25vh }
.entry.first { background: color-mix(in srgb, var(--warn) 9%, var(--card)); box-shadow: inset 0 0 0 1px var(--warn) }
.entry > .found { margin-inline: 4px }
.entry.here { box-shadow: 0 0 0 2px var(--info) }
.flag { margin: 4px 4px 0; color: var(--warn); font-size: 12px; font-weight: 700 }
.fold > summary, .skipped { margin: 2px 0; padding: 2px 0; color: var(--soft); font-size: 13px; text-align: center }
.fold > summary { color: var(--info) }
.call .fold > summary { margin: 0; text-align: left }
.skipped { border: 1px dashed var(--line); border-radius: 8px }

@media (max-width: 700px) {
  .case > summary, .case > div { padding-inline: 12px }
  .case > summary > .note { order: 1; flex-basis: 100% }
  .cause { font-size: 15px }
  .slice { grid-template-columns: minmax(0, 1fr) auto auto; padding-top: 6px }
  .slice > .plot, .slice > .axis { grid-column: 1 / -1; order: 1 }
  .slice > :first-child { grid-column: 1 / -1 }
  .columns { display: flex; flex-direction: column-reverse; gap: 18px }
  .column { display: block }
}
@media print, (scripting: none) { #filters { display: none } }
`;
