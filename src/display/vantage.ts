import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Quat, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Rig } from '../input/rig/components.ts';
import { Camera } from '../scene/components.ts';
import type { Observer } from '../scene/observer.ts';
import { ownerOf } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';
import { rigidPose } from '../scene/view.ts';

export interface HeadPose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** Where the room is in the world, and the head in the room. It is all that the views of a frame depend on. */
export interface Vantage {
  /** Of the room's origin, in the world. */
  readonly position: Vec3;
  readonly rotation: Quat;
  /** Metres of the world for each of the room. */
  readonly scale: number;
  readonly sector: Node | null;
  /** In the room. */
  readonly head: HeadPose;
  /** In metres of the world. */
  readonly near: number;
  readonly far: number;
}

export function roomMatrixOf({ position, rotation, scale }: Vantage): Matrix4 {
  return new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3().setScalar(scale));
}

export function headInWorld(vantage: Vantage): Vec3 {
  return new Vector3(...vantage.head.position).applyMatrix4(roomMatrixOf(vantage)).toArray();
}

function split(matrix: Matrix4): HeadPose {
  const rotation = new Quaternion().setFromRotationMatrix(rigidPose(matrix.elements));
  return { position: new Vector3().setFromMatrixPosition(matrix).toArray(), rotation: rotation.toArray() };
}

/**
 * A camera below a tracked `Rig` is the head, and the rig is the room. Any other camera carries the room with it, standing
 * at `restingHead`; `head` is then where a tracker says that the head is. Null while there is no camera.
 */
export function vantageOf({ camera }: Observer, restingHead: Vec3, head: HeadPose | null = null): Vantage | null {
  const lens = camera?.drawn(Camera);
  if (!camera || !lens) return null;
  const seen = { sector: sectorOf(camera), near: lens.near || lens.far * 1e-7, far: lens.far };
  const eye = new Matrix4().fromArray(camera.drawnMatrix);
  const rig = ownerOf(camera, Rig);
  if (rig && rig !== camera && rig.get(Rig)?.aim === 'tracked') {
    const room = new Matrix4().fromArray(rig.drawnMatrix);
    const scale = room.getMaxScaleOnAxis();
    return { ...split(room), scale, head: split(room.clone().invert().multiply(eye)), ...seen };
  }
  const room = rigidPose(eye.elements).multiply(new Matrix4().makeTranslation(new Vector3(...restingHead).negate()));
  return { ...split(room), scale: 1, head: head ?? { position: restingHead, rotation: [0, 0, 0, 1] }, ...seen };
}
