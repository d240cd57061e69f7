import type { Node } from '../../core/node.ts';
import type { Side } from '../../display/immersion/room.ts';
import { immersionOf } from '../../display/immersion.ts';
import { HandModel } from '../../display/xr/hand-model.ts';
import { Rig } from '../../input/rig/components.ts';
import { ownRigs } from '../../input/rig/stand-ins.ts';
import type { Watched } from '../../input/rig/view.ts';
import { living } from '../../scene/placement.ts';
import { DrawnHand } from '../local-components.ts';
import type { HandState } from './service.ts';

/** The wrist, from a rig's hand. Its ray then leaves from under the knuckles, and it touches with its palm. */
const WRIST_AT = [0, 0.03, 0.09] as const;

/** Draws one side's hand below each node that stands for it. */
export class DrawnHands {
  readonly #engine: Watched;
  readonly #side: Side;
  readonly #models = new Map<Node, { model: HandModel; joints?: Float32Array; gestures?: string }>();

  constructor(engine: Watched, side: Side) {
    this.#engine = engine;
    this.#side = side;
  }

  #placesFor({ source }: HandState): Node[] {
    const { world } = this.#engine;
    const asked = world.query(DrawnHand).filter((node) => node.get(DrawnHand)?.side === this.#side);
    // A headset draws its own.
    if (asked.length > 0 || source === 'webxr') return asked;
    const key = `${this.#side}Hand` as const;
    const tracked = ownRigs(world).find((rig) => rig.get(Rig)?.aim === 'tracked');
    const part = living(immersionOf(this.#engine)?.[key] ?? tracked?.get(Rig)?.[key]);
    return part ? [part] : [];
  }

  draw(state: HandState | null): void {
    const places = state ? this.#placesFor(state) : [];
    for (const [node, { model }] of this.#models) {
      if (places.includes(node) && model.root.alive) continue;
      if (model.root.alive) model.root.destroy();
      this.#models.delete(node);
    }
    for (const node of state ? places : []) {
      const { joints, gestures } = state as HandState;
      const shown = this.#models.get(node) ?? { model: this.#spawn(node) };
      const key = JSON.stringify(gestures);
      if (joints !== shown.joints || key !== shown.gestures) shown.model.pose(joints, gestures);
      this.#models.set(node, { model: shown.model, joints, gestures: key });
    }
  }

  #spawn(node: Node): HandModel {
    const model = new HandModel(node, `${this.#side} glove`);
    if (!node.has(DrawnHand)) model.root.setPosition(...WRIST_AT);
    return model;
  }
}
