// Places are in CSS pixels from a window's top corner where reading starts, so that right to left is only a mirroring.
import type { Node } from '../../../core/node.ts';
import type { PanelModel, Widget } from '../model.ts';
import { FONTS, SIZES } from '../theme.ts';
import type { Line, Words } from './words.ts';

export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A widget's place while the window is not scrolled. */
export interface Box extends Rect {
  readonly widget: Widget;
  /** Its text or its label, where that wraps. */
  readonly lines: readonly Line[];
  /** The height of the label above its control. */
  readonly above: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Below the title bar. */
  readonly body: Rect;
  readonly contentHeight: number;
  readonly boxes: ReadonlyMap<Node, Box>;
}

/** Between a list's edge and its rows. */
export const LIST_INSET = 4;
export const FIELD_INSET = 10;
export const SWITCH = { width: 36, height: 20 };

export function contains({ x, y, width, height }: Rect, px: number, py: number): boolean {
  return px >= x && px < x + width && py >= y && py < y + height;
}

export function controlOf({ x, y, width, height, above }: Box): Rect {
  return { x, y: y + above, width, height: height - above };
}

export function fontOf(widget: Widget): string {
  if (widget.kind === 'text') return FONTS[widget.values.style];
  return widget.kind === 'button' && widget.values.primary ? FONTS.strong : FONTS.body;
}

function measure(widget: Widget, width: number, words: Words): Pick<Box, 'height' | 'lines' | 'above'> {
  const wrapped = (text: string, inset: number, least: number) => {
    const lines = words.wrap(text, fontOf(widget), width - inset);
    return { lines, above: 0, height: least + (lines.length - 1) * SIZES.line };
  };
  const under = (hasLabel: boolean, height: number) => {
    const above = hasLabel ? SIZES.label : 0;
    return { lines: [], above, height: above + height };
  };
  switch (widget.kind) {
    case 'group':
      return under(false, 0);
    case 'text':
      return wrapped(widget.values.text, 0, SIZES.line);
    case 'image':
      return under(false, widget.values.height);
    case 'button':
      return wrapped(widget.values.label, 16, SIZES.control);
    case 'toggle':
      return wrapped(widget.values.label, SWITCH.width + SIZES.gap, SIZES.row);
    case 'slider':
      return under(true, SIZES.line);
    case 'progress':
      return under(true, 6);
    case 'input':
      return under(widget.values.label !== '', SIZES.control);
    default:
      return under(widget.values.label !== '', widget.values.rows * SIZES.row + 2 * LIST_INSET);
  }
}

/** Widgets that are as they were `before` are not measured again. */
export function layOut({ values, widgets, hasBar }: PanelModel, words: Words, before?: Layout): Layout {
  const { padding, gap } = SIZES;
  const boxes: Box[] = [];
  // Each of these returns the height that it took.
  const column = (some: readonly Widget[], x: number, y: number, width: number): number =>
    Math.max(some.reduce((down, widget) => down + place(widget, x, y + down, width) + gap, 0) - gap, 0);
  const row = (some: readonly Widget[], x: number, y: number, width: number): number => {
    const each = Math.max((width - gap * (some.length - 1)) / some.length, 1);
    const cells = some.map((widget, index) => {
      const first = boxes.length;
      return { first, height: place(widget, x + index * (each + gap), y, each), end: boxes.length };
    });
    const tallest = Math.max(0, ...cells.map(({ height }) => height));
    // Their feet line up, so that a button stands beside a field and not beside its label.
    for (const { first, end, height } of cells)
      for (let i = first; i < end; i++) boxes[i] = { ...boxes[i], y: boxes[i].y + tallest - height };
    return tallest;
  };
  const place = (widget: Widget, x: number, y: number, width: number): number => {
    if (widget.kind === 'group') return { row, column }[widget.values.direction](widget.children, x, y, width);
    const old = before?.boxes.get(widget.node);
    const size = old?.widget.values === widget.values && old.width === width ? old : measure(widget, width, words);
    boxes.push({ ...size, widget, x, y, width });
    return size.height;
  };
  const { width, maxHeight } = values;
  const top = hasBar ? SIZES.bar : 0;
  const contentHeight = column(widgets, padding, top + padding, width - 2 * padding) + 2 * padding;
  const height = Math.min(top + contentHeight, maxHeight);
  const body = { x: 0, y: top, width, height: height - top };
  return { width, height, body, contentHeight, boxes: new Map(boxes.map((box) => [box.widget.node, box])) };
}
