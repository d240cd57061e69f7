// The light of lightning, as the sky, the fog and surfaces take it.
import { renderGroup, uniform, vec3 } from 'three/tsl';
import { type Node, Vector3, Vector4 } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { cloudBase } from '../clouds.ts';
import { courseIn } from '../courses.ts';
import { flashesAt } from '../lightning.ts';

export const LIGHTNING_COLOR: Vec3 = [1, 0.97, 1.06];
/** In metres: a strike this far off gives half the light of one overhead. */
const HALVED = 2500;

/** What matt white shows in the open, exposed. With no sky it is 1, as for `Fog`. */
export function whiteIn({ surroundings, engine }: PartTools, sector: View['sector']): Vector3 {
  const sky = surroundings.skyOver(sector);
  if (!sky) return new Vector3(1, 1, 1).multiplyScalar(engine.observer.adaptation);
  return new Vector3(...sky.white).multiplyScalar(surroundings.of(sector).values.exposure / sky.exposure);
}

export class FlashUniform {
  /** Towards where it leaves the cloud, and how many times the light of the hour it adds. */
  readonly node = uniform(new Vector4(0, 1, 0, 0)).setGroup(renderGroup);

  enter(tools: PartTools, view: View): void {
    const [{ engine }, head, { value }] = [tools, judgedFrom(view), this.node];
    const course = courseIn(engine, view.sector ?? null, true);
    value.w = 0;
    const [flash] = course ? flashesAt(course, engine.clock.time, head) : [];
    if (!course || !flash) return;
    const top = cloudBase(course.values, course.at(engine.clock.time).gloom);
    const way = new Vector3(flash.point[0], top, flash.point[2]).sub(new Vector3(...head));
    const light = flash.brightness / (1 + way.lengthSq() / HALVED ** 2);
    // It is drawn as the eye takes it: about as bright by day as by night.
    value.set(...way.normalize().toArray(), (0.33 * light) / (whiteIn(tools, view.sector).y + 3e-4));
  }

  /** What multiplies the colour of cloud or fog in a direction. */
  gainAlong(direction: Node<'vec3'>): Node<'vec3'> {
    const off = direction.dot(this.node.xyz).oneMinus().max(0);
    const glow = off.mul(30).add(1).reciprocal().mul(3.5).add(0.15);
    return vec3(...LIGHTNING_COLOR)
      .mul(glow.mul(this.node.w))
      .add(1);
  }
}
