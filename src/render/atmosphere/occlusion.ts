import { float, Loop, mix, uniform, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { AmbientOcclusion } from '../../scene/atmosphere.ts';
import type { EffectInputs, Pass, PassStep } from '../extensions.ts';
import type { Air } from './air.ts';
import { noiseOf, rayTo } from './rays.ts';

const TAPS = 16;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Close to the eye, the radius shrinks to this many radians. */
const WIDEST = 0.12;
/** The sine below which a neighbour is taken to lie in the surface's own plane. */
const FLAT = 0.1;
/** Pixels on each side that smooth the grain. */
const SMOOTHING = 2;

/** Ambient occlusion from the view's depth. Its taps lie on a disc in the world, which no wall's or eye's axes turn. */
export class OcclusionPass implements Pass {
  readonly name = 'ambientOcclusion';
  readonly reach = WIDEST;
  readonly steps: readonly PassStep[] = [{ name: 'shade', effect: (inputs) => this.#shade(inputs) }];
  readonly #air: Air;
  readonly #intensity = uniform(0);
  readonly #radius = uniform(1);

  constructor(air: Air) {
    this.#air = air;
  }

  enter(values: ComponentValues<typeof AmbientOcclusion> | null): void {
    this.#intensity.value = values?.intensity ?? 0;
    this.#radius.value = values?.radius ?? 1;
  }

  /** How much is hidden, and the logarithm of the distance. */
  #shade(inputs: EffectInputs): Node<'vec3'> {
    const { uv, pose, orthographic, pointAt, uvOf } = inputs;
    const point = pointAt(uv).toVar();
    const normal = normalAt(inputs, point).toVar();
    const ray = rayTo(pose.mul(vec4(point, 1)).xyz, pose, orthographic);
    const toView = (direction: Node<'vec3'>): Node<'vec3'> => vec4(direction, 0).mul(pose).xyz;
    const height = pointAt(vec2(0), float(1)).y.sub(pointAt(vec2(1), float(1)).y);
    const radius = mix(ray.length, height, orthographic).mul(WIDEST).min(this.#radius).toVar();
    const right = toView(ray.direction.cross(vec3(0.001, 1, 0.002)).normalize()).toVar();
    const up = right.cross(toView(ray.direction)).toVar();
    const turn = noiseOf(ray).toVar();
    const hidden = float(0).toVar();
    Loop(TAPS, ({ i }) => {
      const angle = float(i)
        .mul(GOLDEN_ANGLE)
        .add(turn.mul(2 * Math.PI))
        .toVar();
      const out = float(i).add(turn.mul(7).fract()).div(TAPS).mul(radius);
      const offset = pointAt(uvOf(point.add(right.mul(angle.cos()).add(up.mul(angle.sin())).mul(out))))
        .sub(point)
        .toVar();
      const length = offset.length().max(radius.mul(0.01)).toVar();
      const sine = offset.dot(normal).div(length).sub(FLAT).max(0);
      hidden.addAssign(sine.mul(length.div(radius).smoothstep(0.7, 2).oneMinus()));
    });
    // Kept as two parts, since a half float would round the whole too coarsely.
    const stops = ray.length.log2().toVar();
    return vec3(hidden.mul(2 / TAPS), stops.floor(), stops.fract());
  }

  effect({ color, steps, uv, size, pose, orthographic, pointAt }: EffectInputs): Node<'vec3'> {
    const own = steps.shade.toVar();
    const sum = vec2(0).toVar();
    const side = 2 * SMOOTHING + 1;
    Loop(side * side, ({ i }) => {
      const tap = steps.shade.sample(uv.add(vec2(i.mod(side), i.div(side)).sub(SMOOTHING).div(size))).toVar();
      const apart = tap.y.sub(own.y).add(tap.z.sub(own.z)).abs();
      sum.addAssign(vec2(tap.x, 1).mul(apart.smoothstep(0.02, 0.1).oneMinus()));
    });
    const shade = sum.x.div(sum.y).mul(this.#intensity).saturate().mul(color.a.saturate().oneMinus());
    // The light of the fog in front is not shaded.
    const fog = this.#air.along(rayTo(pose.mul(vec4(pointAt(uv), 1)).xyz, pose, orthographic)).rgb;
    return color.rgb.sub(color.rgb.sub(fog).max(0).mul(shade));
  }
}

/** On each axis it goes by the side that is straighter, so that an edge does not tilt it. */
function normalAt({ uv, size, pointAt }: EffectInputs, point: Node<'vec3'>): Node<'vec3'> {
  const [across, down] = [vec2(1, 0), vec2(0, 1)].map((axis) => {
    const [ahead, behind] = [1, -1].map((sign) => {
      const [first, second] = [1, 2].map((pixels) => pointAt(uv.add(axis.mul(sign * pixels).div(size))).toVar());
      const step = first.sub(point).mul(sign).toVar();
      // Past the picture's edge there is no step at all.
      const bend = step.lengthSq().greaterThan(0).select(first.z.mul(2).sub(second.z).sub(point.z).abs(), float(1e30));
      return { step, bend };
    });
    return ahead.bend.lessThan(behind.bend).select(ahead.step, behind.step).normalize();
  });
  return down.cross(across).normalize();
}
