// How each kind of widget is painted. It follows the page's style sheet.
import type { Node } from '../../core/node.ts';
import { clamp, percentOf, readingOf, shareOf } from '../panels/edits.ts';
import type { Kind, Widget } from '../panels/model.ts';
import { type Face, indentOf } from '../panels/surface/face.ts';
import { type Box, controlOf, FIELD_INSET, fontOf, LIST_INSET, type Rect, SWITCH } from '../panels/surface/layout.ts';
import { COLORS, DISABLED_OPACITY, FONTS, SIZES } from '../panels/theme.ts';
import { type Brush, inset, type TextStyle } from './panel-brush.ts';

interface Easel {
  readonly brush: Brush;
  readonly face: Face;
  readonly box: Box;
  /** The box less its label. */
  readonly area: Rect;
  readonly state: ReturnType<Face['stateOf']>;
  readonly focused: boolean;
}

function paintLines({ brush, box }: Easel, x: number, style: TextStyle): void {
  const top = box.y + (box.height - (box.lines.length - 1) * SIZES.line) / 2;
  for (const [index, { text, rightToLeft }] of box.lines.entries())
    brush.text(text, x, top + index * SIZES.line, { font: fontOf(box.widget), rightToLeft, ...style });
}

function paintLabel({ brush, box }: Easel, label: string, reading: string = ''): void {
  const y = box.y + SIZES.line / 2;
  const taken = reading ? brush.words.width(reading, FONTS.body) + SIZES.gap : 0;
  brush.text(label, box.x, y, { width: box.width - taken });
  brush.text(reading, box.x + box.width, y, { align: 'end', color: COLORS.quiet });
}

function paintRing({ brush, focused }: Easel, around: Rect, radius: number): void {
  if (focused) brush.outline(inset(around, -4), radius + 4, COLORS.accent, 2);
}

function dot(x: number, y: number, size: number): Rect {
  return { x: x - size / 2, y: y - size / 2, width: size, height: size };
}

export function paintScrollbar(brush: Brush, face: Face, node: Node): void {
  const scroller = face.scroller(node);
  const isIdle = face.stateOf({ part: 'scrollbar', node }) === 'idle';
  if (scroller.most > 0) brush.fill(scroller.thumb(face.areaOf(node)), 2.5, isIdle ? COLORS.edge : COLORS.accent);
}

function paintRows(easel: Easel, { node, values, outline }: Widget<'list' | 'tree'>): void {
  const { brush, face, area } = easel;
  const { offset, most } = face.scroller(node);
  const inner = inset(area, LIST_INSET);
  const width = inner.width - (most > 0 ? 8 : 0);
  paintLabel(easel, values.label);
  brush.fill(area, 9, COLORS.well);
  brush.within(inner, () => {
    const first = Math.floor(offset / SIZES.row);
    for (const [index, entry] of outline.rows.slice(first, first + values.rows + 1).entries()) {
      const row = { x: inner.x, y: inner.y + (first + index) * SIZES.row - offset, width, height: SIZES.row };
      const [onRow, onTwisty] = (['row', 'twisty'] as const).map(
        (part) => face.stateOf({ part, node, entry }) !== 'idle',
      );
      if (first + index === outline.chosen) brush.fill(row, 6, COLORS.chosen);
      else if (onRow) brush.fill(row, 6, COLORS.control);
      const [start, middle] = [area.x + indentOf(entry, area.width), row.y + SIZES.row / 2];
      if (onTwisty) brush.fill(dot(start + 11, middle, 22), 6, COLORS.hover);
      if (entry.children > 0) brush.icon(outline.isOpen(entry) ? 'open' : 'shut', start + 11, middle, COLORS.quiet);
      const x = start + (outline.isTree ? 22 : 6);
      brush.text(entry.label, x, middle, { width: row.x + width - 8 - x });
    }
  });
  paintScrollbar(brush, face, node);
  if (easel.focused) brush.outline(area, 9, COLORS.accent, 2);
}

