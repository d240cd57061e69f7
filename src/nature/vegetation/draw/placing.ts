// The vertex shader of plants: what meshes and cards share, and then meshes.
import {
  attribute,
  cameraViewMatrix,
  float,
  instanceIndex,
  int,
  ivec2,
  normalGeometry,
  normalLocal,
  positionGeometry,
  positionLocal,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import type { BoundTexture } from '../../../render/gpu/bound-texture.ts';
import type { Table } from '../../../render/gpu/table.ts';
import type { Variant } from '../../../render/shading/variant.ts';
import { look, slotFacts, viewTangent } from '../../../render/shading/vertex.ts';
import { RANKS, UPRIGHT } from '../record.ts';
import { drawn, Mode } from './call.ts';
import { FADE, FORM_TEXELS, FormTexel, LINE_BITS, PRESENCE, RIM, SHRINK, TALLER, WIDER } from './layout.ts';
import { bend, type Swaying, stir } from './sway.ts';

/** What the vertex shader reads. */
export interface Sources {
  readonly entries: Table<Float32Array>;
  readonly records: BoundTexture;
}

/** The part of the dither pattern, from 0 to 1, that a plant keeps in this draw. */
export const kept = varying(vec2(0), 'vKept').setInterpolation('flat', 'either');

export interface Placed extends Swaying {
  /** In the plot's space, from the head. */
  readonly foot: Node<'vec3'>;
  readonly axes: readonly [Node<'vec3'>, Node<'vec3'>, Node<'vec3'>];
  /** Along those. It is 0 for a plant that is not drawn. */
  readonly size: Node<'vec3'>;
  /** The error that goes unnoticed, at a scale of 1. */
  readonly tolerance: Node<'float'>;
  readonly presence: Node<'float'>;
  form(texel: number): Node<'vec4'>;
}

const bitsOf = (value: Node<'int'>, shift: number, count: number): Node<'float'> =>
  float(value.shiftRight(int(shift)).bitAnd(int(2 ** count - 1))).toVar();

/** How far a level with one over this error has taken over from finer ones. */
export const takenOver = (tolerance: Node<'float'>, fineness: Node<'float'>): Node<'float'> =>
  tolerance.mul(fineness).sub(1).div(FADE).add(1).saturate();

/** Reads the plant that is `offset` after its instance's first, and gives it its look. */
export function readPlant(builder: NodeBuilder, { entries, records }: Sources, offset: Node<'float'>): Placed {
  Object.assign(builder.context as object, {
    modelViewMatrix: cameraViewMatrix,
    modelNormalViewMatrix: cameraViewMatrix,
  });
  const { reach, plot, eye } = drawn;
  const entry = entries.read(drawn.first.add(int(instanceIndex))).toVar();
  const packed = int(entry.w).toVar();
  const isListed = offset.lessThan(bitsOf(packed, 0, 6)).toVar();
  const address = int(entry.z.add(isListed.select(offset, float(0)))).toVar();
  const place = ivec2(address.bitAnd(int(2 ** LINE_BITS - 1)), address.shiftRight(int(LINE_BITS)));
  const record = (records.load(place) as Node<'vec4'>).toVar();
  const [x, z, rest] = [record.x, record.z, record.w].map((part) => int(part).toVar());
  const formAt = int(bitsOf(rest, 18, 6).mul(FORM_TEXELS).add(plot.y)).toVar();
  const form = (texel: number): Node<'vec4'> => entries.read(formAt.add(texel)).toVar();
  const [habit, extent, tint] = [FormTexel.Habit, FormTexel.Extent, FormTexel.Tint].map(form);

  const level = vec2(bitsOf(x, 8, 16), bitsOf(z, 8, 16))
    .mul(reach.x)
    .add(entry.xy)
    .toVar();
  const foot = vec3(level.x, record.y.sub(plot.x), level.y).toVar();
  const [sized, turned] = [bitsOf(x, 0, 8), bitsOf(z, 0, 8)];
  const scale = habit.y.mul(sized).add(habit.x).toVar();
  // In units of the distance at which thinning starts. Those that stay grow, and so cover as much as all did.
  const away = level.length().div(reach.y).toVar();
  const ends = bitsOf(rest, 0, 6)
    .add(0.5)
    .mul(3 / RANKS)
    .add(1)
    .inverseSqrt()
    .mul(bitsOf(packed, 6, 3).add(1).exp2());
  const inside = foot.length().div(reach.z).oneMinus().toVar();
  const left = away.div(ends).oneMinus().div(SHRINK).saturate().mul(inside.div(drawn.atlas.z).saturate());
  const [wider, taller] = [WIDER, TALLER].map((power) => away.max(1).pow(power).toVar());
  const presence = inside
    .div(RIM)
    .saturate()
    .mul(bitsOf(packed, 9, 8).div(PRESENCE))
    .mul(isListed.select(float(1), float(0)))
    .toVar();

  const [tiltX, tiltZ] = [12, 6].map((shift) => bitsOf(rest, shift, 6).div(UPRIGHT).sub(1).toVar());
  const up = vec3(tiltX, tiltX.pow2().add(tiltZ.pow2()).oneMinus().max(0).sqrt(), tiltZ).toVar();
  const halfway = vec3(tiltX, up.y.add(1), tiltZ).toVar();
  const tilted = (flat: Node<'vec3'>): Node<'vec3'> => flat.sub(halfway.mul(flat.dot(halfway).div(halfway.y))).toVar();
  const angle = turned.mul(Math.PI / 128).toVar();
  const [cosine, sine] = [angle.cos().toVar(), angle.sin().toVar()];

  const chance = vec3(0.618034, 0.754878, 0.56984)
    .mul(turned)
    .add(vec3(0.414214, 0.324718, 0.732051).mul(sized))
    .fract()
    .toVar();
  const [bright, warm] = [chance.x, chance.y].map((share) => share.sub(0.5).mul(habit.w).toVar());
  look.assign(vec4(tint.rgb.mul(vec3(0.55, 0.1, -0.1).mul(warm).add(1)).mul(bright.mul(0.8).add(1)), 1));
  slotFacts.assign(vec4(drawn.facts.z, plot.z, 0, 1));
  return {
    ...{ foot, form, extent, presence },
    axes: [tilted(vec3(cosine, 0, sine.negate())), up, tilted(vec3(sine, 0, cosine))],
    size: vec3(wider, taller, wider).mul(scale.mul(left)).toVar(),
    tolerance: foot.distance(eye.xyz).mul(eye.w).add(reach.w).div(scale).toVar(),
    sway: habit.z,
    phase: chance.z.mul(2 * Math.PI).toVar(),
  };
}

/** From a plant's own axes to the plot's. */
export function inPlot({ axes: [x, y, z] }: Placed, vector: Node<'vec3'>): Node<'vec3'> {
  return x.mul(vector.x).add(y.mul(vector.y)).add(z.mul(vector.z));
}

export const inWorld = (vector: Node<'vec3'>, w: number): Node<'vec3'> => drawn.toWorld.mul(vec4(vector, w)).xyz;

export function placeMesh(builder: NodeBuilder, sources: Sources, variant: Variant, shaded: boolean): void {
  const plant = readPlant(builder, sources, float(0));
  const [from, to] = [drawn.facts.y, drawn.facts.x].map((fineness) => takenOver(plant.tolerance, fineness));
  kept.assign(vec2(from, drawn.facts.x.equal(0).select(float(1), to)).mul(plant.presence));
  const own = stir(plant, positionGeometry, variant.modes.plants === Mode.Leafy || variant.alpha === 'mask');
  const grown = inPlot(plant, own.mul(plant.size)).add(bend(plant, plant.foot, positionGeometry.y).mul(plant.size.y));
  const placed = inWorld(plant.foot.add(grown), 1).toVar();
  const turned = (vector: Node<'vec3'>): Node<'vec3'> =>
    inWorld(inPlot(plant, vector.add(vec3(0, 1e-9, 0))), 0).normalize();
  if (shaded && variant.attributes.includes('normals')) normalLocal.assign(turned(normalGeometry));
  positionLocal.assign(placed);
  if (!shaded || !variant.attributes.includes('tangents')) return;
  const tangent = attribute('tangent', 'vec4');
  viewTangent.assign(vec4(cameraViewMatrix.mul(vec4(turned(tangent.xyz), 0)).xyz, tangent.w));
}
