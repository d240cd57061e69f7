// The vertex shader: the same sum of waves as `../surface.ts`, less those that are too short for the mesh where they are.
import {
  Break,
  cameraProjectionMatrix,
  cameraViewMatrix,
  float,
  If,
  instanceIndex,
  int,
  Loop,
  mix,
  positionGeometry,
  positionLocal,
  property,
  smoothstep,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { TURN } from '../lattice.ts';
import { drawn } from './call.ts';
import type { WaterKit } from './kit.ts';
import { cellAngle, GONE_CELLS, MORPH_START, RANGE, SURF_FADE, WHOLE_CELLS } from './patches.ts';
import { breakerAt, shoaled } from './shallows.ts';

const handed = { place: property('vec3'), rest: property('vec4'), heave: property('vec2') };
// These are read within the triangle. At the horizon it is thinner than a pixel, whose centre would lie behind the eye.
/** Less the origin. */
export const placed = varying(handed.place).setInterpolation('perspective', 'centroid');
/** Where the water here lies at rest, along X and Z, and the breakers' slopes. */
export const resting = varying(handed.rest).setInterpolation('perspective', 'centroid');
/** Its height over its level, and how far the waves have squeezed it. */
export const heaved = varying(handed.heave).setInterpolation('perspective', 'centroid');

/** Metres over which the breakers' slope is taken. */
const NUDGE = 0.25;

const distanceFromHead = (xz: Node<'vec2'>): Node<'float'> =>
  vec3(xz.sub(drawn.head.xy), drawn.head.z).length().toVar();

export function placeVertex({ texels, soundings, cells, tools }: WaterKit): void {
  const patch = texels.read(int(drawn.head.w).add(int(instanceIndex))).toVar();
  const placeOf = (grid: Node<'vec2'>): Node<'vec2'> => patch.xy.add(grid.div(cells).mul(patch.z)).toVar();
  const grid = positionGeometry.xy;
  const coarse = smoothstep(MORPH_START, 0.995, distanceFromHead(placeOf(grid)).div(patch.z.mul(RANGE)));
  const rest = placeOf(grid.sub(grid.mod(2).mul(coarse)));
  const distance = distanceFromHead(rest);
  const cell = distance.mul(cellAngle(cells)).toVar();
  const depth = soundings.depthAt(rest);
  const left = shoaled(depth);

  // Its shift along X, Y and Z, and its squeeze.
  const sum = vec4(0).toVar();
  const { x, y, z, w } = drawn.waves;
  for (const [start, end, gain] of [
    [x, y, left.x],
    [y, z, left.y],
    [z, w, left.z],
  ])
    Loop({ start: int(start), end: int(end) }, ({ i }) => {
      const wave = texels.read(i).toVar();
      const turns = wave.xy.length().toVar();
      const kept = smoothstep(1 / WHOLE_CELLS, 1 / GONE_CELLS, turns.mul(cell))
        .oneMinus()
        .toVar();
      If(kept.equal(0), () => void Break());
      const angle = wave.xy.dot(rest).add(wave.w).fract().mul(TURN).toVar();
      const [sine, cosine] = [angle.sin(), angle.cos()].map((part) => part.mul(wave.z.mul(gain).mul(kept)).toVar());
      const shift = wave.xy.mul(sine.div(turns).negate());
      sum.addAssign(vec4(shift.x, cosine, shift.y, cosine.mul(turns).mul(TURN)));
    });

  const surf = vec3(0).toVar();
  If(depth.lessThan(6).and(distance.lessThan(SURF_FADE[1])), () => {
    const riseAt = (xz: Node<'vec2'>, deep: Node<'float'> = soundings.depthAt(xz)): Node<'float'> =>
      breakerAt(xz.add(tools.data.patternOrigin.xz), deep).rise;
    const here = riseAt(rest, depth);
    const beside = vec2(riseAt(rest.add(vec2(NUDGE, 0)).toVar()), riseAt(rest.add(vec2(0, NUDGE)).toVar()));
    surf.assign(vec3(beside.sub(here).div(NUDGE), here).mul(smoothstep(...SURF_FADE, distance).oneMinus()));
  });

  const xz = rest.add(sum.xz.mul(drawn.sea.y)).toVar();
  const height = sum.y.add(surf.z).toVar();
  // Round an eye that is in it, it is the very plane that tells air from water, or a sliver of each would be mistaken.
  const free = smoothstep(drawn.plane.w, drawn.plane.w.mul(2.5), distanceFromHead(xz));
  const level = mix(drawn.plane.xyz.dot(vec3(xz.sub(drawn.head.xy), 1)), drawn.sea.x.add(height), free);
  handed.rest.assign(vec4(rest, surf.xy));
  handed.heave.assign(vec2(height, sum.w.mul(drawn.sea.y)));
  positionLocal.assign(vec3(xz.x, level, xz.y));
  handed.place.assign(positionLocal);
}

/** What lies past the far plane is held just before it. */
export function projected({ reversedDepthBuffer }: WebGPURenderer): Node<'vec4'> {
  const clip = cameraProjectionMatrix.mul(cameraViewMatrix.mul(vec4(positionLocal, 1))).toVar();
  const held = reversedDepthBuffer ? clip.z.max(clip.w.mul(1e-9)) : clip.z.min(clip.w.mul(float(1 - 2e-6)));
  return vec4(clip.xy, drawn.reach.y.mul(clip.w).greaterThan(0).select(held, clip.z), clip.w);
}