const PAINTERS: { readonly [K in Exclude<Kind, 'group'>]: (easel: Easel, widget: Widget<K>) => void } = {
  text({ brush, face, box }, widget) {
    const style = { font: fontOf(widget), color: widget.values.style === 'note' ? COLORS.quiet : COLORS.text };
    for (const [index, { text, rightToLeft }] of box.lines.entries()) {
      const [y, contrary] = [box.y + (index + 0.5) * SIZES.line, rightToLeft !== face.model.rightToLeft];
      if (y < 0 || y > face.layout.height + SIZES.line) continue;
      brush.text(text, box.x + (contrary ? box.width : 0), y, {
        ...style,
        rightToLeft,
        align: contrary ? 'end' : 'start',
      });
    }
  },

  image: ({ brush, box }) => brush.erase(box, 8),

  button(easel, { values: { primary } }) {
    const { brush, box, state } = easel;
    const fills = primary
      ? { idle: COLORS.accent, hovered: COLORS.accentHover }
      : { idle: COLORS.control, hovered: COLORS.hover };
    brush.fill(box, 9, { ...fills, pressed: COLORS.chosen }[state]);
    if (state !== 'idle') brush.outline(box, 9, primary ? COLORS.text : COLORS.accent, 1.5);
    const color = primary && state !== 'pressed' ? COLORS.onAccent : COLORS.text;
    paintLines(easel, box.x + box.width / 2, { color, align: 'center' });
    paintRing(easel, box, 9);
  },

  toggle(easel, { values: { value } }) {
    const { brush, box, state } = easel;
    const track = { x: box.x + box.width - SWITCH.width, y: box.y + (box.height - SWITCH.height) / 2, ...SWITCH };
    if (state !== 'idle') brush.fill({ ...box, x: box.x - 5, width: box.width + 10 }, 9, COLORS.control);
    paintLines(easel, box.x, {});
    brush.fill(track, 10, value ? COLORS.accent : COLORS.edge);
    brush.fill(dot(track.x + (value ? 26 : 10), track.y + 10, 14), 7, value ? COLORS.onAccent : COLORS.text);
    paintRing(easel, track, 10);
  },

  slider(easel, { values }) {
    const { brush, area, state } = easel;
    const [along, middle] = [SIZES.thumb / 2 + shareOf(values) * (area.width - SIZES.thumb), area.y + area.height / 2];
    const track = { ...area, y: middle - 2, height: 4 };
    paintLabel(easel, values.label, readingOf(values));
    brush.fill(track, 2, COLORS.hover);
    brush.fill({ ...track, width: along }, 2, COLORS.accent);
    if (state !== 'idle') brush.fill(dot(area.x + along, middle, 26), 13, `${COLORS.accent}55`);
    brush.fill(dot(area.x + along, middle, SIZES.thumb), SIZES.thumb / 2, COLORS.text);
    paintRing(easel, area, 10);
  },

  progress(easel, { values: { label, value } }) {
    const { brush, area } = easel;
    paintLabel(easel, label, `${percentOf(value)}%`);
    brush.fill(area, 3, COLORS.hover);
    brush.fill({ ...area, width: area.width * clamp(value, 0, 1) }, 3, COLORS.accent);
  },

  list: paintRows,
  tree: paintRows,

  input(easel, { node, values: { label, value, placeholder } }) {
    const { brush, face, area, state } = easel;
    const typing = face.typing?.node === node ? face.typing : null;
    const [contrary, middle] = [face.isContrary(value), area.y + area.height / 2];
    const xOf = (end: number): number => {
      const along = FIELD_INSET - (typing?.slid ?? 0) + brush.words.width(value.slice(0, end), FONTS.body);
      return contrary ? area.x + area.width - along : area.x + along;
    };
    paintLabel(easel, label);
    brush.fill(area, 9, COLORS.well);
    brush.outline(area, 9, typing || state !== 'idle' ? COLORS.accent : COLORS.edge, typing ? 2 : 1);
    brush.within(inset(area, 6), () => {
      const [caret, anchor] = [xOf(typing?.caret ?? 0), xOf(typing?.anchor ?? 0)];
      const line = { y: middle - SIZES.line / 2, height: SIZES.line };
      brush.fill({ ...line, x: Math.min(caret, anchor), width: Math.abs(caret - anchor) }, 0, COLORS.chosen);
      brush.text(value || placeholder, xOf(0), middle, {
        color: value ? COLORS.text : COLORS.quiet,
        align: contrary ? 'end' : 'start',
      });
      if (typing) brush.fill({ ...line, x: caret - 0.75, width: 1.5 }, 0, COLORS.accent);
    });
  },
};

export function paintWidget(brush: Brush, face: Face, node: Node): void {
  const box = face.boxOf(node);
  if (!box || box.widget.kind === 'group') return;
  const { widget } = box;
  const [state, focused] = [face.stateOf({ part: 'control', node }), face.focus?.node === node];
  (PAINTERS[widget.kind] as (easel: Easel, widget: Widget) => void)(
    { brush, face, box, area: controlOf(box), state, focused },
    widget,
  );
  if (!('enabled' in widget.values) || widget.values.enabled) return;
  const veil = Math.round(255 * (1 - DISABLED_OPACITY)).toString(16);
  brush.fill(inset(box, -1), 0, COLORS.surface + veil);
}
