import { Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Body, Character, Collider } from './components/index.ts';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

export const TOUCH_KINDS = ['body', 'trigger', 'character'] as const;
export type TouchKind = (typeof TOUCH_KINDS)[number];

export interface Touch {
  readonly kind: TouchKind;
  readonly node: Node;
  readonly other: Node;
  /** Undefined where a restore did not find one. */
  solids: readonly (Solid | undefined)[];
  seen: boolean;
}

/** Turns the contacts of each step into events for those that begin and end. It goes by nodes, which outlast their bodies. */
export class Touches {
  /** Oldest first. */
  readonly all = new Set<Touch>();
  readonly #world: World;
  readonly #space: Space;
  readonly #byNode = new Map<Node, Touch[]>();

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
  }

  of(node: Node): Node[] {
    return [...new Set((this.#byNode.get(node) ?? []).map(({ other }) => other).filter(({ alive }) => alive))];
  }

  add(touch: Touch): void {
    this.all.add(touch);
    this.#byNode.set(touch.node, [...(this.#byNode.get(touch.node) ?? []), touch]);
  }

  clear(): void {
    this.all.clear();
    this.#byNode.clear();
  }

  /** `point` is from the origin of physics, and `normal` points away from `other`. */
  note(kind: TouchKind, solid: Solid, other: Solid, point: Vector3, normal: Vector3, speed: number): void {
    const { node } = solid;
    const known = this.#byNode.get(node)?.find((touch) => touch.other === other.node && touch.kind === kind);
    if (known) {
      known.solids = [solid, other];
      known.seen = true;
      return;
    }
    this.add({ kind, node, other: other.node, solids: [solid, other], seen: true });
    const { events } = this.#world;
    const details = {
      other: other.node,
      point: point.clone().add(this.#space.origin).toArray(),
      normal: normal.toArray(),
      speed,
    };
    if (kind === 'trigger') events.emit(Collider.events.entered, { other: other.node }, node);
    else events.emit(kind === 'body' ? Body.events.touched : Character.events.hit, details, node);
  }

  #noteSide(solid: Solid, other: Solid, point: Vector3, normal: Vector3, speed: number): void {
    if (other.layer.role === 'trigger') return;
    if (solid.layer.role === 'trigger') {
      if (!this.#world.store.tree.contains(other.node.index, solid.node.index))
        this.note('trigger', solid, other, point, normal, speed);
    } else if (solid.node.get(Body)?.reportContacts) this.note('body', solid, other, point, normal, speed);
  }

  endStep(): void {
    const space = this.#space;
    for (const { first, second, point, normal, speed } of space.listener.read()) {
      const [a, b] = [space.solidWith(first), space.solidWith(second)];
      if (!a || !b || !Number.isFinite(point[0] + point[1] + point[2] + normal[0] + speed)) continue;
      const [at, towardsSecond] = [new Vector3(...point), new Vector3(...normal)];
      this.#noteSide(b, a, at, towardsSecond, speed);
      this.#noteSide(a, b, at, towardsSecond.negate(), speed);
    }
    for (const touch of this.all) {
      // Jolt forgets the contacts of bodies that sleep, but they have not parted.
      const rests = touch.kind === 'body' && touch.solids.every((solid) => solid?.alive && !solid.awake);
      if (touch.seen || rests) touch.seen = false;
      else this.#end(touch);
    }
  }

  #end(touch: Touch): void {
    const { kind, node, other } = touch;
    const left = (this.#byNode.get(node) ?? []).filter((kept) => kept !== touch);
    this.all.delete(touch);
    if (left.length > 0) this.#byNode.set(node, left);
    else this.#byNode.delete(node);
    if (kind !== 'character')
      this.#world.events.emit(kind === 'body' ? Body.events.parted : Collider.events.exited, { other }, node);
  }
}
