import { float, negateOnBackSide, normalFlat, normalViewGeometry, positionView, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { MapName } from '../../scene/material.ts';
import { Texel } from './material-table.ts';
import type { Surface } from './surface.ts';
import { hasBackCopy, type Variant } from './variant.ts';
import { viewTangent } from './vertex.ts';

/** In view space. The bitangent points up the image, as glTF's normal maps assume. */
export interface TangentFrame {
  tangent: Node<'vec3'>;
  bitangent: Node<'vec3'>;
  normal: Node<'vec3'>;
}

/** 1 on a front face, -1 on a back face. */
function sideOf(variant: Variant): Node<'float'> {
  if (!hasBackCopy(variant)) return float(negateOnBackSide(vec3(1)).x);
  // Both copies count as front faces, but the flat normal always faces the eye.
  return normalFlat.dot(normalViewGeometry).step(0).mul(2).sub(1);
}

/** The normal of the side that is seen, before any map. */
export function facingNormal(variant: Variant): Node<'vec3'> {
  const smooth = variant.attributes.includes('normals') && variant.topology === 'triangles';
  return smooth ? normalViewGeometry.mul(sideOf(variant)) : normalViewGeometry;
}

export function tangentFrame(surface: Surface, map: MapName): TangentFrame {
  const [normal, side] = [facingNormal(surface.variant), sideOf(surface.variant)];
  if (surface.variant.attributes.includes('tangents')) {
    const tangent = viewTangent.xyz.normalize();
    return { tangent: tangent.mul(side), bitangent: normal.cross(tangent).mul(viewTangent.w), normal };
  }
  // How the texture coordinates change across the surface, from how both change across the screen.
  const uv = surface.uv(map);
  const [acrossX, acrossY] = [
    positionView.dFdy().normalize().cross(normal),
    normal.cross(positionView.dFdx().normalize()),
  ];
  const [stepX, stepY] = [uv.dFdx().div(positionView.dFdx().length()), uv.dFdy().div(positionView.dFdy().length())];
  const alongU = acrossX.mul(stepX.x).add(acrossY.mul(stepY.x));
  const alongV = acrossX.mul(stepX.y).add(acrossY.mul(stepY.y));
  const unit = (vector: Node<'vec3'>): Node<'vec3'> => vector.mul(side).div(vector.length().max(1e-20));
  return { tangent: unit(alongU), bitangent: unit(alongV).negate(), normal };
}

function tilt({ tangent, bitangent, normal }: TangentFrame, by: Node<'vec3'>): Node<'vec3'> {
  return tangent.mul(by.x).add(bitangent.mul(by.y)).add(normal.mul(by.z)).normalize();
}

export function mappedNormal(surface: Surface, map: MapName, scale: Node<'float'>): Node<'vec3'> {
  if (!surface.has(map)) return facingNormal(surface.variant);
  const sample = surface.map(map).xyz.mul(2).sub(1);
  return tilt(tangentFrame(surface, map), vec3(sample.xy.mul(scale), sample.z));
}

/** At a `bumpScale` of 1, white stands this share of the image's width above black. */
const BUMP_HEIGHT = 0.01;

export function shadingNormal(surface: Surface): Node<'vec3'> {
  const scale = surface.texel(Texel.Emissive).w;
  if (!surface.has('bumpMap')) return mappedNormal(surface, 'normalMap', scale);
  const uv = surface.uv('bumpMap');
  const step = uv
    .dFdx()
    .length()
    .max(uv.dFdy().length())
    .max(1 / 1024);
  const rise = (offset: Node<'vec2'>): Node<'float'> =>
    surface.map('bumpMap', uv.add(offset)).r.sub(surface.map('bumpMap', uv.sub(offset)).r);
  const slope = vec2(rise(vec2(step, 0)).negate(), rise(vec2(0, step))).div(step.mul(2));
  return tilt(tangentFrame(surface, 'bumpMap'), vec3(slope.mul(scale).mul(BUMP_HEIGHT), 1));
}
