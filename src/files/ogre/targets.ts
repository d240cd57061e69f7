import { Matrix4, Quaternion, Vector3 } from 'three';
import { aim, decompose } from '../../core/math.ts';
import { matrixOf } from '../curves/pose.ts';
import { quote } from '../faults.ts';
import type { ModelBuilder } from '../model-builder.ts';
import type { NodeData } from '../model-data.ts';
import type { Element } from '../xml.ts';
import type { Attributes, Rotation } from './document.ts';

const FORWARD = new Vector3(0, 0, -1);

/** The rotation that aims -Z along a direction, with the horizon level. */
export function facing(direction: Vector3, up = new Vector3(0, 1, 0)): Rotation {
  return [...aim(new Vector3(), direction, up)];
}

function worldOf(nodes: readonly NodeData[], index: number): Matrix4 {
  const matrix = new Matrix4();
  for (let node = nodes[index]; node; node = nodes[node.parent]) matrix.premultiply(matrixOf(node));
  return matrix;
}

/** Turns a node by its `lookTarget` or `trackTarget`. A camera goes on tracking. `up` is the file's. */
export function aimNode(
  builder: ModelBuilder,
  index: number,
  element: Element,
  { find, read, up }: { find(name: string): number | undefined; read: Attributes; up: Vector3 },
): void {
  const { nodes } = builder.model;
  const node = nodes[index];
  const { nodeName, relativeTo = 'parent' } = element.attributes;
  const target = nodeName ? find(nodeName) : undefined;
  if (nodeName && target === undefined) {
    builder.warn('target', `The node ${quote(node.name)} aims at ${quote(nodeName)}, which is not in the scene.`);
    return;
  }
  const [above, own] = [worldOf(nodes, node.parent), worldOf(nodes, index)];
  const offset = read.vector(element.child(target === undefined ? 'position' : 'offset')) ?? [0, 0, 0];
  const space = relativeTo === 'world' ? new Matrix4() : relativeTo === 'local' ? own : above;
  const point = new Vector3(...offset).applyMatrix4(target === undefined ? space : worldOf(nodes, target));
  const direction = point.sub(new Vector3().setFromMatrixPosition(own));
  const front = new Vector3(...(read.vector(element.child('localDirection')) ?? FORWARD.toArray())).normalize();
  if (direction.lengthSq() > 0 && direction.lengthSq() < Infinity && front.lengthSq() > 0) {
    const turn = new Quaternion(...facing(direction, up)).multiply(new Quaternion(...facing(front)).invert());
    node.rotation = turn
      .premultiply(new Quaternion().fromArray(decompose(above.elements), 3).invert())
      .toArray() as Rotation;
  }
  if (element.name === 'trackTarget' && node.camera && target !== undefined && front.equals(FORWARD))
    node.components = { ...node.components, TrackingCamera: { target, offset, lag: 0 } };
}
