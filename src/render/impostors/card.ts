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
import { type Node, type NodeBuilder, Vector3, Vector4 } from 'three/webgpu';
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
const reach = uniform(new Vector3()).onObjectUpdate(({ object }) => (object as CardCall).atlas.reach);

const flat = (name: string): Node<'vec4'> => varying(vec4(0), name).setInterpolation('flat', 'either');

// Two share a varying, of which WebGL2 promises only 15.
const [twoLines, thirdLine] = [varying(vec4(0), 'vLines'), varying(vec2(0), 'vLine')];
/** The three tiles nearest to the line of sight. */
export const views = [twoLines.xy, twoLines.zw, thirdLine].map((line, view) => ({
  /** Where the card is in the tile, from -1 to 1. */
  line,
  /** The tile's column, row and weight. */
  tile: flat(`vTile${view}`),
}));
/** Rows of the matrix that turns the mesh's normals into the world's; in `w`, one radius towards the eye, in the world. */
export const turn = [0, 1, 2].map((row) => flat(`vTurn${row}`));
/** The place on the card in radii, the level of mipmap, and a random number for the slot. */
export const onCard = varying(vec4(0), 'vOnCard');
// Blended views blur and ghost, but culling counts on nothing being drawn outside a slot's box.
/** Negative beyond the left, bottom, right or top of the box's rectangle in the picture, and half a pixel more. */
export const inRectangle = varying(vec4(0), 'vInRectangle');
/** In the view's space. */
export const nearestZ = views[0].tile.w;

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
  const extent = vec3(x.abs().dot(reach), y.abs().dot(reach), z.abs().dot(reach)).toVar();
  const sides = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)].map((axis) => vec4(axis.mul(extent), 0));
  inRectangle.assign(withinBox(toClip(vec4(positionLocal, 1)).toVar(), centre, sides.map(toClip)));
  const nearest = sides.reduce(
    (sum, side) => sum.add(cameraViewMatrix.mul(side).z.abs()),
    cameraViewMatrix.mul(vec4(middle, 1)).z,
  );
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
  const lines = views.map(({ tile }, index) => {
    const chosen = cell.add(steps[index]).toVar();
    tile.assign(vec4(chosen, weights[index], index === 0 ? nearest : 0));
    return inAxes(axesOfTile(chosen), local).xy;
  });
  twoLines.assign(vec4(lines[0], lines[1]));
  thirdLine.assign(lines[2]);
  const nearer = toWorld(card.back).toVar();
  for (const [row, part] of [nearer.x, nearer.y, nearer.z].entries()) turn[row].assign(vec4(cofactors[row], part));
  look.assign(data.looks.read(slot.mul(2)));
  slotFacts.assign(vec4(data.looks.read(slot.mul(2).add(1)).xy, float(slot), 1));
}

/** The point, the box's centre and its half sides are all in clip space, where the result can be interpolated. */
function withinBox(point: Node<'vec4'>, centre: Node<'vec4'>, halfSides: Node<'vec4'>[]): Node<'vec4'> {
  const corners = halfSides
    .map((side) => side.toVar())
    .reduce<Node<'vec4'>[]>((found, side) => found.flatMap((corner) => [corner.add(side), corner.sub(side)]), [centre]);
  const farthest = corners
    .map((corner) => vec4(corner.xy.negate(), corner.xy).div(corner.w.max(1e-12)))
    .reduce((most, each) => most.max(each));
  return farthest
    .add(vec4(viewportSize, viewportSize).reciprocal())
    .mul(point.w)
    .add(vec4(point.xy, point.xy.negate()));
}
