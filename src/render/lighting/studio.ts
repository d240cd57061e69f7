import { float, mix, smoothstep, vec3 } from 'three/tsl';
import { type Node, Vector3 } from 'three/webgpu';

// A neutral photographer's studio, as a formula: it needs no texture and no filtering at start-up.

const [FLOOR, CEILING] = [0.16, 0.46];

/** Round soft boxes: where each is, its angular radius, and its radiance. */
const LAMPS = [
  { direction: [-0.55, 0.7, 0.6], radius: 0.42, radiance: 2.4 },
  { direction: [0.9, 0.25, 0.35], radius: 0.32, radiance: 1.5 },
  { direction: [0.25, 0.5, -0.9], radius: 0.36, radiance: 1.9 },
  { direction: [-0.9, 0.15, -0.45], radius: 0.25, radiance: 1.2 },
].map(({ direction, radius, radiance }) => ({
  axis: vec3(new Vector3(...direction).normalize()),
  // Solid angle over 2π.
  cap: 1 - Math.cos(radius),
  radiance,
}));

/** What a surface of that roughness mirrors in a direction. Each lamp spreads as it blurs, and keeps its power. */
export function studioRadiance(direction: Node<'vec3'>, roughness: Node<'float'>): Node<'vec3'> {
  const alpha = roughness.pow2();
  const horizon = alpha.mul(1.6).add(0.08);
  const blur = alpha.pow2().mul(4).div(alpha.pow2().mul(3).add(1));
  let sum: Node<'float'> = mix(FLOOR, CEILING, smoothstep(horizon.negate(), horizon, direction.y));
  for (const { axis, cap, radiance } of LAMPS) {
    const inner = float(cap * 0.85)
      .sub(blur.mul(cap).sqrt())
      .max(0);
    const outer = blur.add(blur.mul(cap).sqrt()).add(cap * 1.15);
    const share = smoothstep(inner, outer, direction.dot(axis).oneMinus()).oneMinus();
    sum = sum.add(share.mul(2 * cap * radiance).div(inner.add(outer)));
  }
  return vec3(sum);
}

/** The irradiance on a surface with that normal. */
export function studioIrradiance(normal: Node<'vec3'>): Node<'vec3'> {
  let sum: Node<'float'> = mix(FLOOR, CEILING, normal.y.mul(0.5).add(0.5));
  for (const { axis, cap, radiance } of LAMPS) {
    // A wide lamp still reaches a little way past the edge.
    sum = sum.add(
      normal
        .dot(axis)
        .add(0.15)
        .div(1.15)
        .max(0)
        .mul(2 * cap * radiance),
    );
  }
  return vec3(sum.mul(Math.PI));
}
