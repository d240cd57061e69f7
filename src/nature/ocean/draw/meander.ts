import { vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { TURN } from '../lattice.ts';

/** The crests of each bend, along X and Z, in the 4,096 m that shaders' patterns repeat in. */
const BENDS = [
  [173, 97],
  [-61, 241],
  [113, -149],
  [283, 41],
].map(([x, z]) => vec2((x * TURN) / 4096, (z * TURN) / 4096));

/** A shift of a metre or so that wanders over some tens, so that a small tile is never seen to repeat in rows. */
export function meander(place: Node<'vec2'>): Node<'vec2'> {
  const [a, b, c, d] = BENDS.map((bend) => place.dot(bend).sin());
  return vec2(a.add(b.mul(0.6)), c.add(d.mul(0.5))).mul(0.75);
}
