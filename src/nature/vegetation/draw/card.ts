// A far plant as one square that faces the eye, and shows the three nearest of its views.
import {
  cameraProjectionMatrix,
  cameraWorldMatrix,
  float,
  positionGeometry,
  positionLocal,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import type { BoundTexture } from '../../../render/gpu/bound-texture.ts';
import { axesFacing, uvInTarget } from '../../../render/impostors/layout.ts';
import { drawn } from './call.ts';
import { FormTexel } from './layout.ts';
import { inPlot, inWorld, kept, readPlant, type Sources, takenOver } from './placing.ts';
import { bend } from './sway.ts';
import { axesOfTile, depthOf, halvesOf, TILE_SIZE, TILES, tileOf } from './tiles.ts';

/** Beyond this level of mipmap, a tile is too few texels to have a shape. */
const COARSEST_MIPMAP = 4;
/** Blending three views blurs already, so each is read sharper than a texture would be. */
const MIPMAP_BIAS = -0.5;

/** In half heights: over this a card goes from trunk to leaves. */
const CROWN_FRINGE = 0.12;

const flat = (name: string): Node<'vec4'> => varying(vec4(0), name).setInterpolation('flat', 'either');

// Two share a varying, of which WebGL2 promises only 15. After the third comes how far into the crown the card is.
const [twoLines, thirdLine] = [varying(vec4(0), 'vLines'), varying(vec3(0), 'vLine')];
const views = [twoLines.xy, twoLines.zw, thirdLine.xy].map((line, view) => ({
  /** Where the card is in the tile, from -1 to 1. */
  line,
  /** The tile's column and row in the atlas, and its weight. In `w`, a part of one unit of depth, in the world. */
  tile: flat(`vTile${view}`),
}));
/** The plant's X and Y in the world. In `w`, how far into the crown a unit of depth goes, and the depth at which the card stands. */
const [sideways, upwards] = [flat('vSideways'), flat('vUpwards')];

/** The three about a direction. The sun hardly moves, so a shadow makes do with the nearest, at a third of the cost. */
function viewsNear(back: Node<'vec3'>, inShadow: boolean): { tile: Node<'vec2'>; weight: Node<'float'> }[] {
  const among = tileOf(back)
    .clamp(0, TILES - 1.0001)
    .toVar();
  if (inShadow) return [{ tile: among.round().toVar(), weight: float(1) }];
  const [cell, within] = [among.floor().toVar(), among.fract().toVar()];
  const [more, less] = [within.x.max(within.y).toVar(), within.x.min(within.y).toVar()];
  return [
    { tile: cell, weight: more.oneMinus() },
    { tile: cell.add(within.x.greaterThan(within.y).select(vec2(1, 0), vec2(0, 1))).toVar(), weight: more.sub(less) },
    { tile: cell.add(1).toVar(), weight: less },
  ];
}

export function placeCard(builder: NodeBuilder, sources: Sources, inShadow: boolean): void {
  const plant = readPlant(builder, sources, positionGeometry.z);
  const { extent, size } = plant;
  const [card, heights] = [FormTexel.Card, FormTexel.Heights].map(plant.form);
  const share = takenOver(plant.tolerance, card.z)
    .mul(plant.presence)
    .mul(inShadow ? plant.form(FormTexel.Tint).w : 1)
    .toVar();
  kept.assign(vec2(0, share));

  const [x, y, z] = plant.axes.map((axis) => inWorld(axis, 0).div(drawn.plot.w).toVar());
  const middle = inWorld(plant.foot.add(plant.axes[1].mul(extent.z.mul(size.y))), 1);
  // The last entry of a projection is 1 if it is orthographic, and 0 if not.
  const isParallel = cameraProjectionMatrix.mul(vec4(0, 0, 0, 1)).w.toVar();
  const eye = cameraWorldMatrix.mul(vec4(0, 0, isParallel, isParallel.oneMinus())).toVar();
  const toEye = eye.xyz.sub(middle.mul(eye.w)).toVar();
  const back = vec3(x.dot(toEye), y.dot(toEye), z.dot(toEye)).div(size.max(1e-9)).normalize().toVar();
  const facing = axesFacing(back);
  const corner = halvesOf(extent, back).mul(positionGeometry.xy).toVar();
  const point = facing.right.mul(corner.x).add(facing.up.mul(corner.y)).toVar();

  const deep = inWorld(inPlot(plant, back.mul(size).mul(depthOf(extent))), 0).toVar();
  const fromPivot = point.add(vec3(0, extent.z.sub(heights.x), 0)).toVar();
  const nearest = viewsNear(back, inShadow);
  const lines = nearest.map(({ tile }) => {
    const axes = axesOfTile(tile);
    // Where the line of sight meets the plane of that view.
    const met = point.sub(back.mul(fromPivot.dot(axes.back).div(back.dot(axes.back).max(0.2)))).toVar();
    return vec2(met.dot(axes.right), met.dot(axes.up)).div(halvesOf(extent, axes.back));
  });
  for (const [view, part] of [deep.x, deep.y, deep.z].entries()) {
    const { tile, weight } = nearest[view] ?? nearest[0];
    views[view].tile.assign(vec4(tile.add(card.xy.mul(TILES)), weight, part));
  }
  twoLines.assign(vec4(lines[0], lines[1] ?? vec2(0)));
  const sharpness = extent.y.mul(CROWN_FRINGE).reciprocal().toVar();
  thirdLine.assign(vec3(lines[2] ?? vec2(0), point.y.add(extent.z).sub(heights.y).mul(sharpness)));

  // Seen from below, its foot would lean back into the hill.
  const forward = extent.y.mul(back.y.negate().max(0)).add(extent.x.mul(0.3)).toVar();
  sideways.assign(vec4(x, back.y.mul(depthOf(extent)).mul(sharpness)));
  upwards.assign(vec4(y, forward.div(depthOf(extent))));
  const own = point
    .add(back.mul(forward))
    .add(vec3(0, extent.z, 0))
    .toVar();
  const grown = inPlot(plant, own.mul(size)).add(bend(plant, plant.foot, point.y.add(extent.z), true).mul(size.y));
  positionLocal.assign(inWorld(plant.foot.add(grown.mul(share.sign())), 1));
}

/** What a card shows at a pixel: the means over the part that is covered. */
export interface Seen {
  readonly coverage: Node<'float'>;
  readonly color: Node<'vec3'>;
  /** In the world. It is short where the normals disagree. */
  readonly normal: Node<'vec3'>;
  readonly point: Node<'vec3'>;
  /** One unit of depth, towards the eye. */
  readonly deep: Node<'vec3'>;
  readonly leafy: Node<'float'>;
}

export function readCard(layers: readonly BoundTexture[], webGl: boolean, inShadow: boolean): Seen {
  const [alongX, alongY] = [views[0].line.dFdx().toVar(), views[0].line.dFdy().toVar()];
  const area = alongX.x.mul(alongY.y).sub(alongX.y.mul(alongY.x)).abs();
  const mipmap = area
    .max(1e-12)
    .log2()
    .mul(0.5)
    .add(Math.log2(TILE_SIZE / 2) + MIPMAP_BIAS)
    .clamp(0, COARSEST_MIPMAP)
    .toVar();
  const edge = mipmap.ceil().exp2().div(TILE_SIZE).oneMinus().toVar();
  const reads = views.slice(0, inShadow ? 1 : 3).map(({ line, tile }) => {
    const within = line.clamp(edge.negate(), edge).mul(0.5).add(0.5);
    return {
      place: uvInTarget(tile.xy.add(within).div(drawn.atlas.xy.mul(TILES)), webGl).toVar(),
      weight: line.x.abs().max(line.y.abs()).lessThan(1).select(tile.z, float(0)).toVar(),
    };
  });
  const [color, shape] = layers.map((layer) =>
    reads
      .map(({ place, weight }) => (layer.sample(place).level(mipmap) as Node<'vec4'>).mul(weight))
      .reduce((sum, part) => sum.add(part))
      .toVar(),
  );
  const signed = shape.div(color.a.max(1e-3)).saturate().mul(2).sub(1).toVar();
  const deep = vec3(views[0].tile.w, views[1].tile.w, views[2].tile.w);
  return {
    deep,
    coverage: color.a,
    color: color.rgb.div(color.a.max(1e-3)).min(1),
    normal: sideways.xyz
      .mul(signed.x)
      .add(upwards.xyz.mul(signed.y))
      .add(sideways.xyz.cross(upwards.xyz).mul(signed.z))
      .toVar(),
    point: positionLocal.add(deep.mul(signed.w.sub(upwards.w))).toVar(),
    leafy: thirdLine.z.add(sideways.w.mul(signed.w)).saturate().toVar(),
  };
}
