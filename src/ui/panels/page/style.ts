import { COLORS as C, DISABLED_OPACITY, FONTS, SIZES as S } from '../theme.ts';

const THUMB = `box-sizing: border-box; width: ${S.thumb}px; height: ${S.thumb}px; border: 0; border-radius: 50%; background: ${C.text}`;

export const STYLE = `
* { box-sizing: border-box; margin: 0; min-width: 0; scrollbar-width: thin; scrollbar-color: ${C.edge} transparent }
.layer {
  position: absolute; inset: 0; display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  direction: ltr; color: ${C.text}; color-scheme: dark; font: ${FONTS.body}; line-height: ${S.line}px;
}
.side, .dock, section, .content, .column { display: flex; flex-direction: column; gap: ${S.gap}px }
.side { grid-area: 1 / 1; justify-content: space-between; max-width: 100% }
.left { justify-self: left }
.right { justify-self: right }
.right .dock { align-items: flex-end }
.middle { justify-self: center; justify-content: center }
.middle .dock { align-items: center }
.dock { min-height: 0 }
.narrow { display: flex; flex-direction: column; gap: ${S.gap}px }
.narrow :is(.left, .right) { display: contents }
.narrow :is(.left, .right) > :last-child { order: 1 }
.narrow .right > :first-child { margin-bottom: auto }
.narrow .middle { position: absolute; inset: 0; padding: inherit; justify-self: stretch }
.dock:empty { margin: ${-S.gap / 2}px 0 }

section {
  position: relative; gap: 0; overflow: clip; width: var(--width); max-width: 100%; min-height: ${S.bar}px; max-height: var(--height);
  border-radius: ${S.corner}px; outline: 1px solid ${C.line}; outline-offset: -1px;
  background: ${C.surface}; box-shadow: 0 4px 18px #0004; pointer-events: auto;
}
section.moved { position: absolute; max-height: min(var(--height), 100%) }
section.twin { position: absolute; top: 0; left: 0; clip-path: inset(50%); pointer-events: none }
.bar { display: flex; flex: none; justify-content: flex-end; align-items: center; height: ${S.bar}px; background: ${C.bar}; user-select: none }
.bar.movable { cursor: move; touch-action: none }
h2 { flex: 1; overflow: hidden; padding-inline-start: ${S.padding}px; font: ${FONTS.strong}; line-height: ${S.line}px; text-overflow: ellipsis; white-space: nowrap }
button, input { padding: 0; border: 0; background: none; color: inherit; font: inherit }
.bar button { display: grid; flex: none; place-content: center; width: 32px; height: 32px; margin: 4px; border-radius: 9px; color: ${C.quiet}; cursor: inherit }
.bar button + button { margin-inline-start: -4px }
.bar button:has(.close) { cursor: pointer }
svg { display: block; width: 20px; height: 20px; fill: none; stroke: currentColor; stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round }
svg.grip { stroke-width: 2.4 }
.content { overflow: hidden auto; padding: ${S.padding}px; border-radius: 0 0 ${S.corner}px ${S.corner}px; overscroll-behavior: contain; overflow-wrap: anywhere }
.content > *, .column > * { flex: none }
.row { display: flex; gap: ${S.gap}px; align-items: flex-end }
.row > * { flex: 1 1 16px }
:focus-visible { outline: 2px solid ${C.accent}; outline-offset: 2px }
:is(.content, .bar button, .rows, [type=text]):focus-visible { outline-offset: -2px }
.content :is(.button[aria-disabled], :has(> :disabled, > .rows[aria-disabled]):not(.row, .column)) { opacity: ${DISABLED_OPACITY}; cursor: default }

p { min-height: ${S.line}px; white-space: pre-wrap; unicode-bidi: plaintext }
p.heading { font: ${FONTS.heading}; line-height: ${S.line}px }
p.note { color: ${C.quiet}; font: ${FONTS.note}; line-height: ${S.line}px }
.label { display: flex; gap: ${S.gap}px; justify-content: space-between; height: ${S.label}px; white-space: nowrap }
bdi.label { display: block; width: fit-content; max-width: 100% }
.label:empty { display: none }
bdi.label, .label .words, .rows .words { overflow: hidden; text-overflow: ellipsis }
.reading { flex: none; color: ${C.quiet}; font-variant-numeric: tabular-nums }
canvas { display: block; width: 100%; border-radius: 8px; background: ${C.well}; object-fit: contain }

.button { min-height: ${S.control}px; padding: 8px; border-radius: 9px; background: ${C.control}; white-space: pre-wrap; cursor: pointer }
.primary { background: ${C.accent}; color: ${C.onAccent}; font-weight: 600 }

.toggle { display: flex; gap: ${S.gap}px; justify-content: space-between; align-items: center; padding: 4px 0; cursor: pointer; user-select: none }
[role=switch] { flex: none; width: 36px; height: 20px; padding: 3px; border-radius: 10px; background: ${C.edge}; appearance: none; cursor: inherit }
[role=switch]::before { display: block; width: 14px; height: 14px; border-radius: 50%; background: ${C.text}; content: '' }
[role=switch]:checked { background: ${C.accent} }
[role=switch]:checked::before { margin-inline-start: 16px; background: ${C.onAccent} }

[type=range] {
  --towards: right; --filled: calc(${S.thumb / 2}px + var(--share) * (100% - ${S.thumb}px));
  display: block; width: 100%; height: ${S.line}px; border-radius: 10px; appearance: none; cursor: pointer; touch-action: pan-y;
}
[dir=rtl] [type=range] { --towards: left }
${['::-webkit-slider-runnable-track', '::-moz-range-track']
  .map(
    (track) =>
      `${track} { height: 4px; border-radius: 2px; background: linear-gradient(to var(--towards), ${C.accent} var(--filled), ${C.hover} 0) }`,
  )
  .join('\n')}
::-webkit-slider-thumb { ${THUMB}; margin-top: ${2 - S.thumb / 2}px; appearance: none }
::-moz-range-thumb { ${THUMB} }
[role=progressbar], [role=progressbar] > * { height: 6px; border-radius: 3px; background: ${C.hover} }
[role=progressbar] > * { background: ${C.accent} }

[type=text] { display: block; width: 100%; height: ${S.control}px; padding: 0 9px; border: 1px solid ${C.edge}; border-radius: 9px; background: ${C.well} }
::placeholder { color: ${C.quiet} }

.rows { position: relative; box-sizing: content-box; overflow: hidden auto; border: 4px solid transparent; border-radius: 9px; background: ${C.well}; user-select: none }
.rows::before { display: block; height: var(--length); content: '' }
.rows > * { position: absolute; inset-inline: 0; display: flex; align-items: center; height: ${S.row}px; padding: 0 8px; border-radius: 6px; white-space: nowrap; cursor: pointer }
.rows > [role=treeitem] { padding-inline-start: calc(2px + min(var(--indent), 50%)) }
.twisty { flex: none; padding: 4px 1px; color: ${C.quiet}; visibility: hidden }
[aria-expanded] > .twisty { visibility: inherit }
[dir=rtl] .twisty svg { rotate: 180deg }
section [aria-expanded=true] > .twisty svg { rotate: 90deg }
.rows > [aria-selected=true] { background: ${C.chosen} }

.bar .folder { display: none; cursor: pointer }
.folder[aria-expanded=true] svg { rotate: 180deg }
@container (width < 600px) or (height < 400px) {
  section:not(.twin) .folder { display: grid }
  section:has(.folder[aria-expanded=false]) .content { display: none }
}

@media (hover: hover) {
  .button:hover:not([aria-disabled]), .bar button:has(.close):hover { background: ${C.hover} }
  .primary:hover:not([aria-disabled]) { background: ${C.accentHover} }
  .rows:not([aria-disabled]) > [aria-selected=false]:hover { background: ${C.bar} }
}
.button:active:not([aria-disabled]) { background: ${C.chosen}; color: ${C.text} }
@media (forced-colors: active) {
  .button, .rows { border: 1px solid }
  [role=switch], [type=range] { appearance: auto }
  [role=progressbar] > *, .rows > [aria-selected=true] { background: Highlight; color: HighlightText; forced-color-adjust: none }
}
`;
