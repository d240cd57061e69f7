// How the wind moves a plant. Lengths are the plant's own, before its scale.
import { float, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { drawn } from './call.ts';
import { MOST_BEND, SWAY_PERIOD } from './layout.ts';

export interface Swaying {
  readonly extent: Node<'vec4'>;
  readonly sway: Node<'float'>;
  /** Its own, from 0 to a whole turn. */
  readonly phase: Node<'float'>;
}

const heightOf = ({ extent }: Swaying): Node<'float'> => extent.y.add(extent.z).max(extent.y).toVar();

/** The angle now of what swings about so many times a second. */
const swing = (hertz: Node<'float'>): Node<'float'> =>
  hertz
    .mul(SWAY_PERIOD)
    .round()
    .mul(drawn.wind.w.div(SWAY_PERIOD))
    .fract()
    .mul(2 * Math.PI);

/** How far the stem has gone at the height `y`, in the plot's axes. It bends as a beam does, or if `straight` just leans. */
export function bend(plant: Swaying, foot: Node<'vec3'>, y: Node<'float'>, straight = false): Node<'vec3'> {
  const { wind, gusts } = drawn;
  const waves = gusts.mul(vec4(foot.x, foot.z, 1, 0)).sin();
  const speed = waves
    .dot(gusts.mul(vec4(0, 0, 0, 1)))
    .add(1)
    .mul(wind.z)
    .max(0)
    .toVar();
  // Leaves fold as the wind rises, so drag grows more slowly than its square.
  const push = speed.mul(speed.sqrt()).mul(plant.sway).toVar();
  const lean = push.div(push.div(MOST_BEND / 1.4).add(1));
  const height = heightOf(plant);
  // A 16 m tree swings about every three seconds, and grass twice in one.
  const rocking = swing(height.inverseSqrt().mul(1.3)).add(plant.phase).toVar();
  const along = rocking.sin().mul(0.35).add(1);
  const across = swing(height.inverseSqrt().mul(0.83)).add(plant.phase.mul(3)).sin().mul(0.25);
  const share = straight ? y.div(height).mul(0.75) : y.div(height).saturate().pow2();
  const level = wind.xy.mul(along).add(vec2(wind.y.negate(), wind.x).mul(across)).mul(lean).toVar();
  return vec3(level.x, level.dot(level).mul(-0.55), level.y).mul(share.mul(height));
}

/** A point of a plant, as its boughs toss and, if it `flutters`, as its leaves do. */
export function stir(plant: Swaying, point: Node<'vec3'>, flutters: boolean): Node<'vec3'> {
  const height = heightOf(plant);
  const strength = drawn.wind.z.min(2).mul(plant.sway.mul(25).min(1)).toVar();
  const out = point.xz.length().toVar();
  const place = point.div(height).toVar();
  const tossing = swing(height.inverseSqrt().mul(2.4))
    .add(place.dot(vec3(9, 13, 7)))
    .add(plant.phase)
    .sin();
  const tossed = point.add(vec3(0, tossing.mul(out.pow2().div(plant.extent.x)).mul(strength).mul(0.05), 0)).toVar();
  if (!flutters) return tossed;
  const shaking = vec3(place.dot(vec3(61, 37, 83)), place.dot(vec3(47, 71, 29)), place.dot(vec3(89, 23, 53)))
    .add(swing(float(2.3)).add(plant.phase))
    .sin();
  return tossed.add(shaking.mul(strength.mul(out.mul(0.04).min(0.05))));
}
