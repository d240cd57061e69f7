import {
  cameraWorldMatrix,
  normalGeometry,
  positionGeometry,
  positionLocal,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { facingNormal } from '../shading/normals.ts';
import type { Purpose } from '../shading/programs.ts';
import type { ShaderData } from '../shading/shared.ts';
import type { Variant } from '../shading/variant.ts';

export interface Projection {
  readonly uv: Node<'vec2'>;
  readonly weight: Node<'float'>;
}

/** Along X, Y and Z. An image stands upright on walls and is never mirrored, and its top is to the north on floors. */
export function projections(place: Node<'vec3'>, normal: Node<'vec3'>): Projection[] {
  const side = normal.step(0).mul(2).sub(1);
  const strengths = normal.normalize().pow2().pow2().pow2();
  const weights = strengths.div(strengths.dot(vec3(1))).toVar();
  return [
    { uv: vec2(place.z.mul(side.x).negate(), place.y.negate()), weight: weights.x },
    { uv: vec2(place.x.mul(side.y), place.z), weight: weights.y },
    { uv: vec2(place.x.mul(side.z), place.y.negate()), weight: weights.z },
  ];
}

/** For a fragment. */
export function triplanar(data: ShaderData, variant: Variant, purpose: Purpose): Projection[] {
  const isSmooth = variant.attributes.includes('normals');
  const faceOf = (place: Node<'vec3'>): Node<'vec3'> => place.dFdx().normalize().cross(place.dFdy().normalize());
  if (variant.lobes.more?.triplanar === 'object') {
    const place = varying(positionGeometry);
    return projections(place, isSmooth ? varying(normalGeometry) : faceOf(place));
  }
  const normal =
    purpose === 'color' ? cameraWorldMatrix.mul(vec4(facingNormal(variant), 0)).xyz : faceOf(positionLocal);
  return projections(positionLocal.add(data.patternOrigin), normal);
}
