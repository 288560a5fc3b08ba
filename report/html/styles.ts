/** The style sheet of every page. */
export const STYLES = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --sunk: #f3f4f7; --line: #dde1e7; --ink: #1a2029;
  --soft: #59626f; --bad: #b92534; --warn: #855a00; --good: #17713f; --info: #2457c5;
  --sans: system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace }
@media (prefers-color-scheme: dark) { :root { --page: #0f1217; --card: #171b22; --sunk: #1e232c; --line: #2e3541;
  --ink: #e5e9f0; --soft: #9aa5b5; --bad: #ff8b93; --warn: #e9bb58; --good: #63d394; --info: #8ab2ff } }
* { box-sizing: border-box }
[hidden] { display: none !important }
html { scroll-padding-top: 60px }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 var(--sans); font-variant-numeric: tabular-nums }
main { max-width: 1120px; margin: auto; padding: 24px 20px 80px }
nav { position: sticky; top: 0; z-index: 1; display: flex; gap: 20px; overflow-x: auto; white-space: nowrap;
  padding: 11px max(20px, 50% - 540px); background: var(--card); border-bottom: 1px solid var(--line); font-size: 14px }
nav a { flex: none; color: var(--soft); text-decoration: none }
nav a:hover { color: var(--ink) }
a { display: inline-block; min-width: 24px; min-height: 24px; color: var(--info); text-underline-offset: 4px }
:focus-visible { outline: 2px solid var(--info); outline-offset: -2px }
h1 { margin: 0; font-size: 24px; line-height: 1.3 }
h2 { margin: 32px 0 10px; font-size: 18px }
h3, .heading { margin: 18px 0 6px; font-size: 14px; font-weight: 650 }
p { margin: 6px 0 }
code, .mono { font: 13px/1.5 var(--mono) }
.bad { --tone: var(--bad) } .warn { --tone: var(--warn) } .good { --tone: var(--good) } .info { --tone: var(--info) }
.plain { --tone: var(--soft) }
.aside, .label { color: var(--soft); font-size: 13px; font-weight: 400 }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; margin: 0 0 10px }
.pad { padding: 12px 16px }
.badge { display: inline-block; padding: 0 8px; border-radius: 10px; font-size: 12px; line-height: 20px;
  font-weight: 600; white-space: nowrap; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, var(--card)) }
.line { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 10px }
.end { margin-left: auto }

header.card { overflow: hidden }
.verdict { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 18px; padding: 20px;
  background: color-mix(in srgb, var(--tone) 9%, var(--card)) }
.verdict > div { flex: 1 1 260px }
.verdict p { margin: 2px 0 0; color: var(--soft) }
#verdict { padding: 7px 16px; border-radius: 8px; background: var(--tone); color: var(--card); font-size: 20px;
  letter-spacing: .04em }
.figures { display: flex; flex-wrap: wrap; gap: 12px 44px; margin: 0; padding: 16px 20px }
.figures dt { color: var(--soft); font-size: 13px }
.figures dd { margin: 0; font-size: 21px; font-weight: 650; color: var(--tone, inherit) }
.next { margin: 0; padding: 10px 20px; border-top: 1px solid var(--line); font-size: 14px }

summary { min-height: 24px; cursor: pointer }
summary.line { list-style: none }
summary.line::-webkit-details-marker { display: none }
summary.line::before { content: "›"; width: 6px; color: var(--soft) }
[open] > summary.line::before { rotate: 90deg }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; overflow-wrap: break-word }
th, td { padding: 8px 16px; text-align: left; vertical-align: baseline }
thead b { color: var(--ink) }
thead th { color: var(--soft); font-size: 13px; font-weight: 500 }
tbody th { font-weight: 550 }
tbody tr { border-top: 1px solid var(--line) }
.sides { table-layout: fixed }
.sides th:first-child { width: 26% }
td code, .sides { overflow-wrap: anywhere }
.tight { white-space: nowrap }

.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 10px }
.pair > div { display: flex; flex-direction: column; gap: 3px }
.text { flex: 1; padding: 9px 12px; border-radius: 6px; background: var(--sunk); white-space: pre-wrap; font-size: 14px;
  min-width: 0 }
.prose { white-space: pre-wrap; unicode-bidi: plaintext }
.absent { color: var(--soft); font-style: italic }
.space { color: var(--soft); unicode-bidi: isolate }
.more, .more::details-content { display: contents }
.more:not([open])::details-content { display: none }
.more > summary, .gap { display: inline-block; margin: 0 4px; padding: 0 8px; border: 1px solid var(--line);
  border-radius: 12px; background: var(--card); font: 12px/22px var(--sans); white-space: nowrap; direction: ltr }
.more > summary { color: var(--info) }
.more > summary::before { content: "+ " }
.more[open] > summary::before { content: "−" }
.more[open] > summary > span { font-size: 0 }
.gap { border-style: dashed; color: var(--soft) }
.message { margin: 6px 32px 6px 0; padding: 6px 12px 8px; border-radius: 12px 12px 12px 3px; background: var(--sunk);
  font-size: 14px }
.message.user { margin: 6px 0 6px 32px; border-radius: 12px 12px 3px 12px;
  background: color-mix(in srgb, var(--info) 10%, var(--card)) }
.message > .label { font-size: 12px }
.values { margin: 4px 0; font-size: 13px }
.values > div { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 8px }
.values dt { color: var(--soft) }
.values dd { margin: 0; min-width: 0 }
del, ins { border-radius: 3px; text-decoration: none; background: color-mix(in srgb, var(--tone) 20%, transparent) }
del { --tone: var(--bad) } ins { --tone: var(--good) }

input[type=search], select, button { padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px;
  background: var(--card); color: inherit; font: inherit; font-size: 14px; max-width: 100% }
button, label { cursor: pointer }

@media (max-width: 700px) {
  main { padding: 12px 12px 60px }
  h1 { font-size: 19px }
  th, td { padding: 8px 10px }
  .sides tr { display: grid; grid-template-columns: 1fr 1fr }
  .sides thead th:first-child { display: none }
  .sides tbody th:first-child { grid-column: 1 / -1; width: auto; padding-bottom: 0 }
  .figures { gap: 10px 26px }
  nav { gap: 8px; padding-block: 0 }
  nav > * { padding: 11px 6px }
  input[type=search], select, button { min-height: 44px; font-size: 16px }
  summary:not(.more > *) { min-height: 36px; align-content: center }
  main a { min-width: 32px; padding: 6px 0; margin: -3px 0 }
}
@media print { nav, button { display: none } }
`;
