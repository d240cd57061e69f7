import { Matrix4, Triangle, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Bake, Baked } from '../scene/baked.ts';
import { Mesh } from '../scene/components.ts';
import { Facet } from './placed.ts';
import { decodeRgb9e5 } from './rgb9e5.ts';
import { weightsOf } from './weights.ts';

/**
 * The baked lux, as RGB, at the point of a mesh that is nearest to a place in the world, with the lights as they now are.
 * A double-sided mesh gives the side that the place is on. Null if the mesh has no lightmap or baked vertices.
 */
export function bakedIrradiance(world: World, node: Node, place: Vec3): Vec3 | null {
  const [baked, geometry] = [node.get(Baked), node.get(Mesh)?.geometry];
  const uvs = geometry?.values.uvs1;
  if (!baked?.bake?.alive || baked.into === 'probes' || !geometry || !uvs) return null;
  const shift = new Matrix4().makeTranslation(...geometry.values.origin);
  const facet = new Facet(geometry, new Matrix4().fromArray(node.worldMatrix).multiply(shift));
  const [target, nearest, shape] = [new Vector3(...place), new Vector3(), new Triangle(...facet.points)];
  const distanceTo = (triangle: number): number =>
    facet.read(triangle).area > 0 ? shape.closestPointToPoint(target, nearest).distanceTo(target) : Infinity;
  const distances = Array.from({ length: geometry.triangleCount }, (_, triangle) => distanceTo(triangle));
  distanceTo(distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0));
  const shares = shape.getBarycoord(nearest, new Vector3())?.toArray() ?? [1, 0, 0];
  const isBack = baked.twoSided && target.sub(nearest).dot(facet.normal) < -1e-9;
  const corners = facet.vertices.map((vertex) =>
    [0, 1].map(
      (axis) => baked.corner[axis] + (uvs[vertex * 2 + axis] + Number(isBack && axis)) * baked.size[axis] - 0.5,
    ),
  );
  const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner, at) => sum + corner[axis] * shares[at], 0));
  const [u, v] = [x % 1, y % 1];
  const taps =
    baked.into === 'vertices'
      ? corners.map((corner, at) => [...corner.map(Math.round), shares[at]])
      : [0, 1, 2, 3].map((at) => [
          Math.floor(x) + (at & 1),
          Math.floor(y) + (at >> 1),
          (at & 1 ? u : 1 - u) * (at >> 1 ? v : 1 - v),
        ]);
  const weights = weightsOf(world, baked.bake);
  const lux: [number, number, number] = [0, 0, 0];
  for (const [layer, { lightmap }] of (baked.bake.get(Bake)?.layers ?? []).entries()) {
    const pixels = lightmap?.values.pixels;
    for (const [column, row, share] of taps)
      for (let i = 0; pixels && i < 3; i++)
        lux[i] += share * weights[layer][i] * decodeRgb9e5(pixels.data, row * pixels.width + column, i);
  }
  return lux;
}
