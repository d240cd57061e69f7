// What clips drive is never sent, so a server sends the pose that a ragdoll lays over them as a component.
import type { Node } from '../../core/node.ts';
import { LOCAL, SCALE } from '../../kernels/layout.ts';
import { derive, isReplica } from '../../scene/sharing.ts';
import { LimpPose } from '../components/characters.ts';
import type { Actor, Build } from './actor.ts';
import { blend, type Locals } from './limbs.ts';

/** In seconds: a client follows the latest pose this far behind, about as it does the nodes that are streamed. */
const LAG = 0.08;

const poseOf = (joints: readonly (Node | null)[]): Locals =>
  joints.flatMap((joint) =>
    joint?.alive ? [...joint.store.localOf(joint).subarray(0, SCALE)] : [0, 0, 0, 0, 0, 0, 1],
  );

function isDriven(joint: Node): boolean {
  const driven = new Float64Array(LOCAL).fill(Number.NaN);
  joint.store.driver?.undrive(joint, driven);
  return driven.some((value) => !Number.isNaN(value));
}

export function publishPose(root: Node, all: readonly Node[]): void {
  const joints = all.filter((joint) => joint.alive && isDriven(joint));
  const [pose, last] = [Float32Array.from(poseOf(joints)), root.get(LimpPose)?.pose];
  if (joints.length === 0) root.remove(LimpPose);
  else if (last?.length !== pose.length) root.set(LimpPose, { joints, pose });
  else if (pose.some((value, i) => value !== last[i])) root.set(LimpPose, { pose });
}

/** On a server, one that no ragdoll keeps up has come from the store, and is taken away. */
export function followPose({ node, context }: Build, isSimulated: () => boolean): Actor {
  if (!isReplica(node)) return { update: () => isSimulated() || node.remove(LimpPose) };
  let [shown, then] = [[] as Locals, context.clock.time];
  const update = (): void => {
    const { joints, pose } = node.get(LimpPose) ?? LimpPose.schema.defaults;
    if (pose?.length !== joints.length * SCALE) return;
    const share = 1 - Math.exp(-Math.abs(context.clock.time - then) / LAG);
    shown = blend(shown.length === pose.length ? shown : poseOf(joints), [...pose], share);
    then = context.clock.time;
    for (const [i, joint] of joints.entries()) {
      const [x, y, z, ...turn] = shown.slice(i * SCALE, (i + 1) * SCALE);
      if (joint?.alive) joint.setPosition(x, y, z).setRotation(turn[0], turn[1], turn[2], turn[3]);
    }
  };
  return { edit: () => true, update: () => derive(context.world, update) };
}
