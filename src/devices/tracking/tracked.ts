import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { immersionOf } from '../../display/immersion.ts';
import { roomMatrixOf, vantageOf } from '../../display/vantage.ts';
import type { Watched } from '../../input/rig/view.ts';
import { drawnMatrixOf, localFor } from '../../scene/placement.ts';
import { Tracked } from '../components.ts';
import type { Pose } from '../roles.ts';
import type { Devices } from '../service.ts';
import { layoutOf } from './person.ts';
import { moveTo, offsetFrom } from './poses.ts';

/** From the room that the person stands in to the world. Null with nobody in one. */
function roomOf(engine: Watched): Matrix4 | null {
  const immersion = immersionOf(engine);
  if (immersion) return drawnMatrixOf(immersion.rig);
  const layout = layoutOf(engine);
  const vantage = layout && vantageOf(engine.observer, layout.head);
  return vantage && roomMatrixOf(vantage);
}

function seenFromParent(node: Node, { position, rotation }: Pose, room: Matrix4): Pose | null {
  const turn = new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(room));
  const local = localFor(node, {
    position: new Vector3(...position).applyMatrix4(room),
    rotation: turn.multiply(new Quaternion(...rotation)),
    sector: null,
  });
  return local && { position: local.position.toArray(), rotation: local.rotation.toArray() };
}

/** Moves the `Tracked` nodes of one space, but for those that another machine decides. */
export function moveTracked(engine: Watched, devices: Devices, space: 'parent' | 'person'): void {
  const { world } = engine;
  for (const node of world.query(Tracked)) {
    const tracked = node.get(Tracked);
    if (!tracked?.enabled || tracked.space !== space || world.isRemote(node)) continue;
    const sensor = devices.get(tracked.device, tracked.sensor);
    const isSeen = sensor?.state === 'live';
    if (tracked.whenLost === 'hide' && node.visible !== isSeen) node.visible = isSeen;
    if (!sensor?.pose) continue;
    const inRoom = offsetFrom(sensor.pose, { position: tracked.offset, rotation: tracked.turn });
    const room = space === 'person' ? roomOf(engine) : null;
    const pose = room ? seenFromParent(node, inRoom, room) : inRoom;
    if (pose) moveTo(node, tracked.follows === 'pose' ? pose : { [tracked.follows]: pose[tracked.follows] });
  }
}
