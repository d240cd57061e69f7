import {
  attribute,
  cameraProjectionMatrix,
  cameraViewMatrix,
  float,
  instanceIndex,
  int,
  normalGeometry,
  normalLocal,
  positionGeometry,
  positionLocal,
  positionView,
  uniform,
  varying,
  varyingProperty,
  vec2,
  vec3,
  vec4,
  vertexIndex,
} from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { CycloramaError } from '../../core/errors.ts';
import { Entry } from '../../kernels/layout.ts';
import type { DrawCall } from '../batching/draw-call.ts';
import type { HookInputs, VertexState } from '../extensions.ts';
import { deform } from './deforming.ts';
import { dentVertex } from './dent.ts';
import { Texel } from './material-table.ts';
import type { Purpose } from './programs.ts';
import type { ShaderData } from './shared.ts';
import { stageVertex } from './staging.ts';
import { deforms, type Variant } from './variant.ts';

/** The same at every vertex of a primitive, so any of them may give it. */
const perSlot = (name: string): Node<'vec4'> => varying(vec4(0), name).setInterpolation('flat', 'either');

/** Tint and opacity. */
export const look = perSlot('vLook');
/** The material's address, whether shadows fall on it, the slot, and its mean scale. */
export const slotFacts = perSlot('vSlotFacts');
/** In view space, with the bitangent's sign. */
export const viewTangent = varyingProperty('vec4', 'vTangent');

const firstInstance = uniform(0, 'int').onObjectUpdate(({ object }) => (object as DrawCall).firstSlot);

/** Exporters write zero normals and tangents on degenerate faces, which would normalise to NaN and draw black. */
function unit(vector: Node<'vec3'>): Node<'vec3'> {
  return vector
    .dot(vector)
    .greaterThan(0)
    .select(vector.normalize(), vec3(0, 1, 0));
}

export function uvOf(variant: Variant, set: number): Node<'vec2'> {
  if (set === 1 && variant.attributes.includes('uvs1')) return attribute('uv1', 'vec2');
  return variant.attributes.includes('uvs') ? attribute('uv', 'vec2') : vec2(0);
}

export function hookInputs(data: ShaderData, variant: Variant, slot: Node<'int'>, position: Node<'vec3'>): HookInputs {
  return {
    time: data.time,
    patternPosition: position.add(data.patternOrigin),
    uv: uvOf(variant, 0),
    column(column) {
      const table = data.columns.get(column);
      if (table) return table.read(slot);
      throw new CycloramaError('unknown-column', `the column of ${column.component.schema.name} is not registered`, {
        remedy: 'Add it with `context.add(SlotColumns, column)`.',
      });
    },
  };
}

/** The slot of an instanced draw's vertex. */
export function instanceSlot(data: ShaderData): Node<'int'> {
  return int(data.instances.read(firstInstance.add(int(instanceIndex))).x).bitAnd(int(Entry.Slot));
}

/** -1 in a mirror's view. */
function viewHandedness(): Node<'float'> {
  const [x, y, z] = [vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0)].map(
    (axis) => cameraViewMatrix.mul(axis).xyz,
  );
  return x.cross(y).dot(z).sign();
}

/**
 * Finds the vertex's slot and moves it by the slot's matrix. three's "local" position and normal then hold world
 * values, and its model matrices drop out.
 */
export function placeVertex(
  builder: NodeBuilder,
  data: ShaderData,
  variant: Variant,
  purpose: Purpose,
  shaded: boolean,
): void {
  Object.assign(builder.context as object, {
    modelViewMatrix: cameraViewMatrix,
    modelNormalViewMatrix: cameraViewMatrix,
  });
  const slot = (variant.merged ? int(attribute('slot', 'float')) : instanceSlot(data)).toVar();
  const rows = [0, 1, 2].map((row) => data.matrices.read(slot.mul(3).add(row)).toVar());
  const rigid = { position: positionGeometry, normal: normalGeometry, rows };
  const own = deforms(variant) ? deform(data, variant, rigid) : rigid;
  const [x, y, z] = own.rows;
  const point = vec4(own.position, 1);
  const moved = vec3(x.dot(point), y.dot(point), z.dot(point));

  // Cofactors turn normals rightly under any scale or shear; a mirror reverses them, which the sign puts back.
  const cofactors = [y.xyz.cross(z.xyz), z.xyz.cross(x.xyz), x.xyz.cross(y.xyz)];
  const determinant = x.xyz.dot(cofactors[0]);
  const handedness = determinant.lessThan(0).select(float(-1), float(1));
  const hasNormals = variant.attributes.includes('normals');
  const [nx, ny, nz] = cofactors.map((row) => row.dot(own.normal));
  const plain = { position: moved, normal: vec3(nx, ny, nz).mul(handedness) };
  const pressed = variant.dented ? dentVertex(data, slot, rows, plain) : plain;
  const position = variant.staged ? stageVertex(data, slot, pressed.position) : pressed.position;
  const normal = hasNormals ? unit(pressed.normal) : vec3(0, 1, 0);

  const state: VertexState = {
    ...hookInputs(data, variant, slot, position),
    localPosition: positionGeometry,
    position,
    normal,
  };
  for (const hook of data.hooks) hook.vertex?.(state);
  for (const [part, shading] of data.parts.shading(variant, purpose, slot)) part.vertex?.(state, shading);
  const placed = state.position.toVar();
  if (shaded && hasNormals) normalLocal.assign(state.normal);
  positionLocal.assign(placed);
  if (!shaded) return;

  look.assign(data.looks.read(slot.mul(2)));
  const meanScale = variant.lobes.transmission ? determinant.abs().pow(1 / 3) : 1;
  slotFacts.assign(vec4(data.looks.read(slot.mul(2).add(1)).xy, float(slot), meanScale));
  if (variant.attributes.includes('tangents')) {
    const tangent = attribute('tangent', 'vec4');
    const turned = vec4(x.xyz.dot(tangent.xyz), y.xyz.dot(tangent.xyz), z.xyz.dot(tangent.xyz), 0);
    viewTangent.assign(vec4(unit(cameraViewMatrix.mul(turned).xyz), tangent.w.mul(handedness).mul(viewHandedness())));
  }
}

/** Which corner of its square a point's vertex is, from -0.5 to 0.5. WebGPU has no sized points. */
export const pointCorner: Node<'vec2'> = vec2(
  float(int(vertexIndex).bitAnd(1)),
  float(int(vertexIndex).shiftRight(1).bitAnd(1)),
).sub(0.5);

export function projectPoint(data: ShaderData): Node<'vec4'> {
  const size = data.materials.read(int(slotFacts.x).add(Texel.Surface)).w;
  const clip = cameraProjectionMatrix.mul(vec4(positionView, 1));
  return clip.add(vec4(pointCorner.mul(data.pixel).mul(size).mul(clip.w), 0, 0));
}
