// Many files do not say what their unit is, or which way is up.
import { Vector3 } from 'three';
import type { Editor } from '../../edit/editor.ts';
import { boxAround, footOf, standAt } from '../../edit/nodes.ts';
import { turnAbout } from '../../edit/transform.ts';
import { ModelInstance, type Node } from '../../index.ts';
import { attempt } from '../../widgets/actions.ts';
import { button, element } from '../../widgets/dom.ts';
import { setText, titleOf, titleOfAll } from '../../widgets/words.ts';
import { lengths } from '../ui/format.ts';
import { ABSURD } from '../ui/units.ts';
import { showBanner } from './banner.ts';
import type { Picture } from './picture/picture.ts';

const METRES = { mm: 0.001, cm: 0.01, in: 0.0254, ft: 0.3048, m: 1 };
/** A model fits a view if its length is between these shares of the view's depth. */
const [SPECK, GIANT] = [0.005, 3];

const sidesOf = (node: Node): number[] => boxAround([node], true).getSize(new Vector3()).toArray();

/** `depth` is that of the view, if there is anything else in it to compare the model with. */
export function isOddlySized(node: Node, depth?: number): boolean {
  const length = Math.max(...sidesOf(node));
  if (depth !== undefined) return length > GIANT * depth || (length > 0 && length < SPECK * depth);
  return length >= (node.get(ModelInstance)?.model?.format === 'stl' ? ABSURD.stl : ABSURD.other);
}

/** Offers to take a model's numbers in another unit, or to stand it up. Its foot stays where it is. */
export function offerUnits(editor: Editor, picture: Picture, node: Node): void {
  const asGiven = new Vector3(...node.scale);
  const text = element('span');
  const choice = (label: string, verb: string, change: () => unknown): HTMLElement => {
    const run = (): void => {
      const foot = footOf(boxAround([node], true)).toArray();
      editor.edit(`${verb} ${titleOfAll([node])}`, () => {
        change();
        standAt(node, foot);
      });
      picture.frame([node]);
    };
    return button({ class: 'text' }, () => attempt(picture.root, run), label);
  };
  const choices = [
    ...Object.entries(METRES).map(([unit, metres]) =>
      choice(unit, 'Resize', () => node.setScale(...asGiven.clone().multiplyScalar(metres).toArray())),
    ),
    choice('Stand it up', 'Stand up', () => turnAbout([node], new Vector3(), new Vector3(1, 0, 0), -Math.PI / 2)),
  ];
  const banner = showBanner(picture.root, 'units', 'It is right', text, element('div', {}, ...choices));
  const follow = (): void => {
    if (!editor.selection.includes(node)) banner.remove();
    if (!banner.isConnected) stop();
    else setText(text, `${titleOf(node)} measures ${lengths(...sidesOf(node))}. Is its file in another unit?`);
  };
  const stop = editor.listen(follow);
  follow();
}
