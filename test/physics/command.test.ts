import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { isRed } from '../support/samples.ts';
import { G, near } from './kit.ts';

const WORLD = JSON.stringify({
  format: 'cyclorama-world',
  version: 1,
  nodes: [
    { name: 'ground', components: { Collider: { shape: 'plane' } } },
    {
      name: 'crate',
      position: [0, 20, 0],
      components: {
        Mesh: { geometry: { generator: 'box', args: [1] }, material: { color: 'red' } },
        Body: { velocity: [1, 0, 0] },
      },
    },
  ],
});

async function poseOf(folder, args) {
  const { stdout, stderr } = await cyclorama(folder, `info ${args} --node crate --json`);
  expect(stderr).toBe('');
  return JSON.parse(stdout).node.position;
}

test('info gives simulated poses, with no plugin named', async () => {
  const script = `import { Body, Collider } from 'cyclorama/physics';
    export default ({ world }) => world.spawn({ name: 'crate', position: [0, 20, 0] }, Body({ velocity: [1, 0, 0] }), Collider({ radius: 1 }));`;
  const folder = folderWith({ 'a.world.json': WORLD, 'a.ts': script });
  for (const scene of ['a.world.json', 'a.ts'])
    near(await poseOf(folder, `${scene} --time 1`), [1, 20 - (G * 61) / 120, 0], 1e-3);
  near((await poseOf(folder, 'a.world.json --time 4'))[1], 0.5, 0.005);
  expect(await poseOf(folder, 'a.world.json')).toEqual([0, 20, 0]);
});

test('a world that is converted in mid-fall goes on as it would have', async () => {
  const folder = folderWith({ 'a.world.json': WORLD });
  for (const args of [
    'a.world.json b.world.json --time 0.5',
    'b.world.json c.world.json',
    'c.world.json d.world.json --time 0.75',
  ])
    expect(await cyclorama(folder, `convert ${args}`)).toMatchObject({
      status: 0,
      stderr: expect.not.stringMatching(/warning/i),
    });
  expect(await poseOf(folder, 'd.world.json')).toEqual(await poseOf(folder, 'a.world.json --time 1.25'));
});

test('render draws a body where it has fallen', async () => {
  const folder = folderWith({ 'a.world.json': WORLD });
  const { stderr } = await cyclorama(
    folder,
    'render a.world.json -o a.png --size 64x48 --time 1 --eye 1,15,8 --target 1,15,0',
  );
  expect(stderr).toBe('');
  expect(new Picture(readFileSync(join(folder, 'a.png'))).centre).toSatisfy(isRed);
});
