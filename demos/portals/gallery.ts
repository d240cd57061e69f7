import { cone, Environment, Light, material, type Node, Portal, sphere, torus, type Vec3, type World } from 'cyclorama';
import { arch, archway, block, GOLD, MARBLE, part, paving, surround } from './kit.ts';

export const NORTH = -5;
export const STAIR_DOOR = { width: 2.8, height: 4.7 };
const [SOUTH, WIDTH, HEIGHT, WALL] = [7, 14, 5.6, 0.3];

const PLASTER = material({ color: '#e9e0d0', roughness: 0.9 });
const TERRACOTTA = material({ color: '#b4573c', roughness: 0.9 });
const WALNUT = material({ color: '#4a3022', roughness: 0.55 });

/** The colours of each painting's squares, from the outside in. */
const PAINTINGS = [
  ['#16425b', '#2f7f9e', '#9fd3d6', '#f4efe2'],
  ['#e3a018', '#e0701c', '#b5311b', '#5d1a1a'],
  ['#284a32', '#5c8a45', '#c3cf7a', '#f2e9b8'],
  ['#30264f', '#6a4a8c', '#d27d9b', '#f6c9a8'],
];

function painting(room: Node, index: number, position: Vec3, turn: number): void {
  const frame = room.world.spawn({ name: 'painting', parent: room, position }).rotateY(turn);
  block(frame, WALNUT, [0, 0, 0.03], [1.92, 1.92, 0.06]);
  for (const [i, color] of PAINTINGS[index % PAINTINGS.length].entries())
    block(
      frame,
      material({ color, roughness: 0.8 }),
      [0, 0.06 + 0.11 * i, 0.06],
      [1.8 - 0.4 * i, 1.8 - 0.4 * i, 0.004 * (i + 1)],
    );
}

function shell(room: Node): void {
  const [middle, length] = [(NORTH + SOUTH) / 2, SOUTH - NORTH];
  const stones = ['#d9d2c4', '#8f9493'].map((color) => material({ color, roughness: 0.4 }));
  paving(room, [-WIDTH / 2, SOUTH], [WIDTH, length], 1, stones);
  const door = arch(STAIR_DOOR.width, STAIR_DOOR.height);
  part(room, archway(WIDTH, HEIGHT, door, WALL), PLASTER, [0, 0, NORTH]);
  part(room, surround(STAIR_DOOR.width, STAIR_DOOR.height, 0.22, 0.1), MARBLE, [0, 0, NORTH + WALL]);
  block(room, TERRACOTTA, [0, 0, SOUTH + WALL / 2], [WIDTH, HEIGHT, WALL]);
  for (const side of [-1, 1]) {
    block(room, TERRACOTTA, [(side * (WIDTH + WALL)) / 2, 0, middle], [WALL, HEIGHT, length]);
    block(room, MARBLE, [(side * WIDTH) / 2, 0, middle], [0.1, 0.3, length]);
    for (let i = 0; i < 4; i++)
      painting(room, i + side + 1, [(side * WIDTH) / 2, 1.3, -3 + 2.7 * i], (-side * Math.PI) / 2);
  }
  for (let i = 0; i < 4; i++) painting(room, i, [-4.5 + 3 * i, 1.3, SOUTH], Math.PI);
  // The roof is open between its beams, so that the sun stripes the room.
  for (let x = -WIDTH / 2; x <= WIDTH / 2; x += 1)
    block(room, PLASTER, [x, HEIGHT, middle], [0.16, 0.25, length + 0.6]);
}

function sculptures(room: Node): void {
  const plinth = (x: number, z: number): Node => {
    block(room, MARBLE, [x, 0, z], [0.7, 0.9, 0.7]);
    return room.world.spawn({ name: 'sculpture', parent: room, position: [x, 0.9, z] });
  };
  const rings = plinth(-4.6, -2);
  for (const [i, radius] of [0.55, 0.42, 0.29].entries())
    part(rings, torus(radius, 0.045, { segments: 48 }), GOLD, [0, 0.59, 0])
      .rotateY(0.6 + i)
      .rotateX(Math.PI / 2 - 0.4 * i);
  const balance = plinth(2.2, -3.6);
  part(balance, cone(0.26, 0.6), material({ color: '#22252b', roughness: 0.3 }), [0, 0.3, 0]);
  part(balance, sphere(0.26), material({ color: '#2f7f9e', roughness: 0.15 }), [0, 0.84, 0]);
}

/** The default sector: a sunlit room with a mirror on its north wall. */
export function gallery(world: World): void {
  const room = world.spawn({ name: 'gallery' }, Environment({ background: '#8fbfee', intensity: 0.8 }));
  const sun = Light({ type: 'directional', color: '#fff1dc', intensity: 2.2, shadows: true });
  world.spawn({ name: 'sun', parent: room, position: [3.5, 10, 6] }, sun).lookAt([0, 0, 0]);
  shell(room);
  sculptures(room);
  const mirror = world.spawn(
    { name: 'mirror', parent: room, position: [-4.2, 0.3, NORTH + WALL] },
    Portal({ outline: arch(3, 4.1), mirror: true, tint: '#eef6f4' }),
  );
  part(mirror, surround(3, 4.1, 0.16, 0.1), GOLD, [0, 0, 0]);
  block(mirror, GOLD, [0, -0.14, 0.06], [3.4, 0.16, 0.14]);
}
