import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { OwnFields } from '../core/overrides.ts';
import type { World } from '../core/world.ts';
import type { Observer } from '../scene/observer.ts';
import { localFor, placementOf } from '../scene/placement.ts';
import { Billboard } from './components.ts';

const UP = new Vector3(0, 1, 0);

function eyeOf({ display, camera }: Observer): Vector3 | null {
  const head = display?.head();
  return head ? new Vector3(...head) : camera && placementOf(camera).position;
}

/** Turns each `Billboard` to the observer's head. The turn is a private override, so it is never saved or sent. */
export class Billboards {
  readonly #turns = new Map<Node, Quaternion>();

  update(world: World, observer: Observer): void {
    const nodes = world.queryDrawn(Billboard);
    const eye = nodes.length > 0 ? eyeOf(observer) : null;
    for (const node of this.#turns.keys()) if (!eye || !node.alive || !node.drawn(Billboard)) this.#release(node);
    if (!eye) return;
    for (const node of nodes) {
      const placement = placementOf(node);
      const { position } = placement;
      const target = node.drawn(Billboard)?.upright ? eye.clone().setY(position.y) : eye;
      const rotation = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(target, position, UP));
      const turn = localFor(node, { ...placement, rotation })?.rotation;
      const last = this.#turns.get(node);
      if (!turn || (last && Math.abs(last.dot(turn)) > 1 - 1e-12)) continue;
      this.#turns.set(node, turn);
      node.override({ rotation: turn.toArray() });
    }
  }

  #release(node: Node): void {
    this.#turns.delete(node);
    if (!node.alive) return;
    const { overrides } = node.store;
    const { rotation: _, ...others } = overrides.get(node, OwnFields) ?? {};
    overrides.put(node, OwnFields, Object.keys(others).length > 0 ? others : undefined);
  }

  dispose(): void {
    for (const node of this.#turns.keys()) this.#release(node);
  }
}
