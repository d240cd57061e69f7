import { Box3, Matrix4, Vector3 } from 'three';
import { boxAround, topmost } from '../../../edit/nodes.ts';
import { boundsOf, Camera, Cut, Light, Look, type Node } from '../../../index.ts';
import { Veil } from '../../../present/veil.ts';
import { lands } from '../../../scene/land.ts';
import type { Lens } from './lens.ts';
import { setPath, shape, trace } from './svg.ts';

const OUTLINE = Object.freeze([0.25, 0.48, 1]);
/** An outline is made from each mesh's edges. A larger selection gets a box. */
const MOST_OUTLINED = 500;
const MOST_FRAMES = 20;
const AIM_PIXELS = 130;
const UNIT_CUBE = new Box3(new Vector3(-0.5, -0.5, -0.5), new Vector3(0.5, 0.5, 0.5));

function edgesOf({ min, max }: Box3, lens: Lens, matrix = new Matrix4()): string {
  const corner = (bits: number) =>
    lens.pixelOf(
      new Vector3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z).applyMatrix4(matrix),
    );
  return [0, 1, 2, 3, 4, 5, 6, 7]
    .flatMap((bits) => [1, 2, 4].map((bit) => (bits & bit ? trace([corner(bits - bit), corner(bits)]) : '')))
    .join('');
}

/** Shows what is selected: an outline round meshes, the frame of a cut, the aim of a light or a camera. */
export class Highlight {
  readonly root = shape('path', { class: 'frames' });
  readonly #veil = new Veil();
  #nodes: readonly Node[] = [];
  #box: Box3 | undefined;

  show(selection: readonly Node[]): void {
    const tops = topmost(selection);
    let count = 0;
    const isSmall = tops.every((node) => {
      count += node.store.subtree(node.index).length;
      return count <= MOST_OUTLINED && !lands.get(node.store)?.of(node);
    });
    this.#veil.lift();
    this.#nodes = selection.slice(-MOST_FRAMES);
    this.#box = isSmall ? undefined : boxAround(tops);
    for (const node of isSmall ? tops : []) if (boundsOf(node)) this.#veil.lay(node, Look, { outline: OUTLINE });
  }

  draw(lens: Lens): void {
    const frames = this.#nodes.map((node) => {
      if (!node.alive) return '';
      const [matrix, cut] = [new Matrix4().fromArray(node.drawnMatrix), node.get(Cut)];
      if (cut) return edgesOf(UNIT_CUBE, lens, matrix.scale(new Vector3(1, 1, cut.shape === 'box' ? 1 : 0)));
      if (!node.has(Camera) && (node.get(Light)?.type ?? 'point') === 'point') return '';
      const from = new Vector3().setFromMatrixPosition(matrix);
      const to = new Vector3(0, 0, -1)
        .transformDirection(matrix)
        .multiplyScalar(AIM_PIXELS * lens.metresAt(from))
        .add(from);
      return trace([lens.pixelOf(from), lens.pixelOf(to)]);
    });
    setPath(this.root, frames.join('') + (this.#box ? edgesOf(this.#box, lens) : ''));
  }
}
