// The shaders' side of `../shore.ts`. Call these within a `Fn`.
import { mix, smoothstep, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { BREAKING, HIGHEST_SURF, SURF_BENDS, SURF_DELAY, SURF_FRONT, SURF_PERIOD, SURF_TROUGH } from '../shore.ts';
import { drawn } from './call.ts';

/** The share of each moving band's height that is left. */
export function shoaled(depth: Node<'float'>): Node<'vec3'> {
  const room = depth.max(0).mul(BREAKING).add(0.01).toVar();
  const left = drawn.heights.xyz.pow2().add(room.pow2()).inverseSqrt().mul(room);
  return mix(vec3(1), left, drawn.sea.w).toVar();
}

export interface Breaker {
  readonly rise: Node<'float'>;
  /** From 0, as its front arrives, to 1. */
  readonly cycle: Node<'float'>;
  /** The significant height that it grows with, the depth that it starts at, and its share of that height here. */
  readonly size: Node<'float'>;
  readonly outermost: Node<'float'>;
  readonly strength: Node<'float'>;
}

/** `place` is a pattern's position, along X and Z. */
export function breakerAt(place: Node<'vec2'>, depth: Node<'float'>): Breaker {
  const size = drawn.sea.z.min(HIGHEST_SURF).mul(drawn.sea.w).toVar();
  const outermost = size.mul(2.6).add(0.6).toVar();
  const [slow, quick] = SURF_BENDS.map(([x, z]) => place.dot(vec2(x, z)).sin().toVar());
  const delay = depth
    .add(0.35)
    .max(0.01)
    .sqrt()
    .mul(SURF_DELAY / SURF_PERIOD);
  const cycle = drawn.heights.w.add(delay).add(slow.mul(0.3)).add(quick.mul(0.13)).fract().toVar();
  const profile = smoothstep(0, SURF_FRONT, cycle).mul(cycle.oneMinus().pow2()).sub(SURF_TROUGH);
  const near = smoothstep(-1.2, 0.9, depth).mul(smoothstep(outermost.mul(0.4), outermost, depth).oneMinus());
  const strength = quick.mul(0.2).add(0.8).toVar();
  return { rise: size.mul(0.62).mul(near).mul(strength).mul(profile).toVar(), cycle, size, outermost, strength };
}
