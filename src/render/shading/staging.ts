import { float, int, screenCoordinate, uniform, varying, vec2, vec3 } from 'three/tsl';
import { Color, type Node } from 'three/webgpu';
import { STANDS_IN } from '../../kernels/layout.ts';
import type { DrawCall } from '../batching/draw-call.ts';
import type { ShaderData } from './shared.ts';

const firstMark = uniform(0, 'int').onObjectUpdate(({ object }) => (object as DrawCall).firstMark);
const callLevel = uniform(0, 'int').onObjectUpdate(({ object }) => (object as DrawCall).level);

/** The part of the dither pattern, from 0 to 255, that a slot keeps at this level. */
const kept = varying(vec2(0), 'vKept').setInterpolation('flat', 'either');

/** Reads a staged slot's mark in the vertex shader, and returns a position in the world as a stand-in has it. */
export function stageVertex(data: ShaderData, slot: Node<'int'>, position: Node<'vec3'>): Node<'vec3'> {
  const mark = int(data.marks.read(firstMark.add(slot)).x).toVar();
  const standsIn = mark.bitAnd(int(STANDS_IN)).notEqual(0).toVar();
  const [from, to, split] = [0, 8, 16].map((shift) => float(mark.shiftRight(int(shift)).bitAnd(int(255))).toVar());
  const isCoarser = mark.shiftRight(int(24)).bitXor(callLevel).bitAnd(int(1)).equal(0);
  kept.assign(standsIn.select(vec2(0, 255), isCoarser.select(vec2(from, to.min(split)), vec2(from.max(split), to))));
  const address = standsIn.select(mark.bitAnd(int(STANDS_IN - 1)).mul(2), int(0)).toVar();
  const [scale, offset] = [0, 1].map((texel) => data.standIns.read(address.add(texel)).xyz.toVar());
  return position.mul(standsIn.select(scale, vec3(1))).add(standsIn.select(offset, vec3(0)));
}

/** Whether a staged slot has this pixel. Two levels share each other's pixels out exactly, so a fade has no holes. */
export function keepsPixel(): Node<'bool'> {
  // The R2 sequence, which spreads any share evenly.
  const noise = screenCoordinate.xy.floor().dot(vec2(0.75487767, 0.56984029)).fract().mul(254.9);
  return noise.greaterThanEqual(kept.x).and(noise.lessThan(kept.y));
}

/** From full detail to the coarsest. */
export const LEVEL_COLORS = ['#e8e8e8', '#3b82f6', '#14b8a6', '#84cc16', '#facc15', '#f97316', '#ef4444', '#c026d3'];
const palette = LEVEL_COLORS.map((css) => new Color(css));

export const levelColor = uniform(new Color()).onObjectUpdate(({ object }) => palette[(object as DrawCall).level]);
