import { ChaseCamera, FirstPersonCamera } from '../../cameras/components.ts';
import { type Node, teleport, type Vec3 } from '../../index.ts';
import { scaleOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { followersOf } from './walker.ts';

/** Where someone stands and looks, as plain data that outlasts the world. */
export interface Foothold {
  position: Vec3;
  scale: number;
  /** The id of the sector. */
  sector?: string;
  /** Absent if no camera follows. */
  look?: { firstPerson: boolean; yaw: number | null; pitch: number };
}

export function footholdOf(body: Node, camera: Node | null): Foothold {
  const follows = camera?.get(FirstPersonCamera) ?? camera?.get(ChaseCamera);
  const look = follows && { firstPerson: !!camera?.has(FirstPersonCamera), yaw: follows.yaw, pitch: follows.pitch };
  return { position: body.worldPosition, scale: scaleOf(body), sector: sectorOf(body)?.id, look };
}

/** Returns the camera that has been turned to look the same way, if there is one of that kind. */
export function standAt(body: Node, { position, sector, look }: Foothold): Node | undefined {
  teleport(body, { position, sector: (sector && body.world.byId(sector)) || null });
  if (!look) return undefined;
  const { firstPerson, ...angles } = look;
  const camera = followersOf(body).find((node) => node.has(FirstPersonCamera) === firstPerson);
  return firstPerson ? camera?.set(FirstPersonCamera, angles) : camera?.set(ChaseCamera, angles);
}
