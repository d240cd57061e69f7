// Chooses the joints of a figure that get a body, and the shape of each.
import { Box3, Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { Mesh } from '../../scene/components.ts';
import { Skin } from '../../scene/skin.ts';
import { extremes } from '../outlines.ts';

/** For each joint, the vertices that it moves most, in its own space. */
export type Flesh = Map<Node, number[]>;

export interface Bone {
  readonly node: Node;
  /** Its own and those of the joints that it has taken in, in its space. */
  readonly points: number[];
}

const MOST_BONES = 20;
/** A joint whose vertices span less than this share of the figure is too small to be worth a body. */
const SMALLEST = 0.11;
const HULL_POINTS = 40;

/** With no skin, each mesh below the root is a limb. */
export function fleshOf(root: Node): Flesh {
  const flesh: Flesh = new Map();
  const subtree = root.store.subtree(root.index);
  const point = new Vector3();
  const add = (joint: Node): void => {
    const points = flesh.get(joint) ?? [];
    points.push(point.x, point.y, point.z);
    flesh.set(joint, points);
  };
  const skinned = subtree.some((node) => node.has(Skin));
  for (const node of subtree) {
    const { positions = [], joints, weights, origin = [0, 0, 0] } = node.get(Mesh)?.geometry?.values ?? {};
    const skin = node.get(Skin) ?? node.parent?.get(Skin);
    const binds = skin?.bindPose?.values.inverseBinds;
    const toJoint = skin?.joints.map((_, i) =>
      binds && i * 16 < binds.length ? new Matrix4().fromArray(binds, i * 16) : new Matrix4(),
    );
    const shift = new Vector3(...origin);
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      point.fromArray(positions, vertex * 3).add(shift);
      if (!skinned && node !== root) add(node);
      if (!skin || !toJoint || !joints || !weights) continue;
      let most = vertex * 4;
      for (let i = most + 1; i < vertex * 4 + 4; i++) if (weights[i] > weights[most]) most = i;
      const joint = skin.joints[joints[most]];
      if (!joint?.alive || joint === root || weights[most] === 0 || !root.store.tree.contains(root.index, joint.index))
        continue;
      point.applyMatrix4(toJoint[joints[most]]);
      add(joint);
    }
  }
  return new Map([...flesh].map(([joint, points]) => [joint, extremes(points, HULL_POINTS)]));
}

export function moved(points: readonly number[], matrix: Matrix4): Vector3[] {
  return Array.from({ length: points.length / 3 }, (_, i) =>
    new Vector3().fromArray(points, i * 3).applyMatrix4(matrix),
  );
}

/** Parents first. `joints` is so too, and `matrices` takes each into the figure's space. */
export function chooseBones(flesh: Flesh, joints: readonly Node[], matrices: ReadonlyMap<Node, Matrix4>): Bone[] {
  const inFigure = new Map(
    joints.map((joint) => [joint, moved(flesh.get(joint) ?? [], matrices.get(joint) as Matrix4)]),
  );
  const spanOf = (points: Vector3[]): number => new Box3().setFromPoints(points).getSize(new Vector3()).length();
  const whole = spanOf([...inFigure.values()].flat());
  for (let least = whole * SMALLEST; ; least *= 1.15) {
    const gathered = new Map([...inFigure].map(([joint, points]) => [joint, [...points]]));
    const bones: Bone[] = [];
    for (const joint of joints.toReversed()) {
      const points = gathered.get(joint) as Vector3[];
      const parent = gathered.get(joint.parent as Node);
      if (parent && spanOf(points) < least) parent.push(...points);
      else if (points.length > 0) {
        const toJoint = (matrices.get(joint) as Matrix4).clone().invert();
        bones.unshift({
          node: joint,
          points: extremes(
            points.flatMap((point) => point.clone().applyMatrix4(toJoint).toArray()),
            HULL_POINTS,
          ),
        });
      }
    }
    if (bones.length <= MOST_BONES || !(least < whole)) return bones;
  }
}
