// What clips drive is never sent, so a server or a recording is given the pose that a ragdoll lays over them as a component.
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

/** For each number of its local transform, whether a clip writes it. */
function drivenOf(joint: Node): boolean[] {
  const driven = new Float64Array(LOCAL).fill(Number.NaN);
  joint.store.driver?.undrive(joint, driven);
  return Array.from(driven, (value) => !Number.isNaN(value));
}

export function publishPose(root: Node, all: readonly Node[]): void {
  const joints = all.filter((joint) => joint.alive && drivenOf(joint).includes(true));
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
    // With the clock standing, as in a paused replay, it would never get there.
    shown = shown.length === pose.length && !context.clock.paused ? blend(shown, [...pose], share) : [...pose];
    then = context.clock.time;
    for (const [i, joint] of joints.entries()) {
      if (!joint?.alive) continue;
      // The rest comes as any node's motion does.
      const [present, driven] = [poseOf([joint]), drivenOf(joint)];
      const [x, y, z, ...turn] = present.map((value, k) => (driven[k] ? shown[i * SCALE + k] : value));
      joint.setPosition(x, y, z).setRotation(turn[0], turn[1], turn[2], turn[3]);
    }
  };
  return { edit: () => true, update: () => derive(context.world, update) };
}
