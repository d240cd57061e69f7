import type { Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { type Water, watersOf } from '../../scene/water.ts';
import type { Context } from '../actors/actor.ts';
import { BODY_LOW } from '../jolt/layout.ts';
import type { Solid } from '../solid.ts';
import { Floater } from './floater.ts';
import { type Hull, hullOf } from './hull.ts';
import { waterAt } from './surface.ts';

/** Steps between looks at whether waves or wind have reached what sleeps. */
const STEPS_A_LOOK = 15;

/** Has every dynamic body float. It keeps nothing from step to step, so snapshots need nothing of it. */
export class Floating {
  /** As they are in the present step. */
  waters: readonly Water[] = [];
  readonly #context: Context;
  readonly #floaters = new WeakMap<Solid, Floater>();
  /** By the address of a shape, for as long as some floater has it. */
  readonly #hulls = new Map<number, { hull: Hull; users: number }>();
  readonly #wet = new Set<Floater>();
  #known: readonly { node: Node; sector: Node | null; top: number }[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  floaterOf(solid: Solid): Floater {
    const found = this.#floaters.get(solid);
    if (found) return found;
    const { space } = this.#context;
    const shape = solid.body.GetShape();
    const address = space.api.getPointer(shape);
    const shared = this.#hulls.get(address) ?? { hull: hullOf(space, shape), users: 0 };
    this.#hulls.set(address, shared);
    shared.users++;
    solid.onRemove.add(() => --shared.users > 0 || this.#hulls.delete(address));
    const floater = new Floater(this.#context, solid, shared.hull);
    this.#floaters.set(solid, floater);
    return floater;
  }

  /** Whether the present step has found it in water. */
  isWet(floater: Floater): boolean {
    return this.#wet.has(floater);
  }

  /** Wakes what is or was in water that has changed. With no `changes`, it only notes how things stand. */
  read(changes?: Changes): void {
    const [before, waters] = [this.#known, watersOf(this.#context.world)];
    if (before.length + waters.length === 0) return;
    const now = waters.map(({ node, sector, level, reach }) => ({ node, sector, top: level + reach }));
    this.#known = now;
    if (!changes) return;
    const edits = [...changes.components.values()];
    const changed = [...before, ...now].filter(
      ({ node }) =>
        [before, now].some((list) => list.every((other) => other.node !== node)) ||
        changes.bits[node.index] ||
        edits.some((byNode) => byNode.has(node)),
    );
    for (const { sector, top } of changed)
      for (const solid of this.#below(top)) if (solid.layer.sector === sector && !solid.awake) solid.wake();
  }

  /** The dynamic solids that reach below a height. */
  #below(height: number): Solid[] {
    const { solids, api, origin } = this.#context.space;
    const [floats, top] = [api.HEAPF32, height - origin.y];
    const found: Solid[] = [];
    for (const solid of solids)
      if (solid?.motion === 'dynamic' && floats[(solid.address + BODY_LOW) / 4 + 1] < top) found.push(solid);
    return found;
  }

  beforeStep(): void {
    const { world, steps } = this.#context;
    const waters = watersOf(world);
    this.waters = waters;
    if (this.#wet.size > 0) this.#wet.clear();
    if (waters.length === 0) return;
    const looks = steps % STEPS_A_LOOK === 0;
    for (const solid of this.#below(
      waters.reduce((top, { level, reach }) => Math.max(top, level + reach), -Infinity),
    )) {
      const { awake } = solid;
      const water = (awake || looks) && waterAt(waters, solid.layer.sector, solid.centreOfMass, solid.bounds.min.y);
      if (!water) continue;
      const floater = this.floaterOf(solid);
      if (!(awake || floater.floatsIn(water)) || !floater.immerse(water)) continue;
      if (floater.restless) solid.wake();
      else if (!awake) continue;
      floater.float();
      this.#wet.add(floater);
    }
  }
}
