import { Box3, Vector3 } from 'three';
import { Tornado } from '../../nature/weather/components.ts';
import { REACH, whirlAt } from '../../nature/weather/whirl.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { bounded } from '../solid.ts';
import type { Actor, Build, Kind } from './actor.ts';
import { blowOn, dragOn } from './air.ts';
import { type Soft, soft } from './soft.ts';

/** In metres a second. Slower air is left out, so that what lies at its edge may sleep. */
const FELT = 5;

/** A `Tornado`. It drags on every dynamic and soft body, whatever its `windShare`. */
class Whirling implements Actor {
  readonly #build: Build;

  constructor(build: Build) {
    this.#build = build;
  }

  /** It reads its node and values at each step. */
  moved(): boolean {
    return true;
  }

  edit(): boolean {
    return this.#build.node.has(Tornado);
  }

  beforeStep(): void {
    const { context, node } = this.#build;
    const values = node.get(Tornado);
    if (!values || !node.shown) return;
    const [foot, sector, air] = [new Vector3(...node.worldPosition), sectorOf(node), new Vector3()];
    const reach = new Box3(foot.clone(), foot.clone().setY(foot.y + values.height)).expandByScalar(
      REACH * values.radius,
    );
    const sample = (point: Vector3, out: Vector3): boolean =>
      whirlAt(values, out.subVectors(point, foot)).length() > FELT;
    for (const solid of context.space.solidsIn(reach, sector)) {
      if (solid?.layer.sector !== sector || !['dynamic', 'soft'].includes(solid.motion)) continue;
      if (!sample(solid.centreOfMass, air)) continue;
      solid.wake();
      if (solid.motion === 'soft') blowOn(context.actor(soft, solid.node) as Soft, sample);
      else solid.body.AddForce(context.space.scratch.vector(bounded(dragOn(solid, air))));
    }
  }
}

export const tornado: Kind = {
  name: 'tornado',
  components: [Tornado],
  reads: [Tornado],
  wants: (node) => node.has(Tornado),
  build: (build) => new Whirling(build),
};
