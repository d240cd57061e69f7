export const WORKBENCH_CSS = `
/* What the debugger leaves of the page. */
.desk {
  position: fixed; container: desk / inline-size; pointer-events: none; inset: env(safe-area-inset-top) var(--cyclorama-debug-right, env(safe-area-inset-right)) var(--cyclorama-debug-bottom, env(safe-area-inset-bottom)) env(safe-area-inset-left);
}
.bench {
  position: absolute; inset: 0; display: grid;
  grid-template: "top top top" auto "tree picture inspector" minmax(0, 1fr) "tree dock inspector" auto / clamp(210px, 18vw, 300px) minmax(0, 1fr) clamp(270px, 22.5vw, 340px);
}
.bench > :not(.picture) { border: 0 solid var(--line); background: var(--surface); pointer-events: auto; }
.bench > .top { display: grid; grid-area: top; grid-template-columns: minmax(0, 1fr) auto minmax(max-content, 1fr); gap: 8px; align-items: center; padding: 6px 8px; border-bottom-width: 1px; --control: 32px; }
.bench > .tree { grid-area: tree; border-right-width: 1px; }
.bench > .inspector { grid-area: inspector; border-left-width: 1px; }
.bench > .dock { grid-area: dock; border-top-width: 1px; }
.bench > .picture { position: relative; grid-area: picture; overflow: hidden; }
.top > div { display: flex; gap: 6px; align-items: center; min-width: 0; }
.top > div:last-child { justify-content: flex-end; }
.top h2 { overflow: hidden; padding: 0 6px; text-overflow: ellipsis; white-space: nowrap; }
.top .state { color: var(--quiet); white-space: nowrap; }
.top button.playing { background: #5fe08e26; color: var(--good); }
.bar { display: flex; flex: none; gap: 2px; align-items: center; user-select: none; }
.bar hr { height: 18px; margin: 0 3px; border: 0; border-left: 1px solid var(--line); }
.bar button.narrow { min-width: calc(var(--control) * 0.6); }
.bar button.narrow svg { width: 13px; }
.dock > [role="tabpanel"] { flex: none; height: min(232px, 36vh); }
.dock.tall > [role="tabpanel"] { height: 62vh; }
.dock.shut > [role="tabpanel"] { display: none; }
.dock.shut [role="tab"] { background: none; color: var(--text); }

.tools { position: absolute; top: 8px; left: 50%; width: max-content; max-width: calc(100% - 12px); flex-wrap: wrap; justify-content: center; padding: 3px; translate: -50% 0; pointer-events: auto; --control: 32px; }
.cover { position: absolute; inset: 0; pointer-events: auto; touch-action: none; user-select: none; }
.cover.tried { pointer-events: none; }
.cover:is(.tried, .marks) .badges { display: none; }
.cover.marks { cursor: crosshair; }
.cover:not(.keyed) { outline: none; }
.cover.keyed:focus::after { position: absolute; top: 50%; left: 50%; color: white; content: "+"; font-size: 22px; line-height: 0; text-shadow: 0 0 3px black; translate: -50% -1px; }
.cover > svg { position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none; }
.hint { position: absolute; bottom: 10px; left: 50%; width: max-content; max-width: 92%; padding: 7px 13px; translate: -50% 0; }
.frames { stroke: var(--accent); stroke-width: 1.5; }
.badge { position: absolute; display: grid; place-content: center; width: var(--control); height: var(--control); margin: calc(var(--control) / -2); border-radius: 50%; background: #14161ab0; cursor: pointer; }
.readout { fill: white; stroke: #14161a; stroke-width: 4; font-weight: 600; paint-order: stroke; }
:is(.grip, .marking) { filter: drop-shadow(0 0 1px #000c); }
:is(.grip, .marking) .line { stroke-width: 2.5; }
:is(.grip, .marking) .solid { fill: currentColor; stroke: none; }
.marking { color: #ffb020; }
.grip { color: #f4f5f7; cursor: grab; }
.grip.axis-0 { color: #f2736b; }
.grip.axis-1 { color: #7ed67a; }
.grip.axis-2 { color: #6ea4ff; }
.grip[data-grip*="across"] .solid { opacity: 0.6; }
.grip .reach { stroke: none; stroke-width: calc(var(--control) * 0.55); pointer-events: stroke; }
.grip[data-grip*="across"] .reach { stroke-width: 4; }
.grip .solid { pointer-events: fill; }
.gizmo .grip:is(:hover, .held) { color: #ffd95e; }
.gizmo.dragging .grip:not(.held) { opacity: 0.15; }

.slides { display: flex; min-width: 0; }
.slides .side { display: flex; flex-direction: column; gap: 6px; padding: 10px; }
.slides .side button { justify-content: flex-start; }
.slides .empty { align-self: center; margin: auto; }
.tall .slides ol { flex-wrap: wrap; }
.slides ol { display: flex; gap: 10px; align-content: flex-start; padding: 10px 10px 10px 0; overflow: auto; }
.slides li { display: flex; flex: none; flex-direction: column; gap: 5px; width: 168px; }
.slides li > div { display: flex; justify-content: space-between; color: var(--quiet); }
.slides .thumb { position: relative; overflow: hidden; height: 84px; background: var(--sunk); color: var(--quiet); }
.slides .thumb canvas { position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none; }
.slides .thumb:focus-visible { outline-offset: 1px; }
.slides .thumb span { position: absolute; bottom: 4px; left: 4px; overflow: hidden; max-width: 95%; padding: 1px 6px; border-radius: 5px; background: #14161ad0; color: var(--text); font-size: 12px; text-overflow: ellipsis; }

.shell .notice { inset: 108px 0 auto; }
dialog.surface { width: min(440px, 100vw - 24px); padding: 18px; color: inherit; overflow-wrap: anywhere; }
dialog::backdrop { background: #0007; }
dialog h2 { margin-bottom: 6px; font-size: 15px; }
dialog input { margin: 12px 0 4px; --control: 34px; }
dialog .answers { display: flex; flex-wrap: wrap; gap: 8px; justify-content: flex-end; margin-top: 14px; --control: 34px; }
.banner { position: absolute; left: 50%; display: flex; gap: 4px 10px; align-items: center; width: max-content; max-width: 94%; padding: 5px 5px 5px 13px; translate: -50% 0; pointer-events: auto; }
.banner button { flex: none; color: var(--text); }
.banner.changed { top: 54px; color: var(--warning); }
.banner.units { bottom: 10px; display: grid; grid-template-columns: 1fr auto; padding-bottom: 10px; overflow-wrap: anywhere; }
.banner.units > div { display: flex; flex-wrap: wrap; grid-row: 2; gap: 4px; }

@media (pointer: coarse) { .bench > .top, .tools { --control: 40px; } }
@container desk (max-width: 1000px) {
  .bench { grid-template: "top top" auto "picture picture" minmax(0, 1fr) "dock dock" auto "tree inspector" 36% / 45% minmax(0, 1fr); }
  .bench > :is(.tree, .inspector) { border-width: 1px 0 0; }
  .bench > .inspector { border-left-width: 1px; }
  .dock > [role="tabpanel"] { height: min(232px, 26vh); }
  .dock.tall > [role="tabpanel"] { height: 40vh; }
  .top .state { display: none; }
}
@container desk (max-width: 640px) {
  .bench > .top { display: flex; justify-content: space-between; gap: 0; overflow-x: auto; padding: 4px; }
  .bench { grid-template-columns: 38% minmax(0, 1fr); }
  .top > div { flex: none; gap: 2px; }
  .top :is(h2, .spare), .top button.text:has(svg) span { display: none; }
}
`;
