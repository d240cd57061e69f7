// The vertex shader of an impostor. It works in the space of the mesh's sphere, so any slot matrix comes out right.
import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  cameraWorldMatrix,
  float,
  positionGeometry,
  positionLocal,
  uniform,
  varying,
  vec2,
  vec3,
  vec4,
  viewportSize,
} from 'three/tsl';
import { type Node, type NodeBuilder, Vector4 } from 'three/webgpu';
import type { DrawCall } from '../batching/draw-call.ts';
import type { ShaderData } from '../shading/shared.ts';
import { stageVertex } from '../shading/staging.ts';
import { instanceSlot, look, slotFacts } from '../shading/vertex.ts';
import type { Atlas } from './atlas.ts';
import { axesFacing, axesOfTile, inAxes, TILE_SIZE, TILES, tileOf } from './layout.ts';

/** A call that draws impostors. */
export interface CardCall extends DrawCall {
  atlas: Atlas;
}

const sphere = uniform(new Vector4()).onObjectUpdate(({ object }) => (object as CardCall).atlas.sphere);

const flat = (name: string): Node<'vec4'> => varying(vec4(0), name).setInterpolation('flat', 'either');

/** The three tiles nearest to the line of sight. */
export const views = [0, 1, 2].map((view) => ({
  /** Where the card is in the tile, from -1 to 1. */
  line: varying(vec2(0), `vLine${view}`),
  /** The tile's column, row and weight. */
  tile: flat(`vTile${view}`),
}));
/** Rows of the matrix that turns the mesh's normals into the world's; in `w`, one radius towards the eye, in the world. */
export const turn = [0, 1, 2].map((row) => flat(`vTurn${row}`));
/** The place on the card in radii, the level of mipmap, and a random number for the slot. */
export const onCard = varying(vec4(0), 'vOnCard');

export function placeCard(builder: NodeBuilder, data: ShaderData, staged: boolean): void {
  Object.assign(builder.context as object, { modelViewMatrix: cameraViewMatrix });
  const slot = instanceSlot(data).toVar();
  const rows = [0, 1, 2].map((row) => data.matrices.read(slot.mul(3).add(row)).toVar());
  const point = vec4(sphere.xyz, 1);
  const middle = vec3(rows[0].dot(point), rows[1].dot(point), rows[2].dot(point)).toVar();
  const stretch = vec3(sphere.w).toVar();
  if (staged) {
    const offset = stageVertex(data, slot, vec3(0)).toVar();
    const scale = stageVertex(data, slot, vec3(1)).sub(offset).toVar();
    middle.assign(middle.mul(scale).add(offset));
    stretch.mulAssign(scale);
  }
  const [x, y, z] = [stretch.x, stretch.y, stretch.z].map((factor, row) => rows[row].xyz.mul(factor).toVar());
  const toWorld = (vector: Node<'vec3'>): Node<'vec3'> => vec3(x.dot(vector), y.dot(vector), z.dot(vector));
  const handedness = x.dot(y.cross(z)).lessThan(0).select(float(-1), float(1)).toVar();
  const cofactors = [y.cross(z), z.cross(x), x.cross(y)].map((row) => row.mul(handedness).toVar());

  const toClip = (vector: Node<'vec4'>): Node<'vec4'> => cameraProjectionMatrix.mul(cameraViewMatrix.mul(vector));
  // The last entry of a projection is 1 if it is orthographic, and 0 if not.
  const isParallel = cameraProjectionMatrix.mul(vec4(0, 0, 0, 1)).w.toVar();
  const eye = cameraWorldMatrix.mul(vec4(0, 0, isParallel, isParallel.oneMinus())).toVar();
  const toEye = eye.xyz.sub(middle.mul(eye.w)).normalize().toVar();
  const largest = cofactors[0].abs().max(cofactors[1].abs()).max(cofactors[2].abs()).dot(vec3(1)).max(1e-30).toVar();
  for (const row of cofactors) row.divAssign(largest);
  const card = axesFacing(
    cofactors[0].mul(toEye.x).add(cofactors[1].mul(toEye.y)).add(cofactors[2].mul(toEye.z)).normalize().toVar(),
  );

  const centre = toClip(vec4(middle, 1)).toVar();
  const pixelsAlong = (axis: Node<'vec3'>): Node<'float'> => {
    const step = toClip(vec4(toWorld(axis), 0)).toVar();
    return step.xy
      .sub(centre.xy.mul(step.w.div(centre.w)))
      .div(centre.w)
      .mul(viewportSize)
      .length()
      .mul(0.5)
      .max(1e-3);
  };
  const pixels = vec2(pixelsAlong(card.right), pixelsAlong(card.up)).toVar();
  // A margin of a pixel lets the card own every sample of each pixel whose centre shows the mesh.
  const corner = positionGeometry.xy.mul(pixels.reciprocal().add(1)).toVar();
  const local = card.right.mul(corner.x).add(card.up.mul(corner.y)).toVar();
  positionLocal.assign(middle.add(toWorld(local)));
  const level = float(TILE_SIZE / 2)
    .div(pixels.x.mul(pixels.y).sqrt())
    .log2();
  onCard.assign(vec4(corner, level, float(slot.bitAnd(0xfff)).mul(0.618034).fract()));

  const place = tileOf(card.back).toVar();
  const cell = place
    .floor()
    .clamp(0, TILES - 2)
    .toVar();
  const within = place.sub(cell).toVar();
  const [most, least] = [within.x.max(within.y), within.x.min(within.y)];
  const steps = [vec2(0), within.x.greaterThan(within.y).select(vec2(1, 0), vec2(0, 1)), vec2(1)];
  const weights = [most.oneMinus(), most.sub(least), least];
  for (const [index, { line, tile }] of views.entries()) {
    const chosen = cell.add(steps[index]).toVar();
    line.assign(inAxes(axesOfTile(chosen), local).xy);
    tile.assign(vec4(chosen, weights[index], 0));
  }
  const nearer = toWorld(card.back).toVar();
  for (const [row, part] of [nearer.x, nearer.y, nearer.z].entries()) turn[row].assign(vec4(cofactors[row], part));
  look.assign(data.looks.read(slot.mul(2)));
  slotFacts.assign(vec4(data.looks.read(slot.mul(2).add(1)).xy, float(slot), 1));
}
