import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { raycast } from 'cyclorama';
import { nature, sculpt, Vegetation, Wind, windAt } from 'cyclorama/nature';
import { restore, save } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { expectAgreement, stage } from '../net/kit.ts';
import { near } from '../physics/kit.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { expectChance, plantsAbout, pngOf, start } from './plot-kit.ts';

/** An obelisk, 6 m tall and 1 m from corner to corner. */
const OBELISK = 'v .5 0 0\nv 0 0 .5\nv -.5 0 0\nv 0 0 -.5\nv 0 6 0\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n';
const NODES = [
  { name: 'land', components: { Terrain: { size: [128, 128], height: 0, layers: [{ kind: 'grass' }] } } },
  { name: 'stone', model: 'obelisk.obj', visible: false },
  {
    name: 'wood',
    components: {
      Vegetation: { spacing: 4, densityMap: 'wood.png', species: [{ kind: 'rock', model: 'stone', scale: [2, 2] }] },
      Wind: { speed: 8, direction: 1 },
    },
  },
];
const folderOf = (...more) =>
  folderWith({
    'a.world.json': JSON.stringify({ version: 1, nodes: [...NODES, ...more] }),
    'obelisk.obj': OBELISK,
    'wood.png': pngOf(64, (u) => [u < 0.5 ? 0 : 128, 0, 0, 255]),
  });

/** All that a machine can tell of the wood. */
function observed(engine) {
  const plants = plantsAbout(engine.world.query(Vegetation)[0], 99);
  const [x, y, z] = plants[0].position;
  return {
    plants,
    hit: raycast(engine.world, [x - 2, y + 0.2, z], [1, 0, 0])?.distance,
    wind: windAt(engine, [1, 2, 3], { time: 4 }),
  };
}

test('a world file plants a model by a density map, and is saved and opened whole', async () => {
  const [folder, { engine }] = [folderOf(), await start()];
  await restore(engine, join(folder, 'a.world.json'));
  const first = observed(engine);
  expect(first.plants.filter(({ position }) => position[0] < -1)).toEqual([]);
  expectChance(first.plants.length, 512, 0.5);
  near(first.hit, 2 - 0.92, 0.08);
  for (const name of ['b.world.json', 'b.zip']) {
    await save(engine, join(folder, name));
    const other = await start();
    await other.engine.load(join(folder, name));
    expect(observed(other.engine)).toEqual(first);
  }
  const { Vegetation: written } = JSON.parse(readFileSync(join(folder, 'b.world.json'), 'utf8')).nodes[2].components;
  expect(written).toEqual({ ...NODES[2].components.Vegetation, densityMap: { url: 'wood.png' } });
});

test('the people in a room have the same plants, trunks and wind, and their edits', async () => {
  const { engine } = await start();
  const file = join(folderOf(), 'a.world.json');
  await engine.load(file);
  const room = await stage((server) => server.load(file), { plugins: () => [nature()] });
  const clients = [await room.join(), await room.join()];
  for (const client of clients) await room.until(client.engine.ready());
  for (const client of clients) expect(observed(client.engine)).toEqual(observed(engine));
  const { world } = room.server;
  world.query(Vegetation)[0].set(Vegetation, { seed: 3 }).set(Wind, { speed: 1 });
  sculpt(world, { at: [20, 0], radius: 30, raise: 2 });
  await room.run(1);
  for (const client of clients) expect(observed(client.engine)).toEqual(observed(room.server.engine));
  expect(observed(clients[0].engine).plants).not.toEqual(observed(engine).plants);
  expectAgreement(room);
});

test('`info` stops a ball at a trunk with no plugin named, and `convert` names what a mesh format loses', async () => {
  const { engine } = await start();
  await engine.load(join(folderOf(), 'a.world.json'));
  const [x, , z] = observed(engine).plants[0].position;
  const components = { Collider: { radius: 0.3 }, Body: { velocity: [9, 0, 0], gravityScale: 0 } };
  const folder = folderOf({ name: 'ball', position: [x - 2, 0.4, z], components });
  const info = await cyclorama(folder, 'info a.world.json --time 0.3 --node ball --json');
  expect(info.stderr).toBe('');
  expect(JSON.parse(info.stdout).node.position[0]).toBeLessThan(x - 1);
  const { status, stderr } = await cyclorama(folder, 'convert a.world.json a.glb');
  expect([status, stderr]).toEqual([0, expect.stringMatching(/cannot hold.*Vegetation \(1 node\), Wind \(1 node\)/)]);
});
