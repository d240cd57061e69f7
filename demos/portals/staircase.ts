import { Environment, Light, material, type Node, Portal, Sector, sphere, type Vec3, type World } from 'cyclorama';
import { arch, archway, block, GOLD, MARBLE, part } from './kit.ts';

const [STEPS, TREAD, RISER, LANDING] = [7, 0.42, 0.115, 1.1];
const [RUN, RISE] = [STEPS * TREAD + LANDING, STEPS * RISER];
const [WIDTH, HEIGHT, GAP] = [3.4, 5, 0.015];

const WALLS = material({ color: '#3f6f8f', roughness: 0.9 });
const CARPET = material({ color: '#a11d25', roughness: 1 });
const GLOBE = material({ color: '#000000', emissive: '#ffdca0', emissiveIntensity: 2 });
const RIB = archway(WIDTH, HEIGHT + RISE, arch(WIDTH - 0.4, HEIGHT - 0.3), 0.3);
const BULB = sphere(0.13, { segments: 16 });

/** A landing and the steps above it, along -Z. */
function flight(parent: Node): void {
  for (let step = 0; step <= STEPS; step++) {
    const [start, depth] = step === 0 ? [0, LANDING] : [LANDING + (step - 1) * TREAD, TREAD];
    block(parent, MARBLE, [0, -0.3, -start - depth / 2], [WIDTH, 0.3 + step * RISER, depth]);
    block(
      parent,
      CARPET,
      [0, -0.2, -start - depth / 2 + (step && 0.005)],
      [1.4, 0.21 + step * RISER, depth + (step && 0.01)],
    );
  }
  block(parent, WALLS, [0, HEIGHT + RISE, -RUN / 2], [WIDTH, RISE + 0.2, RUN]);
  const lamp = Light({ color: '#ffd9a0', intensity: 11, range: 1.5 * RUN });
  parent.world.spawn({ parent, position: [0, 2.8, -RUN / 2] }, lamp);
  part(parent, RIB, MARBLE, [0, 0, -0.7]);
  for (const side of [-1, 1]) {
    block(parent, WALLS, [side * (WIDTH / 2 + 0.1), 0, -RUN / 2], [0.2, HEIGHT + 2 * RISE, RUN]);
    block(parent, GOLD, [side * (WIDTH / 2 - 0.2), 2.3, -RUN / 2], [0.4, 0.05, 0.08]);
    part(parent, BULB, GLOBE, [side * (WIDTH / 2 - 0.36), 2.47, -RUN / 2]);
  }
}

/** Two flights behind a door. The top of the second leads to its own foot, so the way back is never long. */
export function staircase(world: World, position: Vec3, door: { width: number; height: number }): void {
  const stairs = world.spawn(
    { name: 'staircase', position },
    Sector(),
    Environment({ background: '#b9a88a', intensity: 0.3 }),
  );
  const level = (index: number): Node => world.spawn({ parent: stairs, position: [0, index * RISE, -index * RUN] });
  // A third flight lies behind the portal. Its lamp lights the top of the second, as the second's lights the first.
  for (const index of [0, 1, 2]) flight(level(index));

  const foot = level(1).rotateY(Math.PI);
  // It keeps clear of the carpet and walls, since a surface that runs through a portal may show a dotted seam.
  const [side, low, high] = [WIDTH / 2 - GAP, GAP, HEIGHT - GAP];
  // biome-ignore format: one line
  const section = [[-side, low], [side, low], [side, high], [-side, high]] as const;
  level(2).add(Portal({ outline: section, exit: foot, depth: 16 })).name = 'top of the stairs';

  const outline = arch(door.width, door.height);
  part(stairs, archway(WIDTH, HEIGHT + RISE, outline, 0.05), WALLS, [0, 0, -0.05]);
  world.spawn({ name: 'stair door', position }, Portal({ outline, sector: stairs }));
  world.spawn({ name: 'gallery door', parent: stairs }, Portal({ outline, sector: null })).rotateY(Math.PI);
}
