// Where you start, and the viewpoints.
import { Camera, type Node, type Vec3, type World } from 'cyclorama';
import { FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Rig } from 'cyclorama/input';
import { Character } from 'cyclorama/physics';
import { onGround, REEF, START } from './land.ts';

/** A view deeper than 1:100,000 would be drawn twice where depth cannot be reversed. */
export const LENS = { fov: 42, near: 0.2, far: 19000 };
/** Of the first view: clockwise from north, and up. */
const [HEADING, PITCH] = [0.87, 0.12];

// biome-ignore format: a table
export const VIEWS = {
  harbour: { eye: [-175, 4, -90], target: [0, 24, -92] },
  roadstead: { eye: [-150, 3, -22], target: [-70, 13, -58] },
  beach: { eye: onGround(-124, 49, 1.6), target: [-70, 9, 10] },
  quay: { eye: [-1.5, 4, -76], target: [-80, 13, -76] },
  street: { eye: [5.5, 4, -99], target: [14, 10, -150] },
  citadel: { eye: [-6, 10.4, 6], target: [-50, 10, -70] },
  reef: { eye: onGround(REEF[0] - 7, REEF[1] + 3.5, 1.7), target: onGround(REEF[0] + 3, REEF[1] - 4, 2.2) },
  'from the air': { eye: [-290, 110, 170], target: [60, 30, -170] },
} satisfies Record<string, { eye: Vec3; target: Vec3 }>;

export function placeCameras(world: World, vault: Node): void {
  const walker = world.spawn({ name: 'walker', position: onGround(...START) }, Character(), Player(), Rig());
  const eyes = FirstPersonCamera({ target: walker, yaw: -HEADING, pitch: PITCH });
  world
    .spawn({ name: 'on foot', position: onGround(...START, 1.7) }, Camera(LENS), eyes)
    .rotateY(-HEADING)
    .rotateX(PITCH);
  for (const [name, { eye, target }] of Object.entries(VIEWS))
    world.spawn({ name, position: eye }, Camera({ ...LENS, fov: name === 'reef' ? 55 : LENS.fov })).lookAt(target);
  world
    .spawn({ name: 'in the vault', parent: vault, position: [1, 1.7, -23] }, Camera({ ...LENS, fov: 55 }))
    .rotateY(3.05);
}
