import { Baking, Mesh, material, type Node, plane, type Vec3, type World } from 'cyclorama';
import { block, hash, picture } from './kit.ts';

export const HALL = { width: 9, height: 4.8, length: 14 };
const SKYLIGHT = { width: 2.8, length: 10, depth: 0.5 };

export const PLASTER = material({ color: '#e9e4da', roughness: 0.9 });
const RED = material({ color: '#93302a', roughness: 0.9 });
const TEAL = material({ color: '#2c5c63', roughness: 0.9 });
const LEATHER = material({ color: '#3a2a22', roughness: 0.5 });

const boards = picture(512, (u, v) => {
  const [column, across] = [Math.floor(u * 16), (u * 16) % 1];
  const along = v * 2 + hash(column, 0);
  const grain = Math.sin(across * 19 + Math.sin(v * 4 * Math.PI + column) * 2 + column * 5) * 0.025;
  const gap = across < 0.04 || along % 1 < 0.005 ? 0.7 : 1;
  return [184, 160, 132].map((level) => level * gap * (0.86 + 0.2 * hash(column, 1 + (Math.floor(along) % 2)) + grain));
});

/** Only the sides that are seen from within are built, so no texel is spent on the outside. */
export function buildHall(world: World): void {
  const { width, height, length } = HALL;
  const parent = world.spawn({ name: 'hall' });
  const sheet = (name: string, paint: typeof PLASTER, position: Vec3, across: number, along: number): Node =>
    world.spawn({ name, parent, position }, Mesh({ geometry: plane(across, along), material: paint }));
  const upright = (node: Node, turns: number): Node => node.rotateY(turns * 2 * Math.PI).rotateX(Math.PI / 2);

  const oak = material({ colorMap: { texture: boards, scale: [width / 2.6, length / 2.6] }, roughness: 0.42 });
  sheet('floor', oak, [0, 0, 0], width, length).add(Baking({ density: 1.4 }));
  const well = height + SKYLIGHT.depth / 2;
  for (const side of [-1, 1]) {
    const [x, z] = [(side * width) / 2, (side * length) / 2];
    upright(sheet('wall', side < 0 ? RED : PLASTER, [x, height / 2, 0], length, height + 0.1), -side / 4).add(
      Baking({ density: side < 0 ? 1 : 1.5 }),
    );
    upright(sheet('end wall', side < 0 ? TEAL : PLASTER, [0, height / 2, z], width, height + 0.1), (side + 1) / 4);
    upright(sheet('well', PLASTER, [(side * SKYLIGHT.width) / 2, well, 0], SKYLIGHT.length, SKYLIGHT.depth), -side / 4);
    upright(
      sheet('well', PLASTER, [0, well, (side * SKYLIGHT.length) / 2], SKYLIGHT.width, SKYLIGHT.depth),
      (side + 1) / 4,
    );
    const [aisle, end] = [(width - SKYLIGHT.width) / 2, (length - SKYLIGHT.length) / 2];
    for (const ceiling of [
      sheet('ceiling', PLASTER, [x - (side * aisle) / 2, height, 0], aisle, length),
      sheet('ceiling', PLASTER, [0, height, z - (side * end) / 2], SKYLIGHT.width, end),
    ])
      ceiling.rotateX(Math.PI).add(Baking({ density: 0.6 }));
    for (const [name, y, tall, deep] of [
      ['skirting', 0, 0.2, 0.03],
      ['cornice', height - 0.5, 0.14, 0.1],
    ] as const) {
      block(parent, name, PLASTER, [x - (side * deep) / 2, y, 0], [deep, tall, length - 0.01]);
      block(parent, name, PLASTER, [0, y, z - (side * deep) / 2], [width - 2 * deep - 0.004, tall, deep]);
    }
  }
  for (let z = -4; z <= 4; z++) block(parent, 'rafter', PLASTER, [0, height + 0.25, z], [SKYLIGHT.width, 0.2, 0.14]);
  for (const z of [2.6, -3.6]) {
    block(parent, 'bench', LEATHER, [0, 0.34, z], [0.65, 0.12, 2]);
    for (const end of [-0.8, 0.8]) block(parent, 'leg', PLASTER, [0, 0, z + end], [0.55, 0.34, 0.12]);
  }
}
