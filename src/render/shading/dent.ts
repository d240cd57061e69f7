import { float, int, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ShaderData } from './shared.ts';

interface Placed {
  position: Node<'vec3'>;
  normal: Node<'vec3'>;
}

/** Pushes a placed vertex by its slot's `Dent`, and turns its normal to match. `rows` are the slot's matrix. */
export function dentVertex(data: ShaderData, slot: Node<'int'>, rows: readonly Node<'vec4'>[], vertex: Placed): Placed {
  const address = int(data.looks.read(slot.mul(2).add(1)).z).toVar();
  const [point, push] = [0, 1].map((texel) => data.dents.table.read(address.add(texel)).toVar());
  const placed = (vector: Node<'vec4'>): Node<'vec3'> =>
    vec3(rows[0].dot(vector), rows[1].dot(vector), rows[2].dot(vector)).toVar();
  const way = placed(vec4(push.xyz, 0));
  const offset = vertex.position
    .sub(placed(vec4(point.xyz, 1)))
    .div(point.w)
    .toVar();
  // The share that moves is (1 - s²)³, which meets the surface around it with no crease.
  const rest = float(1).sub(offset.dot(offset)).max(0).toVar();
  const slope = offset.mul(rest.mul(rest).mul(-6).div(point.w)).toVar();
  return {
    position: vertex.position.add(way.mul(rest.mul(rest).mul(rest))),
    normal: vertex.normal.mul(way.dot(slope).add(1)).sub(slope.mul(way.dot(vertex.normal))),
  };
}
