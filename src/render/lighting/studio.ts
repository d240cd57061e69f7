import { float, mix, smoothstep, vec3 } from 'three/tsl';
import { type Node, Vector3 } from 'three/webgpu';
import { STUDIO } from '../../scene/studio.ts';

// A neutral photographer's studio, as a formula: it needs no texture and no filtering at start-up.

const ROOM = STUDIO.room;
/** The room's means as a matt surface sees them, facing down and facing up. */
const [BELOW, ABOVE] = [0.23, 0.42];
const SIDE = vec3(...STUDIO.side);

const LAMPS = STUDIO.lamps.map(({ direction, radius, tall, radiance }) => {
  const axis = new Vector3(...direction).normalize();
  const across = new Vector3(0, 1, 0).cross(axis).normalize();
  const up = axis.clone().cross(across);
  return {
    axis: vec3(axis),
    across: vec3(across.multiplyScalar(Math.sqrt(tall))),
    up: vec3(up.divideScalar(Math.sqrt(tall))),
    // Solid angle over 2π.
    cap: 1 - Math.cos(radius),
    radiance,
  };
});

function matteRoom(direction: Node<'vec3'>): Node<'float'> {
  return mix(BELOW, ABOVE, smoothstep(-1, 0.4, direction.y)).mul(
    direction
      .dot(SIDE)
      .mul(2 / 3)
      .add(1),
  );
}

/** What a surface of that roughness mirrors in a direction. Each lamp spreads as it blurs, and keeps its power. */
export function studioRadiance(direction: Node<'vec3'>, roughness: Node<'float'>): Node<'vec3'> {
  const alpha = roughness.pow2();
  const blur = alpha.pow2().mul(4).div(alpha.pow2().mul(3).add(1));
  const horizon = alpha.mul(1.6).add(0.03);
  const level = direction.y.abs().oneMinus().pow2();
  const [lower, upper] = [mix(ROOM.floor, ROOM.floorEdge, level), mix(ROOM.ceiling, ROOM.wall, level)];
  const room = mix(lower, upper, smoothstep(horizon.negate(), horizon, direction.y)).mul(direction.dot(SIDE).add(1));
  let sum: Node<'float'> = mix(room, matteRoom(direction), alpha.mul(2).saturate());
  for (const { axis, across, up, cap, radiance } of LAMPS) {
    // Both measure the solid angle, over 2π, inside the contour through this direction.
    const round = direction.dot(axis).oneMinus();
    const square = direction
      .dot(across)
      .pow2()
      .max(direction.dot(up).pow2())
      .mul(2 / Math.PI);
    const contour = mix(square.max(round.mul(0.25)), round, blur.mul(12).saturate());
    const spread = blur.mul(cap).sqrt();
    const inner = float(cap * 0.85)
      .sub(spread)
      .max(0);
    const outer = blur.add(spread).add(cap * 1.15);
    const share = smoothstep(inner, outer, contour).oneMinus();
    sum = sum.add(share.mul(2 * cap * radiance).div(inner.add(outer)));
  }
  return vec3(sum);
}

/** The irradiance on a surface with that normal. */
export function studioIrradiance(normal: Node<'vec3'>): Node<'vec3'> {
  let sum = matteRoom(normal);
  for (const { axis, cap, radiance } of LAMPS) {
    // A wide lamp still reaches a little way past the edge.
    const facing = normal.dot(axis).add(0.15).div(1.15).max(0);
    sum = sum.add(facing.mul(2 * cap * radiance));
  }
  return vec3(sum.mul(Math.PI));
}
