// Finds knees and elbows. No name or shape says which way one bends, but the figure's clips do.
import { Quaternion, Vector3 } from 'three';
import { Animator } from '../../animation/animator.ts';
import { clipsOf, nodeFinder } from '../../animation/targets.ts';
import type { Node } from '../../core/node.ts';
import { ROTATION, SCALE } from '../../kernels/layout.ts';
import type { Limbs, Locals } from './limbs.ts';

// In radians: a hinge bends by at least so much in some clip, by little the other way, and by little about other axes.
const LEAST_BEND = 0.5;
const MOST_BACKWARDS = 0.15;
const MOST_SIDEWAYS = 0.25;

/** As an axis whose length is the angle. */
function turnOf({ x, y, z, w }: Quaternion): Vector3 {
  const axis = new Vector3(x, y, z).multiplyScalar(w < 0 ? -1 : 1);
  return axis.setLength(2 * Math.atan2(axis.length(), Math.abs(w)));
}

function axisOf(turns: readonly Vector3[]): Vector3 {
  const axis = turns.reduce((sum, turn) => sum.addScaledVector(turn, turn.length()), new Vector3()).normalize();
  const [least, most] = turns.reduce(
    ([low, high], turn) => [Math.min(low, turn.dot(axis)), Math.max(high, turn.dot(axis))],
    [Infinity, -Infinity],
  );
  const isFlat = turns.every((turn) => turn.clone().cross(axis).length() < MOST_SIDEWAYS);
  // An arm that is bound outstretched is lowered in every clip, but never comes near that pose again.
  return isFlat && most - least > LEAST_BEND && least > -MOST_BACKWARDS && least < LEAST_BEND ? axis : new Vector3();
}

/** For each joint three numbers: the axis in its own space that it bends anticlockwise about, or zeros. */
export function hingesOf({ root, joints }: Limbs, rest: Locals): number[] {
  const find = nodeFinder(root, root.store.subtree(root.index));
  const clips = new Set([...clipsOf(root), ...(root.get(Animator)?.tracks.flatMap(({ clip }) => clip ?? []) ?? [])]);
  const turns = new Map<Node | undefined, Vector3[]>(joints.map((joint) => [joint, []]));
  for (const { node, property, values, interpolation } of [...clips].flatMap((clip) => clip.values.channels)) {
    const joint = property === 'rotation' ? find(node) : undefined;
    const own = turns.get(joint);
    if (!joint || !own) continue;
    const back = new Quaternion()
      .fromArray(rest, joints.indexOf(joint) * SCALE + ROTATION)
      .normalize()
      .invert();
    const [first, stride] = interpolation === 'cubic' ? [4, 12] : [0, 4];
    for (let at = first; at < values.length; at += stride)
      own.push(turnOf(new Quaternion().fromArray(values, at).normalize().premultiply(back)));
  }
  return joints.flatMap((joint) => axisOf(turns.get(joint) ?? []).toArray());
}
