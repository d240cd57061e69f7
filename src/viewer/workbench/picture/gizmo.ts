import { Matrix4, Quaternion, Vector2, Vector3 } from 'three';
import type { Editor } from '../../../edit/editor.ts';
import { topmost } from '../../../edit/nodes.ts';
import { pivotOf } from '../../../edit/transform.ts';
import type { Node } from '../../../index.ts';
import { attempt } from '../../../widgets/actions.ts';
import { plainName, titleOfAll } from '../../../widgets/words.ts';
import { type GizmoMode, GRIPS, type Grip, type Snapping, type Stance } from './grips.ts';
import type { Lens } from './lens.ts';
import { setPath, shape } from './svg.ts';

const ARM_PIXELS = 84;
const FREE: Snapping = { metres: 0, degrees: 0, factor: 0 };

/** Handles over the selection, which move, turn and scale it. They are drawn by the page, so they are never in a picture or a save. */
export class Gizmo {
  readonly root = shape('g', { class: 'gizmo' });
  snaps = false;
  readonly snapping: Snapping = { metres: 0.25, degrees: 15, factor: 0.1 };
  /** Whether moves and turns go along the node's own axes. A scale always does. */
  ownAxes = false;
  readonly #editor: Editor;
  readonly #readout = shape('text', { class: 'readout' });
  #mode: GizmoMode | null = null;
  #drawn: { grip: Grip; paths: SVGPathElement[] }[] = [];
  /** The pivot, in the space of the last selected node, so that it keeps up with that at no cost. */
  #anchor: { node: Node; point: Vector3 } | undefined;
  #stance: Stance | undefined;
  #cancel: (() => void) | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** The selection, or what is in it, has changed. */
  outdate(): void {
    this.#anchor = undefined;
  }

  /** Returns whether there was a drag to give up. */
  cancel(): boolean {
    const cancel = this.#cancel;
    cancel?.();
    return cancel !== undefined;
  }

  draw(lens: Lens, mode: GizmoMode | null): void {
    const stance = mode ? this.#stanceIn(lens, mode) : undefined;
    this.#stance = stance;
    if ((stance ? mode : null) !== this.#mode) this.#build(stance ? mode : null);
    for (const { grip, paths } of this.#drawn) {
      const { line = '', solid = '' } = grip.outline(stance as Stance);
      for (const [index, d] of [line + solid, line, solid].entries()) setPath(paths[index], d);
    }
  }

  #stanceIn(lens: Lens, mode: GizmoMode): Stance | undefined {
    const { selection } = this.#editor;
    const node = selection.at(-1);
    if (!node) return undefined;
    if (this.#anchor?.node !== node) {
      const inwards = new Matrix4().fromArray(node.worldMatrix).invert();
      this.#anchor = { node, point: pivotOf(topmost(selection)).applyMatrix4(inwards) };
    }
    const { point } = this.#anchor;
    const [pivot, truePivot] = [node.drawnMatrix, node.worldMatrix].map((matrix) =>
      point.clone().applyMatrix4(new Matrix4().fromArray(matrix)),
    );
    const pixel = lens.pixelOf(pivot);
    if (!pixel || !Number.isFinite(pixel.length())) return undefined;
    const turn = this.ownAxes || mode === 'scale' ? new Quaternion(...node.worldRotation) : new Quaternion();
    const axes = [0, 1, 2].map((axis) => new Vector3().setComponent(axis, 1).applyQuaternion(turn));
    return {
      lens,
      pivot,
      truePivot,
      pixel,
      axes,
      sight: lens.rayAt(pixel).direction,
      reach: ARM_PIXELS * lens.metresAt(pivot),
    };
  }

  #build(mode: GizmoMode | null): void {
    this.cancel();
    this.#mode = mode;
    this.#drawn = (mode ? GRIPS[mode] : []).map((grip) => ({
      grip,
      paths: ['reach', 'line', 'solid'].map((part) => shape('path', { class: part })),
    }));
    const groups = this.#drawn.map(({ grip, paths }) => {
      const group = shape('g', { class: `grip axis-${grip.axis ?? 'all'}`, 'data-grip': grip.name }, ...paths);
      group.addEventListener('pointerdown', (event) => this.#hold(grip, group, event));
      return group;
    });
    this.root.replaceChildren(...groups, this.#readout);
  }

  #hold(grip: Grip, group: SVGGElement, press: PointerEvent): void {
    const [stance, editor] = [this.#stance, this.#editor];
    if (!stance || press.button !== 0 || this.#cancel) return;
    // The picture under it would start to orbit.
    press.preventDefault();
    group.setPointerCapture(press.pointerId);
    const { left, top } = (this.root.ownerSVGElement as SVGSVGElement).getBoundingClientRect();
    const pixelOf = ({ clientX, clientY }: PointerEvent): Vector2 => new Vector2(clientX - left, clientY - top);
    const nodes = topmost(editor.selection);
    const drag = grip.hold(stance, pixelOf(press));
    const gesture = editor.begin(`${plainName(this.#mode ?? '')} ${titleOfAll(nodes)}`);
    const ended = new AbortController();
    const { signal } = ended;
    const end = (finish: () => void) => (): void => {
      ended.abort();
      this.#cancel = undefined;
      this.root.classList.remove('dragging');
      group.classList.remove('held');
      this.#readout.textContent = '';
      attempt(this.root, finish);
    };
    const move = (event: PointerEvent): void => {
      const pixel = pixelOf(event);
      const result = drag(pixel, this.snaps !== (event.ctrlKey || event.metaKey) ? this.snapping : FREE);
      if (!result || event.pointerId !== press.pointerId) return;
      attempt(this.root, () => gesture.update(() => result.change(nodes.filter(({ alive }) => alive))));
      this.#readout.textContent = result.text;
      this.#readout.setAttribute('transform', `translate(${pixel.x + 18} ${pixel.y - 14})`);
    };
    this.#cancel = end(gesture.cancel);
    this.root.classList.add('dragging');
    group.classList.add('held');
    group.addEventListener('pointermove', move, { signal });
    group.addEventListener('pointerup', end(gesture.commit), { signal });
    group.addEventListener('pointercancel', this.#cancel, { signal });
  }
}
