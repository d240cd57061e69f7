/** The colours and plain controls of the workbench and the debugger. It belongs in a shadow root. */
export const THEME = `
:host {
  all: initial;
  --surface: #1e2126;
  --raised: #2a2e35;
  --sunk: #16181c;
  --line: #ffffff1a;
  --hover: #ffffff12;
  --text: #eceef2;
  --quiet: #a5abb6;
  --accent: #8ab8ff;
  --chosen: #8ab8ff2b;
  --good: #5fe08e;
  --warning: #f2c46d;
  --danger: #ff9d92;
  --control: 28px;
  --radius: 7px;
  --mono: ui-monospace, "DejaVu Sans Mono", monospace;
  color-scheme: dark;
}
@media (pointer: coarse) { :host { --control: 38px; } }
.shell { color: var(--text); font: 13px / 1.4 system-ui, sans-serif; accent-color: var(--accent); }
* { box-sizing: border-box; scrollbar-width: thin; scrollbar-color: #ffffff30 transparent; }
[hidden] { display: none !important; }
h1, h2, h3, p, dl, dd, ul, ol, figure { margin: 0; padding: 0; font: inherit; }
h2 { font-weight: 600; }
h3 { color: var(--quiet); font-size: 11px; letter-spacing: 0.07em; text-transform: uppercase; }
ul, ol { list-style: none; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
svg { flex: none; width: 18px; height: 18px; fill: none; stroke: currentColor; stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; }

button {
  display: inline-flex; flex: none; gap: 6px; align-items: center; justify-content: center;
  min-width: var(--control); height: var(--control); padding: 0; border: 0; border-radius: var(--radius);
  background: none; color: inherit; font: inherit; white-space: nowrap; cursor: pointer;
}
@media (hover: hover) { button:hover:enabled { box-shadow: inset 0 0 0 100px var(--hover); } }
button:disabled { opacity: 0.35; cursor: default; }
button.text { padding: 0 10px; background: var(--raised); }
button.primary { padding: 0 12px; background: var(--accent); color: #101b2e; font-weight: 600; }
button:is([aria-pressed="true"], [aria-selected="true"]) { background: var(--chosen); color: var(--accent); }

input:not([type="checkbox"], [type="range"], [type="color"]), select, textarea {
  width: 100%; min-width: 0; height: var(--control); padding: 0 7px; border: 1px solid transparent; border-radius: var(--radius);
  background: var(--raised); color: inherit; font: inherit; text-overflow: ellipsis;
}
select { padding: 0 3px; }
textarea { height: auto; min-height: var(--control); max-height: 160px; padding: calc(var(--control) / 2 - 0.7em - 1px) 7px; resize: none; field-sizing: content; }
input[type="checkbox"] { flex: none; width: calc(var(--control) * 0.57); height: calc(var(--control) * 0.57); margin: 0; }
input[type="range"] { min-width: 0; height: var(--control); margin: 0; }
::placeholder { color: var(--quiet); }
[aria-invalid="true"] { border-color: var(--danger) !important; outline-color: var(--danger); }

.surface { border: 1px solid var(--line); border-radius: 11px; background: var(--surface); box-shadow: 0 4px 18px #0005; }
.quiet { color: var(--quiet); }
.problem { color: var(--danger); font-size: 12px; overflow-wrap: anywhere; }
.empty { padding: 16px; color: var(--quiet); text-align: center; }

.notice { position: fixed; inset: auto 0 84px; width: fit-content; max-width: min(560px, 100vw - 24px); margin: 0 auto; padding: 9px 14px; color: inherit; overflow-wrap: anywhere; pointer-events: none; }
.notice.alert { color: var(--danger); }

.tabs { display: flex; flex-direction: column; min-width: 0; min-height: 0; }
.tabs > .strip { display: flex; flex: none; gap: 2px; align-items: center; padding: 4px 6px; }
.tabs [role="tablist"] { display: flex; gap: 2px; overflow-x: auto; margin-right: auto; scrollbar-width: none; }
.tabs [role="tab"] { padding: 0 10px; }
.tabs [role="tab"][aria-selected="false"] { color: var(--quiet); }
.tabs > [role="tabpanel"] { display: grid; flex: 1; grid-template: minmax(0, 1fr) / minmax(0, 1fr); min-height: 0; border-top: 1px solid var(--line); }

.menu { position: fixed; inset: auto; display: flex; flex-direction: column; width: 270px; max-width: calc(100vw - 16px); margin: 0; padding: 5px; color: inherit; }
.menu > input { flex: none; margin-bottom: 4px; }
.menu [role="listbox"] { overflow: auto; outline: none; }
.menu h3 { padding: 8px 8px 3px; }
.menu [role="option"] { display: flex; gap: 8px; align-items: center; min-height: var(--control); padding: 3px 8px; border-radius: var(--radius); cursor: pointer; }
.menu [role="option"] > span { overflow: hidden; flex: 1; text-overflow: ellipsis; white-space: nowrap; }
.menu [role="option"] > small { overflow: hidden; max-width: 50%; color: var(--quiet); font-size: 11px; text-overflow: ellipsis; white-space: nowrap; }
.menu [role="option"] > svg { color: var(--quiet); }
.menu [aria-selected="true"] { background: var(--chosen); }
.menu [aria-disabled="true"] { opacity: 0.45; cursor: default; }
`;
