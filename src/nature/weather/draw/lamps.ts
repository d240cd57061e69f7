// The few lights that matter most to what falls near the head.
import { renderGroup, uniformArray, vec3 } from 'three/tsl';
import { MathUtils, Matrix4, type Node, Vector3, Vector4 } from 'three/webgpu';
import type { PlacedLight } from '../../../render/lighting/shadow-views.ts';
import { square } from '../../../render/lighting/shadow-views.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';

const MOST = 4;
/** In metres, to each side of the head. */
const REACH = 32;

export class Lamps {
  /** For each: its place and range; its colour; its axis and the cosine of its cone. */
  readonly #vectors = Array.from({ length: 3 * MOST }, () => new Vector4());
  readonly #array = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
  #chosen: { key: string; lights: PlacedLight[] } = { key: '', lights: [] };

  enter({ lights, slots, surroundings }: PartTools, view: View): void {
    const [head, sector] = [new Vector3(...judgedFrom(view)).round(), view.sector ?? null];
    const key = `${lights.placed.version} ${sector?.serial} ${head.toArray()}`;
    if (key !== this.#chosen.key) {
      // Not those in this view, which would differ from wall to wall.
      const around = {
        ...square(REACH),
        pose: new Matrix4().setPosition(head),
        orthographic: true,
        near: -REACH,
        far: REACH,
      };
      const worth = ({ intensity, position }: PlacedLight): number =>
        intensity / (position.distanceToSquared(head) + 25);
      const all = lights.placed
        .reaching(sector, [around])
        .filter(({ type, scope }) => !scope && (type === 'point' || type === 'spot'));
      this.#chosen = { key, lights: all.sort((a, b) => worth(b) - worth(a)).slice(0, MOST) };
    }
    const { exposure } = surroundings.of(sector).values;
    for (let index = 0; index < MOST; index++) {
      const [light, [place, color, cone]] = [this.#chosen.lights[index], this.#vectors.slice(3 * index)];
      color.setScalar(0);
      place.w = 1;
      if (!light) continue;
      const [{ x, y, z }, m] = [light.position, light.pose.elements];
      place.set(x - slots.origin[0], y - slots.origin[1], z - slots.origin[2], light.range || 1e6);
      color.set(...light.color, 0).multiplyScalar(MathUtils.clamp(light.intensity * exposure, 0, 1e6));
      cone.set(-m[8], -m[9], -m[10], light.type === 'spot' ? Math.cos(light.outerAngle) : -2);
    }
  }

  /** Exposed lux, with no shadows. Call it within a `Fn`. */
  at(point: Node<'vec3'>): Node<'vec3'> {
    const sum = vec3(0).toVar();
    for (let index = 0; index < MOST; index++) {
      const [place, color, cone] = [0, 1, 2].map(
        (row) => this.#array.element(3 * index + row) as unknown as Node<'vec4'>,
      );
      const away = point.sub(place.xyz).toVar();
      const distance = away.length().max(1e-3).toVar();
      const within = distance
        .div(place.w)
        .oneMinus()
        .mul(3)
        .saturate()
        .mul(away.dot(cone.xyz).div(distance).sub(cone.w).mul(12).saturate());
      sum.addAssign(color.rgb.mul(within).div(distance.pow2().add(0.3)));
    }
    return sum;
  }
}
