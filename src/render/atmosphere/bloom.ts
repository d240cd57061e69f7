import { float, mix, uniform, vec2, vec3 } from 'three/tsl';
import type { Node, TextureNode } from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { Bloom } from '../../scene/atmosphere.ts';
import type { EffectInputs, Pass, PassStep } from '../extensions.ts';

/** The glow is the mean of three Gaussians, with these deviations as shares of its radius. Each blurs the one before. */
const DEVIATIONS = [1 / 27, 1 / 9, 1 / 3];
/** Taps on each side of the middle, and their spacing in deviations. */
const [TAPS, SPACING] = [7, 0.4];
const WEIGHTS = Array.from({ length: 2 * TAPS + 1 }, (_, tap) => Math.exp(-(((tap - TAPS) * SPACING) ** 2) / 2));
const TOTAL = WEIGHTS.reduce((sum, weight) => sum + weight);
/** One pixel of a sun's glint would otherwise flash over the whole view as it comes and goes. */
const BRIGHTEST = 200;

/** Blurs along great circles about the eye, so that a glow is as wide on one wall as on the next. */
export class BloomPass implements Pass {
  readonly name = 'bloom';
  reach = 0;
  readonly steps: readonly PassStep[];
  readonly #intensity = uniform(0);
  readonly #threshold = uniform(1);
  readonly #radius = uniform(0.1);

  constructor() {
    const blurs = DEVIATIONS.flatMap((share, level): PassStep[] => {
      // A texel is from a quarter to a half of the deviation.
      const scale = (pixel: number): number =>
        Math.min(0.5, 2 ** Math.ceil(Math.log2((2 * pixel) / (this.#radius.value * share))));
      const source = level === 0 ? 'bright' : `glow${level - 1}`;
      // In the other order the glow would be skewed, since the circles that run across converge.
      return [
        { name: `down${level}`, scale, effect: (inputs) => this.#blur(inputs, inputs.steps[source], share, false) },
        {
          name: `glow${level}`,
          scale,
          effect: (inputs) => this.#blur(inputs, inputs.steps[`down${level}`], share, true),
        },
      ];
    });
    this.steps = [{ name: 'bright', scale: 0.5, effect: (inputs) => this.#bright(inputs) }, ...blurs];
  }

  enter(values: ComponentValues<typeof Bloom> | null): void {
    this.#intensity.value = values?.intensity ?? 0;
    if (!values) return;
    this.#threshold.value = values.threshold;
    this.#radius.value = values.radius;
  }

  #bright({ color, uv, size }: EffectInputs): Node<'vec3'> {
    const excesses = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5, 0.5)].map((corner) => {
      const light = color
        .sample(uv.add(corner.div(size)))
        .rgb.max(0)
        .toVar();
      const peak = light.r.max(light.g).max(light.b).max(1e-6).toVar();
      return light.mul(peak.sub(this.#threshold).clamp(0, BRIGHTEST).div(peak));
    });
    return excesses.reduce((sum, excess) => sum.add(excess)).div(4);
  }

  #blur(
    { uv, pointAt, uvOf, orthographic }: EffectInputs,
    source: TextureNode,
    share: number,
    across: boolean,
  ): Node<'vec3'> {
    const point = pointAt(uv, float(1)).toVar();
    const direction = mix(point.normalize(), vec3(0, 0, -1), orthographic).toVar();
    const height = pointAt(vec2(0), float(1)).y.sub(pointAt(vec2(1), float(1)).y);
    const right = vec3(1, 0, 0).sub(direction.mul(direction.x)).normalize();
    const stride = (across ? right : right.cross(direction))
      .mul(
        mix(point.length(), height, orthographic)
          .mul(this.#radius)
          .mul(share * SPACING),
      )
      .toVar();
    return WEIGHTS.map((weight, tap) =>
      source.sample(uvOf(point.add(stride.mul(tap - TAPS)))).rgb.mul(weight / TOTAL),
    ).reduce((sum, tap) => sum.add(tap));
  }

  effect({ color, steps }: EffectInputs): Node<'vec3'> {
    const glows = DEVIATIONS.map((_, level): Node<'vec3'> => steps[`glow${level}`].rgb).reduce((sum, glow) =>
      sum.add(glow),
    );
    return color.rgb.add(glows.mul(this.#intensity.div(DEVIATIONS.length)));
  }
}
