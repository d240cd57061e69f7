// Displacement, and the ways in which a material changes how it is lit.
import { float, int, normalGeometry, positionGeometry, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { VertexState } from '../extensions.ts';
import type { PartMaker, Shading } from '../parts/part.ts';
import { MaterialReader } from '../shading/material-reader.ts';
import { Texel } from '../shading/material-table.ts';
import type { ShaderData } from '../shading/shared.ts';
import type { Surface } from '../shading/surface.ts';
import type { Variant } from '../shading/variant.ts';
import { uvOf } from '../shading/vertex.ts';
import { subsurface } from './subsurface.ts';
import { projections } from './triplanar.ts';

/** For a vertex shader. */
export function readerOf(data: ShaderData, { variant, slot }: Shading): MaterialReader {
  const reader = new MaterialReader(data, variant, int(data.looks.read(slot.mul(2).add(1)).x).toVar());
  data.readers.push(reader);
  return reader;
}

function displace(data: ShaderData, vertex: VertexState, shading: Shading): void {
  const [reader, { variant, slot }] = [readerOf(data, shading), shading];
  const at = (uv: Node<'vec2'>): Node<'float'> =>
    reader.image('displacementMap').sample(reader.place('displacementMap', uv)).level(float(0)).r;
  const cast = {
    none: () => [{ uv: uvOf(variant, reader.find('displacementMap')?.uvSet ?? 0), weight: float(1) }],
    object: () => projections(positionGeometry, normalGeometry),
    world: () => projections(vertex.patternPosition, vertex.normal),
  }[variant.lobes.more?.triplanar ?? 'none']();
  const height = cast.map(({ uv, weight }): Node<'float'> => at(uv).mul(weight)).reduce((sum, share) => sum.add(share));
  const [x, y, z] = [0, 1, 2].map((row) => data.matrices.read(slot.mul(3).add(row)).xyz.dot(normalGeometry));
  const { z: scale, w: bias } = reader.texel(Texel.Relief);
  // A skin has turned the normal, so then only its length is the matrix's.
  const way = variant.skinned ? vertex.normal.mul(vec3(x, y, z).length()) : vec3(x, y, z);
  vertex.position = vertex.position.add(way.mul(height.mul(scale).add(bias)));
}

export const materials: PartMaker = ({ data }) => {
  const surfaces = new WeakMap<Variant, Surface>();
  return {
    name: 'materials',
    vertex(vertex, shading) {
      const { maps, attributes } = shading.variant;
      if (attributes.includes('normals') && maps.some(({ name }) => name === 'displacementMap'))
        displace(data, vertex, shading);
    },
    surface(surface, { variant, purpose }) {
      if (variant.lobes.more && purpose === 'color') surfaces.set(variant, surface);
    },
    light(choice, shading) {
      const surface = shading && surfaces.get(shading.variant);
      const more = surface?.variant.lobes.more;
      if (surface && more?.subsurface) choice.scattering = subsurface(surface);
      if (more?.parallaxShadows) choice.relief = surface?.parallax?.light;
    },
  };
};
