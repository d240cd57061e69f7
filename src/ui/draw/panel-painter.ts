import type { Node } from '../../core/node.ts';
import { type Face, isSame } from '../panels/surface/face.ts';
import { KEYBOARD } from '../panels/surface/keyboard.ts';
import { COLORS, FONTS, SIZES } from '../panels/theme.ts';
import { Brush, inset } from './panel-brush.ts';
import { paintScrollbar, paintWidget } from './panel-widgets.ts';

const KEY_ICONS = {
  shift: 'shift',
  backspace: 'backspace',
  enter: 'enter',
  left: 'left',
  right: 'shut',
  hide: 'open',
} as const;

function paintBar(brush: Brush, face: Face): void {
  const { model, layout, closeButton } = face;
  const { node, values } = model;
  const [bar, middle] = [{ x: 0, y: 0, width: layout.width, height: SIZES.bar }, SIZES.bar / 2];
  const state = face.stateOf({ part: 'bar', node });
  brush.fill(bar, 0, { idle: COLORS.bar, hovered: COLORS.control, pressed: COLORS.chosen }[state]);
  let end = layout.width - 4;
  for (const part of ['close', 'bar'] as const) {
    if (part === 'close' ? !closeButton : !values.movable) continue;
    end -= 32;
    const button = { x: end, y: 4, width: 32, height: 32 };
    if (part === 'close' && face.stateOf({ part, node }) !== 'idle') brush.fill(button, 9, COLORS.hover);
    if (isSame(face.focus, { part, node })) brush.outline(button, 9, COLORS.accent, 2);
    brush.icon(part === 'close' ? 'close' : 'grip', end + 16, middle, COLORS.quiet);
  }
  brush.text(values.title, SIZES.padding, middle, { font: FONTS.strong, width: end - 4 - SIZES.padding });
}

/** The widgets that are at least partly in sight. */
export function nodesInSight(face: Face): Node[] {
  const { body, boxes } = face.layout;
  const top = body.y + face.scroller(face.model.node).offset;
  return [...boxes].filter(([, { y, height }]) => y + height > top && y < top + body.height).map(([node]) => node);
}

export function paintWindow(canvas: OffscreenCanvas, face: Face): void {
  const { model, layout, words } = face;
  const brush = new Brush(canvas, layout, words, model.rightToLeft);
  const whole = { x: 0, y: 0, width: layout.width, height: layout.height };
  brush.fill(whole, 0, COLORS.surface);
  if (model.hasBar) paintBar(brush, face);
  brush.within(layout.body, () => {
    for (const node of nodesInSight(face)) paintWidget(brush, face, node);
  });
  paintScrollbar(brush, face, model.node);
  const hasFocus = isSame(face.focus, { part: 'nothing', node: model.node });
  brush.outline(whole, SIZES.corner, hasFocus ? COLORS.accent : COLORS.line, hasFocus ? 2 : 1);
}

export function paintKeyboard(canvas: OffscreenCanvas, face: Face): void {
  const { typing, model, words } = face;
  const brush = new Brush(canvas, KEYBOARD, words, false);
  const whole = { x: 0, y: 0, ...KEYBOARD };
  brush.fill(whole, 0, COLORS.surface);
  brush.outline(whole, SIZES.corner, COLORS.line, 1);
  for (const key of typing?.keys ?? []) {
    const { name } = key;
    const state = face.stateOf({ part: 'key', node: model.node, key: name });
    const isLit = name === 'enter' || (name === 'shift' && typing?.shift);
    const idle = name.length > 1 ? COLORS.bar : COLORS.control;
    const fills = isLit ? { idle: COLORS.accent, hovered: COLORS.accentHover } : { idle, hovered: COLORS.hover };
    brush.fill(state === 'pressed' ? inset(key, 1) : key, 8, { ...fills, pressed: COLORS.chosen }[state]);
    if (state === 'hovered') brush.outline(key, 8, COLORS.accent, 1.5);
    const color = isLit && state !== 'pressed' ? COLORS.onAccent : COLORS.text;
    const [x, y] = [key.x + key.width / 2, key.y + key.height / 2];
    if (name in KEY_ICONS) brush.icon(KEY_ICONS[name as keyof typeof KEY_ICONS], x, y, color);
    else
      brush.text(typing?.letterOf(name) ?? name, x, y, {
        color,
        align: 'center',
        font: name.length > 1 ? FONTS.note : FONTS.key,
      });
  }
}
