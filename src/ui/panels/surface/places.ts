import type { Vec2 } from '../../../core/math.ts';
import type { Node } from '../../../core/node.ts';
import { SIZES } from '../theme.ts';
import type { Face } from './face.ts';
import { contains, LIST_INSET, type Rect } from './layout.ts';

const middleOf = ({ x, y, width, height }: Rect): Vec2 => [x + width / 2, y + height / 2];

/** In pixels from the left edge, as `Panels.pointOf` describes. */
export function placeOf(face: Face, node: Node, part: string | number | undefined): Vec2 | null {
  const { model, layout, keyboard, typing, closeButton } = face;
  const widget = model.all.get(node);
  if (!widget) {
    const rect = part === 'close' ? closeButton : { ...layout.body, y: 0, height: layout.body.y };
    return rect?.height ? [face.mirrored(middleOf(rect)[0]), middleOf(rect)[1]] : null;
  }
  if (widget.kind === 'group') return null;
  if (widget.kind === 'input' && part !== undefined) {
    const key = typing?.node === node && typing.keys.find(({ name }) => name === part);
    return key && keyboard ? middleOf({ ...key, x: keyboard.x + key.x, y: keyboard.y + key.y }) : null;
  }
  const area = face.areaOf(node);
  let [x, y] = middleOf(area);
  if (widget.kind === 'slider' && typeof part === 'number') x += (part - 0.5) * (area.width - SIZES.thumb);
  if (widget.outline && part !== undefined) {
    const row = widget.outline.rows.findIndex(({ key }) => key === part);
    y = area.y + LIST_INSET + (row + 0.5) * SIZES.row - face.scroller(node).offset;
  }
  return contains(area, x, y) && contains(layout.body, x, y) ? [face.mirrored(x), y] : null;
}
