import { CARD_WIDTH } from './layout.ts';

export const ROUTES_CSS = `
.routes { display: grid; grid-template: minmax(0, 1fr) auto / minmax(0, 1fr); height: 100%; min-height: 0; }
.routes .field {
  position: relative; overflow: clip; outline: none; touch-action: none; user-select: none; cursor: grab;
  background: radial-gradient(var(--line) 1px, transparent 1.3px) 0 0 / 18px 18px, var(--sunk);
}
.routes .field > .empty { position: absolute; inset: 0; display: grid; place-content: center; pointer-events: none; }
.routes .sheet { position: absolute; width: 0; height: 0; transform-origin: 0 0; }

.routes .card {
  position: absolute; z-index: 1; width: ${CARD_WIDTH}px; border-radius: 9px; background: var(--raised);
  box-shadow: 0 0 0 1px var(--line), 0 3px 10px #0006;
}
.routes .card.selected { box-shadow: 0 0 0 1.5px var(--accent), 0 3px 10px #0006; }
.routes .card button { display: flex; justify-content: start; height: var(--row); padding: 0 12px; border-radius: 0; }
.routes .card .head { width: 100%; height: calc(var(--row) + 5px); border-radius: 9px 9px 0 0; background: var(--hover); color: inherit; font-weight: 600; cursor: move; }
.routes .card.selected .head { background: var(--chosen); }
.routes :is(.head > span, .name, .value) { overflow: hidden; text-overflow: ellipsis; }
.routes .head > small { margin-left: auto; color: var(--quiet); font-size: 11px; font-weight: 400; }
.routes .foot { display: flex; box-shadow: inset 0 1px var(--line); }
.routes .card .foot button { height: calc(var(--row) + 5px); padding: 0 8px; }
.routes .card .foot .add { flex: 1; gap: 4px; border-radius: 0 0 0 9px; color: var(--accent); }
.routes .card .foot .more { justify-content: center; border-radius: 0 0 9px; color: var(--quiet); }
.routes .more[aria-expanded="true"] svg { rotate: 180deg; }
.routes .foot svg { width: 15px; height: 15px; }

.routes .port { position: relative; width: 100%; cursor: crosshair; }
.routes .name { flex: 0 1 auto; }
.routes .value { flex: 1 0 0; min-width: 20px; color: var(--quiet); font-size: 11px; font-variant-numeric: tabular-nums; text-align: right; }
.routes .value.on { color: var(--good); }
.routes .value b { display: block; width: 22px; height: 11px; margin-left: auto; border-radius: 3px; background: currentColor; }
.routes .missing, .routes .missing .value { color: var(--danger); }
.routes .port i { position: absolute; top: calc(50% - 5.5px); width: 11px; height: 11px; border: 2px solid var(--quiet); border-radius: 50%; background: var(--sunk); }
.routes .port i::after { position: absolute; inset: calc(3.5px - var(--row) / 2) -10px; content: ""; }
.routes .port .in { left: -5.5px; }
.routes .port .out { right: -5.5px; }
.routes .port .wired { border-color: var(--accent); background: var(--accent); }
.routes.wiring .port:not(.fits, .held) { opacity: 0.4; }
.routes .port.held { background: var(--chosen); }
.routes .port.fits { background: #5fe08e1f; }
.routes .port.fits i { border-color: var(--good); box-shadow: 0 0 0 3px #5fe08e40; }

.routes .wires { position: absolute; overflow: visible; width: 1px; height: 1px; stroke-width: 2; }
.routes .wire { outline: none; cursor: pointer; }
.routes .grip { stroke: transparent; stroke-width: calc(var(--row) * 0.6); }
.routes .line { stroke: #6d8fc4; }
.routes .wire:hover .line { stroke: var(--accent); stroke-width: 3; }
.routes .wire.selected .line { stroke: var(--warning); stroke-width: 3.5; }
.routes .glow { opacity: 0; stroke: var(--good); stroke-width: 3.5; }
.routes .loose { stroke: var(--text); stroke-dasharray: 2 6; pointer-events: none; }

.routes .bar { display: flex; gap: 2px; align-items: center; padding: 3px 6px 3px 12px; border-top: 1px solid var(--line); }
.routes .bar > button { font-size: 17px; }
.routes .status { display: flex; flex: 1; gap: 6px; align-items: center; min-width: 0; margin-right: 6px; font-size: 12px; line-height: 1.15; }
.routes .status > span:first-child { overflow: hidden; flex: 1; max-height: 3.45em; overflow-wrap: anywhere; }
.routes .status svg { width: 15px; height: 15px; }
.routes .constant, .routes .constant label { display: flex; gap: 6px; align-items: center; }
.routes .constant label { white-space: nowrap; }
.routes .constant .problem { max-width: 180px; }
.routes .status .constant input { width: 96px; }
`;
