import { type Vector2, Vector3 } from 'three';
import type { Editor } from '../../../edit/editor.ts';
import { freeName, homeOf, namesBelow } from '../../../edit/nodes.ts';
import { Measurement, Note } from '../../../present/components.ts';
import { type Anchor, anchorOn, cornerNear, measurePoints, placesOf } from '../../../present/measuring.ts';
import { Label } from '../../../ui/text/components.ts';
import { plainName } from '../../../widgets/words.ts';
import { authoredOver, type Lens } from './lens.ts';
import { disc, setPath, shape, trace } from './svg.ts';

export type MarkingTool = 'distance' | 'angle' | 'label' | 'note';

/** What the user is asked for, click by click. */
export const PROMPTS: Record<MarkingTool, readonly string[]> = {
  distance: ['Click where the distance starts', 'Click where it ends'],
  angle: ['Click a point on one side of the angle', 'Click its corner', 'Click a point on the other side'],
  label: ['Click what the label points at'],
  note: ['Click what the note is about'],
};
const CORNER_PIXELS = 10;

/** The tools that put something on points of the scene's surfaces. */
export class Marking {
  readonly #lines = shape('path', { class: 'line' });
  readonly #dots = shape('path', { class: 'solid' });
  readonly #figure = shape('text', { class: 'readout' });
  readonly root = shape('g', { class: 'marking' }, this.#lines, this.#dots, this.#figure);
  readonly #editor: Editor;
  #points: Anchor[] = [];
  #hover: { anchor: Anchor; isCorner: boolean } | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  get count(): number {
    return this.#points.length;
  }

  clear(): void {
    [this.#points, this.#hover] = [[], undefined];
  }

  /** With `free`, the point does not go to a corner near it. */
  hover(lens: Lens, pixel: Vector2 | null, free: boolean): void {
    const hit = pixel && lens.hitAt(pixel);
    const node = hit && authoredOver(hit);
    const corner = hit && !free ? cornerNear(hit, CORNER_PIXELS * lens.metresAt(new Vector3(...hit.point))) : undefined;
    this.#hover = hit && node ? { anchor: anchorOn(node, corner ?? hit.point), isCorner: !!corner } : undefined;
  }

  /** Takes the point under the pointer. Returns whether that was the last, and the thing is made and selected. */
  take(tool: MarkingTool): boolean {
    if (this.#hover) this.#points.push(this.#hover.anchor);
    if (this.#points.length < PROMPTS[tool].length) return false;
    const [editor, points] = [this.#editor, this.#points];
    const { world } = editor;
    this.clear();
    editor.edit(`Add ${tool === 'angle' ? 'an' : 'a'} ${tool}`, () => {
      const [{ node, point }] = points;
      const parent = homeOf(world);
      const made =
        points.length > 1
          ? world.spawn({ name: freeName(plainName(tool), namesBelow(world, parent)), parent }, Measurement({ points }))
          : world.spawn({ parent: node, position: point }, Label({ text: plainName(tool), behind: 'dim' }));
      editor.select([tool === 'note' ? made.add(Note({ open: true })) : made]);
    });
    return true;
  }

  draw(lens: Lens): void {
    const anchors = [...this.#points, ...(this.#hover ? [this.#hover.anchor] : [])];
    const pixels = (placesOf(anchors, true) ?? []).map((place) => lens.pixelOf(place));
    const last = pixels.at(-1);
    setPath(this.#lines, trace(pixels) + (this.#hover?.isCorner ? disc(last ?? null, 9) : ''));
    setPath(this.#dots, pixels.map((pixel) => disc(pixel, 4)).join(''));
    const text = (last && measurePoints(anchors)?.text) ?? '';
    if (this.#figure.textContent !== text) this.#figure.textContent = text;
    if (last) this.#figure.setAttribute('transform', `translate(${last.x + 16} ${last.y - 12})`);
  }
}
