export const INSPECTOR_CSS = `
.inspector { min-width: 0; min-height: 0; overflow: hidden auto; }
.inspector .section { position: relative; padding: 0 10px; border-top: 1px solid var(--line); }
.inspector .section.own { padding: 8px 10px; border: 0; }
.inspector .section:not(.own) > details[open] { padding-bottom: 8px; }
.inspector .section > button { position: absolute; top: 4px; right: 6px; color: var(--quiet); }
.inspector .section > button svg, .inspector .item svg { width: 15px; height: 15px; }
.inspector summary { display: flex; gap: 7px; align-items: center; min-height: var(--control); border-radius: var(--radius); list-style: none; cursor: pointer; }
.inspector summary::before { width: 6px; height: 6px; margin-left: 2px; border: solid var(--quiet); border-width: 1.5px 1.5px 0 0; content: ""; rotate: 45deg; }
.inspector details[open] > summary::before { rotate: 135deg; }
.inspector .section:not(.own) > details > summary { min-height: calc(var(--control) + 8px); font-weight: 600; }
.inspector .fold > summary { color: var(--quiet); }
.inspector :is(.fold:not(.more) > .rows, .nested) { margin-left: 4px; padding-left: 8px; border-left: 1px solid var(--line); }
.inspector .rows { display: flex; flex-direction: column; gap: 3px; }
.inspector .varying:empty { display: none; }
.inspector .row { display: grid; grid-template-columns: minmax(0, 1fr) 60%; gap: 2px 6px; align-items: center; min-height: var(--control); }
.inspector .row.three { grid-template-columns: minmax(0, 1fr) 72%; }
.inspector .row > span { overflow: hidden; color: var(--quiet); line-height: 1.15; text-overflow: ellipsis; }
.inspector .row > .problem { grid-column: 1 / -1; }
.inspector .parts { display: flex; gap: 4px; align-items: center; min-width: 0; }
.inspector .parts > :is(div, span, .picker, [type="range"]) { flex: 1 1 0; min-width: 0; }
.inspector [type="range"] { width: 0; }
.inspector .item { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: start; }
.inspector .item > .row { grid-template-columns: 18px minmax(0, 1fr); }
.inspector .item > button { color: var(--quiet); }
.inspector input.number { font-variant-numeric: tabular-nums; cursor: ew-resize; }
.inspector input.number:focus { cursor: text; }
.inspector .boxed { position: relative; }
.inspector .boxed small { position: absolute; top: 50%; right: 6px; color: var(--quiet); font-size: 11px; translate: 0 -50%; pointer-events: none; }
.inspector .axis input.number { padding: 0 2px 0 6px; box-shadow: inset 2px 0 var(--axis); font-size: 12px; text-overflow: clip; }
.inspector .axis-0 { --axis: #f2736b; }
.inspector .axis-1 { --axis: #7ed67a; }
.inspector .axis-2 { --axis: #6ea4ff; }
.inspector [type="color"] { flex: none; width: calc(var(--control) * 1.3); height: var(--control); padding: 0; border: 0; background: none; cursor: pointer; }
.inspector ::-webkit-color-swatch-wrapper { padding: 0; }
.inspector ::-webkit-color-swatch { border: 1px solid var(--line); border-radius: var(--radius); }
.inspector .code { font: 12px / 1.55 var(--mono); }
.inspector button.picker { justify-content: space-between; padding: 0 4px 0 8px; }
.inspector .picker span { overflow: hidden; text-overflow: ellipsis; }
.inspector .picker svg { width: 14px; }
.inspector .foot { display: grid; padding: 10px; border-top: 1px solid var(--line); }
.inspector .several { padding: 10px 10px 0; color: var(--accent); }
`;
