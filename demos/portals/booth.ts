import {
  cone,
  cylinder,
  Environment,
  Light,
  material,
  type Node,
  Portal,
  Sector,
  sphere,
  torus,
  type Vec3,
  type World,
} from 'cyclorama';
import { arch, archway, block, GOLD, MARBLE, part, paving, surround } from './kit.ts';

const DOOR = { width: 1.5, height: 2.7 };
const [SIDE, TALL, BOARD] = [2, 3.1, 0.08];
/** The hall inside: bays along it, and metres. */
const [BAYS, BAY, NAVE, HEIGHT] = [10, 4, 7, 9];

/** It stands behind its door, which faces +Z. */
function outside(door: Node): void {
  const paint = material({ color: '#14444f', roughness: 0.45 });
  part(door, archway(SIDE, TALL, arch(DOOR.width, DOOR.height), BOARD), paint, [0, 0, 0]);
  part(door, surround(DOOR.width, DOOR.height, 0.06, 0.03), GOLD, [0, 0, BOARD]);
  for (const side of [-1, 1]) block(door, paint, [(side * (SIDE - BOARD)) / 2, 0, -SIDE / 2], [BOARD, TALL, SIDE]);
  block(door, paint, [0, 0, -SIDE - BOARD / 2], [SIDE, TALL, BOARD]);
  block(door, GOLD, [0, TALL, -SIDE / 2], [SIDE + 0.2, 0.06, SIDE + 0.36]);
  part(door, cone(1.55, 0.9, { segments: 4 }), paint, [0, TALL + 0.51, -SIDE / 2]).rotateY(Math.PI / 4);
  part(door, sphere(0.12), GOLD, [0, TALL + 1, -SIDE / 2]);
}

/** It reaches along -Z from its door. */
function inside(hall: Node): void {
  const { world } = hall;
  const length = BAYS * BAY;
  const sandstone = material({ color: '#e6c49a', roughness: 0.85 });
  const stones = ['#e8d8bd', '#7a3b34'].map((color) => material({ color, roughness: 0.35 }));
  paving(hall, [-12, 0], [12, length / 2 + 2], 2, stones);
  part(hall, archway(24, HEIGHT, arch(DOOR.width, DOOR.height), 0.1), sandstone, [0, 0, -0.1]);
  part(hall, surround(DOOR.width, DOOR.height, 0.25, 0.1), GOLD, [0, 0, -0.2]);
  const glow = material({ color: '#000000', emissive: '#ffc46b', emissiveIntensity: 2.5 });
  for (const x of [-1.9, 1.9]) {
    block(hall, GOLD, [x, 2.3, -0.4], [0.08, 0.06, 0.6]);
    part(hall, sphere(0.16), glow, [x, 2.5, -0.65]).add(Light({ color: '#ffc98a', intensity: 3, range: 9 }));
  }
  const [shaft, rib] = [cylinder(0.32, 1), surround(NAVE - 0.7, NAVE / 2 - 0.35, 0.7, 0.7)];
  const spring = HEIGHT - NAVE / 2 - 0.35;
  for (let z = -BAY; z >= -length; z -= BAY) {
    part(hall, rib, sandstone, [0, spring, z - 0.35]);
    for (const x of [-1.5, -0.5, 0.5, 1.5].map((share) => share * NAVE)) {
      block(hall, MARBLE, [x, 0, z], [0.95, 0.4, 0.95]);
      part(hall, shaft, MARBLE, [x, spring / 2, z], [1, spring, 1]);
      block(hall, GOLD, [x, spring - 0.25, z], [0.9, 0.25, 0.9]);
    }
  }
  const orb = world.spawn({ name: 'orb', parent: hall, position: [0, 3.4, 6 - length] });
  part(orb, sphere(1.3), glow, [0, 0, 0]);
  for (const tilt of [0.45, -0.45])
    part(orb, torus(2.2, 0.07, { segments: 64 }), GOLD, [0, 0, 0])
      .rotateZ(tilt)
      .rotateX(0.3);
  orb.add(Light({ color: '#ffb75e', intensity: 60, range: 30 }));
  const sun = Light({ type: 'directional', color: '#ff9f5a', intensity: 3.2, shadows: true });
  world.spawn({ name: 'evening sun', parent: hall }, sun).rotateY(-1.05).rotateX(-0.42);
}

/** A booth two metres square, whose door opens on a hall forty metres long, at dusk. Returns the door. */
export function booth(world: World, position: Vec3, turn: number): Node {
  const outline = arch(DOOR.width, DOOR.height);
  const door = world.spawn({ name: 'booth', position }).rotateY(turn);
  outside(door);
  const dusk = Environment({ background: '#39407c', intensity: 0.35 });
  const hall = world.spawn({ name: 'hall', position: [0, 0, 20] }, Sector(), dusk);
  inside(hall);
  const wayOut = world.spawn({ name: 'way out', parent: hall }, Portal({ outline, exit: door })).rotateY(Math.PI);
  door.add(Portal({ outline, exit: wayOut }));
  return door;
}
