// The rings that drops make on water.
import { Fn, float, Loop, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { hash3 } from './noise.ts';

/** Each of the layers has one drop at a time in each cell. Their number in a metre is whole, so patterns stay put. */
const [LAYERS, CELLS] = [3, 3];

/**
 * The slopes along X and Z that rain adds to water at a place, in metres. `amount` is from 0 to 1. They repeat every
 * 64 m and 64 s, and alias once a pixel is wider than about 2 cm, so fade them out with distance.
 */
export const rainRings = Fn(([xz, time, amount]: [Node<'vec2'>, Node<'float'>, Node<'float'>]) => {
  const slopes = vec2(0).toVar();
  Loop({ start: 0, end: LAYERS, name: 'ring' } as never, (counters) => {
    const layer = float(counters['ring' as 'i']).toVar();
    const at = xz.mul(CELLS).add(vec2(0.37, 0.61).mul(layer)).toVar();
    const cell = at
      .floor()
      .mod(64 * CELLS)
      .add(layer.mul(211))
      .toVar();
    const cycle = time
      .mul(1.5)
      .add(hash3(vec3(cell, 7)).x)
      .toVar();
    const [drop, age] = [hash3(vec3(cell, cycle.floor().mod(96))).toVar(), cycle.fract().toVar()];
    const away = at.fract().sub(drop.xy.mul(0.3).add(0.35)).toVar();
    const behind = away.length().sub(age.mul(0.27)).mul(12).clamp(-1, 1).toVar();
    const height = behind.pow2().oneMinus().mul(age.oneMinus().pow2()).mul(amount.sub(drop.z).mul(8).saturate());
    slopes.addAssign(away.div(away.length().add(0.01)).mul(behind.mul(6).sin()).mul(height).mul(0.9));
  });
  return slopes;
}).setLayout({
  name: 'rainRings',
  type: 'vec2',
  inputs: [
    { name: 'xz', type: 'vec2' },
    { name: 'time', type: 'float' },
    { name: 'amount', type: 'float' },
  ],
});
