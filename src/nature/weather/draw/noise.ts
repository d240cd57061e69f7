// Randomness in shaders. Each is a function of the shader's own, so it is written out once however often it is used.
import { Fn, mix, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** Three numbers from 0 to 1, for three whole ones up to some tens of thousands. */
export const hash3 = Fn(([cell]: [Node<'vec3'>]) => {
  const parts = cell
    .mul(vec3(0.1031, 0.103, 0.0973))
    .fract()
    .toVar();
  const mixed = parts.add(parts.dot(parts.yxz.add(33.33))).toVar();
  return mixed.xxy.add(mixed.yxx).mul(mixed.zyx).fract();
}).setLayout({ name: 'weatherHash', type: 'vec3', inputs: [{ name: 'cell', type: 'vec3' }] });

/** Three smooth noises from 0 to 1, which turn about once in a unit and repeat at `period`. */
export const noise3 = Fn(([at, period]: [Node<'vec2'>, Node<'vec2'>]) => {
  const share = at.fract().mul(at.fract()).mul(at.fract().mul(-2).add(3)).toVar();
  const corner = (x: number, y: number): Node<'vec3'> =>
    hash3(vec3(at.floor().add(vec2(x, y)).add(0.5).mod(period).floor(), 5));
  return mix(mix(corner(0, 0), corner(1, 0), share.x), mix(corner(0, 1), corner(1, 1), share.x), share.y);
}).setLayout({
  name: 'weatherNoise',
  type: 'vec3',
  inputs: [
    { name: 'at', type: 'vec2' },
    { name: 'period', type: 'vec2' },
  ],
});
