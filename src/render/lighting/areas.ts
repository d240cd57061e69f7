// Area lights, by linearly transformed cosines. three's two tables for those lie in our own, which spares two samplers.
import {
  diffuseContribution,
  int,
  mix,
  normalView,
  positionViewDirection,
  roughness,
  specularColorBlended,
  specularF90,
  vec2,
  vec3,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Table } from '../gpu/table.ts';

const SIDE = 64;
export const AREA_TEXELS = 2 * SIDE * SIDE;

export async function loadAreaTables(): Promise<Float32Array> {
  const { RectAreaLightTexturesLib } = await import('three/examples/jsm/lights/RectAreaLightTexturesLib.js');
  const { LTC_FLOAT_1, LTC_FLOAT_2 } = RectAreaLightTexturesLib.init();
  const numbers = new Float32Array(AREA_TEXELS * 4);
  for (const [index, texture] of [LTC_FLOAT_1, LTC_FLOAT_2].entries())
    numbers.set(texture?.image.data as Float32Array, (index * numbers.length) / 2);
  return numbers;
}

/** A surface's lobes, in view space. */
export interface AreaLobes {
  readonly axes: readonly Node<'vec3'>[];
  /** The four numbers of the matrix that turns its highlight into a cosine. */
  readonly skew: Node<'vec4'>;
  readonly specular: Node<'vec3'>;
}

/** The tables are read once, for all lights. */
export function areaLobes(table: Table<Float32Array>, first: number): AreaLobes {
  const facing = normalView.dot(positionViewDirection).toVar();
  const place = vec2(roughness, facing.saturate().oneMinus().sqrt())
    .mul(SIDE - 1)
    .min(SIDE - 1.001)
    .toVar();
  const corner = int(place.y).mul(SIDE).add(int(place.x)).add(first).toVar();
  const [skew, fresnel] = [0, SIDE * SIDE].map((start) => {
    const row = (offset: number): Node<'vec4'> =>
      mix(table.read(corner.add(start + offset)), table.read(corner.add(start + offset + 1)), place.x.fract());
    return mix(row(0), row(SIDE), place.y.fract()).toVar();
  });
  // Nudged, since a surface that is seen head on has no tangent towards the eye.
  const towards = positionViewDirection.add(vec3(1.1e-4, 0.7e-4, 0));
  const bitangent = normalView.cross(towards).normalize().toVar();
  const head = specularColorBlended as unknown as Node<'vec3'>;
  const specular = head.mul(fresnel.x).add(vec3(specularF90).sub(head).mul(fresnel.y)).toVar();
  return { axes: [bitangent.cross(normalView).toVar(), bitangent, normalView], skew, specular };
}

/** The share of a cosine lobe about +Z that a polygon fills. Below the horizon it counts as a sphere would. */
function formFactor(corners: readonly Node<'vec3'>[]): Node<'float'> {
  const units = corners.map((corner) => corner.normalize().toVar());
  const edges = units.map((from, at) => {
    const to = units[(at + 1) % units.length];
    const across = from.cross(to).toVar();
    const sine = across.length().max(1e-9).toVar();
    return across.mul(sine.atan(from.dot(to)).div(sine));
  });
  const sum = edges
    .reduce((all, edge) => all.add(edge))
    .div(2 * Math.PI)
    .toVar();
  // It points at the polygon, whichever way round the corners go.
  const [height, size] = [sum.z.mul(sum.dot(units[0].add(units[2])).sign()).toVar(), sum.length().toVar()];
  return size.pow2().add(height).div(size.add(1)).max(height).max(0);
}

/** What a surface sends to the eye of a rectangle of unit luminance. Its middle is relative to the surface. */
export function reflectArea(
  { axes, skew, specular }: AreaLobes,
  middle: Node<'vec3'>,
  across: Node<'vec3'>,
  up: Node<'vec3'>,
) {
  const [m, a, u] = [middle, across, up].map((v) => vec3(axes[0].dot(v), axes[1].dot(v), axes[2].dot(v)).toVar());
  const corners = [m.sub(a).sub(u), m.add(a).sub(u), m.add(a).add(u), m.sub(a).add(u)].map((corner) => corner.toVar());
  const skewed = corners.map(({ xz, y }) => vec3(xz.dot(skew.xz), y, xz.dot(skew.yw)));
  return {
    diffuse: (diffuseContribution as unknown as Node<'vec3'>).mul(formFactor(corners)),
    specular: specular.mul(formFactor(skewed)),
  };
}
