import { attribute, Fn, float, instanceIndex, int, Loop, uniform, vec3, vec4, vertexIndex } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { Vector3 } from 'three/webgpu';
import type { DrawCall } from '../batching/draw-call.ts';
import type { ShaderData } from './shared.ts';
import type { Variant } from './variant.ts';

const perCall = (key: 'firstPose' | 'firstMorph' | 'vertexCount'): Node<'int'> =>
  uniform(0, 'int').onObjectUpdate(({ object }) => (object as DrawCall)[key]);

const firstPose = perCall('firstPose');
const firstMorph = perCall('firstMorph');
const vertexCount = perCall('vertexCount');
const meshOrigin = uniform(new Vector3()).onObjectUpdate(({ object }) => (object as DrawCall).meshOrigin);

/** A vertex in its geometry's space, and the top three rows of the matrix that takes it on from there. */
export interface Unplaced {
  readonly position: Node<'vec3'>;
  readonly normal: Node<'vec3'>;
  readonly rows: readonly Node<'vec4'>[];
}

/** Adds a vertex's morphs to it, and its joints to its matrix, so that normals and tangents follow with no more work. */
export function deform(data: ShaderData, variant: Variant, { position, normal, rows }: Unplaced): Unplaced {
  const pose = data.poses.entries.read(firstPose.add(int(instanceIndex))).toVar();
  const { morphStride } = variant;
  const morphed = {
    position: morphStride > 0 ? position.add(morphOffset(data, pose, morphStride, 0)) : position,
    normal: morphStride > 1 ? normal.add(morphOffset(data, pose, morphStride, 1)) : normal,
  };
  if (!variant.skinned) return { ...morphed, rows };
  const [a, b, c] = skinRows(data, pose);
  const combined = rows.map((row) =>
    a
      .mul(row.x)
      .add(b.mul(row.y))
      .add(c.mul(row.z))
      .add(vec4(0, 0, 0, row.w))
      .toVar(),
  );
  return { ...morphed, rows: combined };
}

/** The weighted sum of one of a vertex's texels over the morphs that its pose lists. */
function morphOffset(data: ShaderData, pose: Node<'vec4'>, stride: number, texel: number): Node<'vec3'> {
  return Fn(() => {
    const sum = vec3(0).toVar();
    Loop(firstMorph.lessThan(0).select(int(0), int(pose.w)).toVar(), ({ i }) => {
      const listed = data.poses.entries.read(int(pose.z).add(i)).toVar();
      const vertex = int(listed.x).mul(vertexCount).add(int(vertexIndex));
      sum.addAssign(data.morphs.table.read(firstMorph.add(vertex.mul(stride)).add(texel)).xyz.mul(listed.y));
    });
    return sum;
  })().toVar();
}

function skinRows(data: ShaderData, pose: Node<'vec4'>): Node<'vec4'>[] {
  const joints = attribute('joints', 'vec4');
  // A joint that the skin lacks, like a weight that is missing, leaves its share of the vertex with the node.
  const known = vec4(pose.y).sub(joints).saturate().toVar();
  const weights = attribute('weights', 'vec4').mul(known).toVar();
  const addresses = joints.mul(known).mul(3).add(pose.x).toVar();
  const rest = float(1)
    .sub(weights.dot(vec4(1)))
    .toVar();
  const lanes = (['x', 'y', 'z', 'w'] as const).map((lane) => ({
    at: int(addresses[lane]).toVar(),
    weight: weights[lane],
  }));
  return [vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0)].map((identity, row) => {
    const blend = lanes
      .reduce<Node<'vec4'>>(
        (sum, { at, weight }) => sum.add(data.poses.palettes.read(at.add(row)).mul(weight)),
        identity.mul(rest),
      )
      .toVar();
    // Palettes act on the mesh's own space, and vertices are relative to its origin.
    return vec4(blend.xyz, blend.w.add(blend.xyz.sub(identity.xyz).dot(meshOrigin))).toVar();
  });
}
