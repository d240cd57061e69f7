import { box, cone, cylinder, type Engine, material, sphere, teleport, type World } from 'cyclorama';
import { Grabbable } from 'cyclorama/input';
import { Body, Collider, Physics } from 'cyclorama/physics';
import { BLUE, block, DARK, group, part, RED, TEAL, TIMBER, WHITE, YELLOW } from '../playground/kit.ts';

const TABLE_TOP = 0.8;

export function layTerrace(world: World): void {
  const terrace = group(world, 'terrace', [0, 0, 0]);
  const flat = (color: string) => material({ color, roughness: 0.95 });
  const leaves = [flat('#4f7d3c'), flat('#6b9444'), flat('#3f6e45')];
  block(terrace, [400, 1, 400], flat('#7c9a58'), [0, -0.6, 0]);
  part(terrace, cylinder(6, 0.2, { segments: 64 }), flat('#d6cdbb'), [0, -0.1, 0], Collider());
  part(terrace, cylinder(2.1, 0.01, { segments: 64 }), flat('#47707f'), [0, 0.005, 0]);
  for (let index = 0; index < 8; index++) {
    const bench = world.spawn({ name: 'bench', parent: terrace }).rotateY(((index + 0.5) * Math.PI) / 4);
    block(bench, [2, 0.08, 0.5], TIMBER, [0, 0.44, 5.2]);
    for (const x of [-0.8, 0.8]) block(bench, [0.12, 0.4, 0.42], WHITE, [x, 0.2, 5.2]);
  }
  for (let index = 0; index < 40; index++) {
    const [angle, distance] = [index * 2.4, 11 + index * 0.6];
    const position = [distance * Math.cos(angle), -0.1, distance * Math.sin(angle)] as const;
    const tree = world.spawn({ name: 'tree', parent: terrace, position, scale: 1 + (index % 4) * 0.2 });
    part(tree, cylinder(0.14, 1.8, { segments: 8 }), TIMBER, [0, 0.9, 0]);
    part(tree, sphere(1.25, { segments: 16 }), leaves[index % 3], [0, 2.7, 0]);
    part(tree, sphere(0.85, { segments: 16 }), leaves[index % 3], [0.8 * Math.cos(index), 2.2, 0.8 * Math.sin(index)]);
  }
}

/** Returns a function that puts everything back on it. */
export function setTable(engine: Engine): () => void {
  const { world } = engine;
  const table = group(world, 'table', [0, 0, 0]);
  part(table, cylinder(1, 0.06, { segments: 64 }), TIMBER, [0, TABLE_TOP - 0.03, 0], Collider());
  part(table, cylinder(0.09, TABLE_TOP - 0.06), DARK, [0, TABLE_TOP / 2 - 0.03, 0], Collider());
  part(table, cylinder(0.45, 0.04), DARK, [0, 0.02, 0]);
  const things = [
    ['red block', box(0.2), RED],
    ['ball', sphere(0.1), YELLOW],
    ['blue block', box(0.2), BLUE],
    ['cone', cone(0.11, 0.2), WHITE],
    ['tin', cylinder(0.09, 0.2), TEAL],
  ] as const;
  const placed = things.map(([name, shape, paint], index) => {
    const angle = (2 * Math.PI * index) / things.length;
    const home = [0.55 * Math.sin(angle), TABLE_TOP + 0.1, 0.55 * Math.cos(angle)] as const;
    const loose = [Body({ mass: 0.5, angularDamping: 1.5 }), Grabbable({ label: `Pick up the ${name}` })];
    const node = group(world, name, home, ...loose);
    part(node, shape, paint, [0, 0, 0]);
    return { node, home };
  });
  return () => {
    for (const { node, home } of placed.filter(({ node }) => node.alive && !world.isRemote(node))) {
      teleport(node.setRotation(0, 0, 0, 1), { position: home });
      engine.get(Physics).setVelocity(node, [0, 0, 0], [0, 0, 0]);
    }
  };
}
