export const PANEL_CSS = `
.debugger {
  position: fixed; z-index: 2147483001; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  border: 0 solid var(--line); background: var(--surface); container: debugger / inline-size;
}
.debugger[data-side="right"] { inset: 0 0 0 auto; width: var(--size); border-left-width: 1px; }
.debugger[data-side="bottom"] { inset: auto 0 0 0; height: var(--size); padding-bottom: env(safe-area-inset-bottom); border-top-width: 1px; }
.debugger > .grip { position: absolute; --thick: calc(var(--control) - 21px); touch-action: none; }
.debugger[data-side="right"] > .grip { inset: 0 auto 0 calc(3px - var(--thick)); width: var(--thick); cursor: col-resize; }
.debugger[data-side="bottom"] > .grip { inset: calc(3px - var(--thick)) 0 auto 0; height: var(--thick); cursor: row-resize; }
.debugger > .grip:hover { background: var(--chosen); }
.debugger > .bar { display: flex; gap: 2px; align-items: center; padding: 5px 6px 0 16px; }
.debugger > .bar h2 { margin-right: auto; }
.debugger .clock { margin-right: 6px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.debugger .tabs [role="tab"].errors { color: var(--danger); }
@container debugger (min-width: 760px) {
  .debugger > .bar { position: absolute; top: 0; right: 0; padding-top: 4px; }
  .debugger > .bar h2 { display: none; }
  .debugger > .tabs { grid-row: 1 / -1; }
}
.sheet { position: fixed; z-index: 2147483000; outline: 2px solid var(--accent); outline-offset: -2px; cursor: crosshair; }
.sheet > p { width: fit-content; margin: 64px auto; padding: 6px 14px; pointer-events: none; }

.debugger :where(.whole, .halves, .whole > div, .halves > div) { display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr); min-height: 0; }
.debugger .halves { grid-template-rows: minmax(0, 2fr) minmax(0, 3fr); gap: 1px; background: var(--line); }
.debugger .halves > div { background: var(--surface); }
@container debugger (min-width: 640px) { .debugger .halves { grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(55%, 440px); } }

.debugger .scroll { min-height: 0; overflow: auto; overscroll-behavior: contain; }
.debugger .stack { display: flex; flex-direction: column; min-height: 0; }
.debugger .stack > .scroll { flex: 1; }
.debugger .stack > .tools { display: flex; flex: none; gap: 4px; margin: 0; padding: 8px; }
.debugger .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); gap: 14px 24px; align-content: start; align-items: start; padding: 12px 16px; }
.debugger .columns > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
.debugger .columns p:empty { display: none; }
.debugger .line { display: flex; align-items: center; justify-content: space-between; }
.debugger .legend { display: flex; flex-wrap: wrap; gap: 2px 7px; color: var(--quiet); font-size: 12px; }
.debugger .legend li { display: flex; gap: 4px; align-items: center; }
.debugger .legend i { width: 11px; height: 11px; border-radius: 3px; box-shadow: inset 0 0 0 1px #ffffff38; }

.verdict { --mood: var(--quiet); display: grid; gap: 3px; justify-items: start; padding: 8px 12px; border-left: 3px solid var(--mood); border-radius: var(--radius); background: var(--sunk); overflow-wrap: anywhere; }
.verdict[data-state="good"] { --mood: var(--good); }
.verdict[data-state="slow"] { --mood: var(--warning); }
.verdict h2 { color: var(--mood); }
.verdict button { margin: 3px 0; }
.frames { position: relative; display: grid; gap: 4px; }
.frames canvas { width: 100%; height: 72px; border-radius: var(--radius); background: var(--sunk); }
.frames .top { position: absolute; top: 3px; left: 3px; padding: 0 4px; border-radius: 4px; background: var(--sunk); color: var(--quiet); font-size: 11px; }
.figures, .amounts, .times { font-variant-numeric: tabular-nums; }
.figures { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 6px 4px; }
.figures dt { color: var(--quiet); font-size: 11px; }
.figures dd { font-size: 14px; font-weight: 600; }
.amounts { display: grid; grid-template-columns: 1fr 1fr; gap: 0 16px; font-size: 12px; white-space: nowrap; }
.amounts dt { color: var(--quiet); }
.amounts > div { display: flex; justify-content: space-between; padding: 1px 0; }
.times { width: 100%; border-spacing: 0 1px; table-layout: fixed; white-space: nowrap; }
.times th { width: 64px; padding: 0 0 3px; color: var(--quiet); font-size: 11px; font-weight: 400; letter-spacing: 0.07em; text-transform: uppercase; }
.times td { overflow: hidden; padding: 1px 0; text-overflow: ellipsis; }
.times :is(th, td) { text-align: right; }
.times :is(th, td):first-child { width: auto; text-align: left; }
.times td:first-child { padding-left: 5px; border-radius: 3px; background: linear-gradient(90deg, #8ab8ff38 var(--share), transparent 0); }
.times td:nth-child(2) { color: var(--quiet); }
.debugger .note { font-size: 12px; }

.toggle label { display: grid; grid-template-columns: auto 104px minmax(0, 1fr); gap: 8px; align-items: center; min-height: var(--control); padding: 2px 0; cursor: pointer; }
.toggle b { overflow: hidden; font-weight: 500; text-overflow: ellipsis; }
.toggle small { color: var(--quiet); font-size: 12px; line-height: 1.25; }
.toggle .legend { margin: 0 0 6px calc(var(--control) * 0.57 + 8px); }

.log li { display: grid; grid-template-columns: minmax(0, 1fr) auto; padding: 6px 12px; border-top: 1px solid var(--line); box-shadow: inset 3px 0 var(--mood); overflow-wrap: anywhere; --mood: var(--warning); }
.log li[data-level="error"] { --mood: var(--danger); }
.log small { color: var(--quiet); font-size: 11px; }
.log b { color: var(--mood); font-weight: 600; }
.log li p { grid-area: 2 / 1 / auto / -1; }

.console .output { padding: 6px 12px; background: var(--sunk); }
.console pre, .console input[data-console], .offers { font: 12px / 1.5 var(--mono); }
.console pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.console pre span { display: block; padding-left: var(--hang); text-indent: calc(-1 * var(--hang)); }
.console .asked { margin-top: 8px; color: var(--accent); }
.console .asked span::before { content: "› "; }
.offers { display: flex; flex: none; flex-wrap: wrap; gap: 4px; align-items: center; max-height: 35%; padding: 8px 8px 0; overflow: auto; }
.offers button.text { display: block; max-width: 100%; height: calc(var(--control) - 4px); padding: 0 7px; overflow: hidden; text-overflow: ellipsis; }
.offers button.at { background: var(--chosen); color: var(--accent); }
`;
