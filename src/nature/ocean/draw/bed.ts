// What lies behind the surface, from either side.
import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  float,
  mix,
  screenUV,
  smoothstep,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Ray } from '../../../render/atmosphere/rays.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { placed } from './swell.ts';

export interface Beyond {
  /** As it would reach the eye with no water. */
  readonly color: Node<'vec3'>;
  /** Metres along the ray to it, where the ray is bent and where it is not. */
  readonly length: Node<'float'>;
  readonly straight: Node<'float'>;
  /** 0 at the very edge of something that is nearer than the surface, where nothing can be told. */
  readonly known: Node<'float'>;
}

/** The share of a view's side over which refraction fades out at its edges, so that walls that meet agree. */
const EDGE = 0.05;
/** Rays are bent over no more than this many metres. */
const DEEPEST_BEND = 2.5;

/** Call it within a `Fn`. `bend` is how far a ray turns for each unit of slope. */
export function beyondSurface(
  { distances, behind }: PartTools,
  ray: Ray,
  normal: Node<'vec3'>,
  bend: Node<'float'>,
): Beyond {
  const seen = cameraViewMatrix.mul(vec4(placed, 1)).toVar();
  const [axial, slant] = [seen.z.negate().toVar(), ray.length.div(seen.z.negate()).toVar()];
  const lengthAt = (uv: Node<'vec2'>): Node<'float'> => distances.at(uv).x.min(1e7).sub(axial).mul(slant).toVar();
  const straight = lengthAt(screenUV);

  const inset = screenUV.min(screenUV.oneMinus());
  const reach = straight
    .clamp(0, DEEPEST_BEND)
    .mul(bend)
    .mul(smoothstep(0, EDGE, inset.x.min(inset.y)));
  const aside = cameraViewMatrix.mul(vec4(vec3(normal.x, 0, normal.z).mul(reach), 0)).xy;
  const clip = cameraProjectionMatrix.mul(vec4(aside, 0, 0)).xy.div(cameraProjectionMatrix.mul(seen).w.add(reach));
  const bent = screenUV.sub(clip.mul(vec2(0.5, -0.5)).clamp(-EDGE, EDGE)).toVar();
  const bentLength = lengthAt(bent);
  // A ray that is bent onto something in front of the surface goes straight on.
  const holds = bentLength.greaterThan(0).select(float(1), float(0)).toVar();
  return {
    color: behind.at(mix(screenUV, bent, holds)).rgb.toVar(),
    length: mix(straight, bentLength, holds).max(0).toVar(),
    straight,
    known: straight.greaterThan(ray.length.mul(-0.01).sub(0.05)).select(float(1), float(0)).toVar(),
  };
}
