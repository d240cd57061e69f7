// What water does to light.
import { MathUtils, type Node } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { WaterBody } from '../body.ts';

export const INDEX = 1.333;
/** The share of light that it mirrors head on. */
export const MIRRORED = 0.02;
/** What pure water absorbs of red, green and blue in a metre. */
const PURE: Vec3 = [0.36, 0.058, 0.018];

/** The share of each colour that is lost in a metre. What clouds the water takes least of its own colour. */
export function extinctionOf({ values, spectrum, seabed }: WaterBody): Vec3 {
  const { color } = values;
  // A gale stirs the bed up.
  const clarity = values.clarity / (seabed ? 1 + 4 * MathUtils.smoothstep(spectrum.windSpeed, 9, 18) : 1);
  const peak = Math.max(...color, 1e-6);
  const at = (channel: number): number => PURE[channel] + (1 + 0.9 * (1 - color[channel] / peak)) / clarity;
  return [at(0), at(1), at(2)];
}

/** The share that is left after some metres. */
export const leftAfter = (extinction: Node<'vec3'>, metres: Node<'float'>): Node<'vec3'> =>
  extinction.mul(metres).negate().exp();
