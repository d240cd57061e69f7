import {
  float,
  mix,
  negateOnBackSide,
  normalFlat,
  normalViewGeometry,
  positionGeometry,
  positionView,
  vec2,
  vec3,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { Texel } from './material-table.ts';
import type { Surface } from './surface.ts';
import { type AnyMap, hasBackCopy, type Variant } from './variant.ts';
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

/** For a map where it lies, or where it is `cast`. */
export function tangentFrame(surface: Surface, map: AnyMap, cast?: Node<'vec2'>): TangentFrame {
  const [normal, side] = [facingNormal(surface.variant), sideOf(surface.variant)];
  if (!cast && surface.variant.attributes.includes('tangents')) {
    const tangent = viewTangent.xyz.normalize();
    return { tangent: tangent.mul(side), bitangent: normal.cross(tangent).mul(viewTangent.w), normal };
  }
  // How the texture coordinates change across the surface, from how both change across the screen.
  const uv = cast ?? surface.uv(map);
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

export function mappedNormal(surface: Surface, map: AnyMap, scale: Node<'float'>): Node<'vec3'> {
  if (!surface.has(map)) return facingNormal(surface.variant);
  const tilted = (cast?: Node<'vec2'>): Node<'vec3'> => {
    const sample = surface.map(map, cast).xyz.mul(2).sub(1);
    return tilt(tangentFrame(surface, map, cast), vec3(sample.xy.mul(scale), sample.z));
  };
  const sides = surface.projections?.map(({ uv, weight }) => tilted(surface.place(map, uv)).mul(weight));
  return sides ? sides[0].add(sides[1]).add(sides[2]).normalize() : tilted();
}

/** At a `bumpScale` of 1, white stands this share of the image's width above black. */
const BUMP_HEIGHT = 0.01;

/** From the slope of a map's red channel. White stands `height` times the image's width above black. */
function bumpedNormal(surface: Surface, map: AnyMap, height: (uv: Node<'vec2'>) => Node<'float'>): Node<'vec3'> {
  const tilted = (cast?: Node<'vec2'>): Node<'vec3'> => {
    const [flat, uv] = [cast ?? surface.uv(map), cast ?? surface.seenUv(map)];
    const step = flat
      .dFdx()
      .length()
      .max(flat.dFdy().length())
      .max(1 / 1024);
    const at = (place: Node<'vec2'>): Node<'float'> =>
      (surface.parallax ? surface.image(map).sample(place).grad(flat.dFdx(), flat.dFdy()) : surface.map(map, place)).r;
    const rise = (offset: Node<'vec2'>): Node<'float'> => at(uv.add(offset)).sub(at(uv.sub(offset)));
    const slope = vec2(rise(vec2(step, 0)).negate(), rise(vec2(0, step))).div(step.mul(2));
    return tilt(tangentFrame(surface, map, cast), vec3(slope.mul(height(flat)), 1));
  };
  const sides = surface.projections?.map(({ uv, weight }) => tilted(surface.place(map, uv)).mul(weight));
  return sides ? sides[0].add(sides[1]).add(sides[2]).normalize() : tilted();
}

function baseNormal(surface: Surface): Node<'vec3'> {
  const scale = surface.texel(Texel.Emissive).w;
  if (surface.has('normalMap') || surface.variant.topology !== 'triangles')
    return mappedNormal(surface, 'normalMap', scale);
  if (surface.has('bumpMap')) return bumpedNormal(surface, 'bumpMap', () => scale.mul(BUMP_HEIGHT));
  if (surface.has('heightMap')) return bumpedNormal(surface, 'heightMap', () => surface.texel(Texel.Relief).x);
  if (!surface.has('displacementMap') || !surface.variant.attributes.includes('normals'))
    return facingNormal(surface.variant);
  // The ratio of two areas gives the image's width in the mesh's units.
  const widths = (uv: Node<'vec2'>): Node<'float'> => {
    const [x, y] = [uv.dFdx(), uv.dFdy()];
    const area = positionGeometry.dFdx().cross(positionGeometry.dFdy()).length();
    return x.x.mul(y.y).sub(x.y.mul(y.x)).abs().div(area.max(1e-30)).sqrt();
  };
  return bumpedNormal(surface, 'displacementMap', (uv) => surface.texel(Texel.Relief).z.mul(widths(uv)));
}

export function shadingNormal(surface: Surface): Node<'vec3'> {
  if (surface.normal) return surface.normal;
  return surface.layers.reduce((below, share, index) => {
    const own = mappedNormal(surface, `layer${index}.normalMap`, surface.texel(Texel.Layers + 3 * index + 1).z);
    return mix(below, own, share).normalize();
  }, baseNormal(surface));
}
