import { attribute, cameraViewMatrix, mix, normalGeometry, positionGeometry, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Shading } from '../parts/part.ts';
import { deform } from '../shading/deforming.ts';
import type { ShaderData } from '../shading/shared.ts';
import { deforms } from '../shading/variant.ts';
import { perspective, pixelSize } from './projection.ts';

/** How far a vertex of `ribbonsOf` moves in the world. A ribbon opens only where one of its faces is seen and the other is not. */
export function outlineOffset(
  data: ShaderData,
  { slot, variant }: Shading,
  position: Node<'vec3'>,
  pixels: Node<'float'>,
): Node<'vec3'> {
  const rows = [0, 1, 2].map((row) => data.matrices.read(slot.mul(3).add(row)).toVar());
  const rigid = { position: positionGeometry, normal: normalGeometry, rows };
  const [x, y, z] = (deforms(variant) ? deform(data, variant, rigid) : rigid).rows.map(({ xyz }) => xyz);
  const through = (vector: Node<'vec3'>, [a, b, c]: Node<'vec3'>[]): Node<'vec3'> =>
    cameraViewMatrix.mul(vec4(a.dot(vector), b.dot(vector), c.dot(vector), 0)).xyz;
  const edge = attribute('color', 'vec4');
  const point = cameraViewMatrix.mul(vec4(position, 1)).xyz.toVar();
  const sight = mix(vec3(0, 0, -1), point, perspective()).toVar();
  const [first, second] = [normalGeometry, attribute('tangent', 'vec4').xyz].map((normal) =>
    through(normal, [y.cross(z), z.cross(x), x.cross(y)]).dot(sight),
  );
  const unit = (vector: Node<'vec3'>): Node<'vec3'> => vector.div(vector.length().max(1e-20));
  const along = through(edge.xyz, [x, y, z]).toVar();
  const across = unit(along.cross(sight)).toVar();
  const outwards = across.dot(through(edge.xyz.cross(normalGeometry), [x, y, z])).sign();
  // Each ribbon also grows at its ends, which fills the corners.
  const offset = across.mul(outwards.mul(edge.w.abs())).add(unit(sight.cross(across)).mul(edge.w));
  const size = pixelSize(data)
    .mul(pixels)
    .mul(mix(1, point.z.abs(), perspective()));
  const isRim = first.greaterThanEqual(0).select(1, 0).notEqual(second.greaterThanEqual(0).select(1, 0));
  return vec4(offset.mul(isRim.select(size, 0)), 0).mul(cameraViewMatrix).xyz;
}
